dist_data_files += data/events/amd-zen3 data/events/default data/events/intel-icelake data/events/software
include data/models/local.mk

dist_data_files += data/calibration/runs.csv.xz
dist_data_files += data/calibration/suite.yaml data/examples/every-key.yaml data/examples/tour.yaml
pkglibexec_PROGRAMS += varscope-workload
varscope_workload_SOURCES = \
	data/calibration/workloads/compute.c \
	data/calibration/workloads/files.c \
	data/calibration/workloads/inputs.c \
	data/calibration/workloads/main.c \
	data/calibration/workloads/memory.c \
	data/calibration/workloads/processes.c \
	data/calibration/workloads/search.c \
	data/calibration/workloads/threads.c \
	data/calibration/workloads/workload.h
varscope_workload_CFLAGS = $(SOURCE_CFLAGS)
varscope_workload_LDADD = -lm

unit_tests += tests/unit/data_campaigns
dist_data_files += data/campaign.schema.json
