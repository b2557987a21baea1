include data/models/local.mk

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
# Static like the runner, as it is copied to machines with other C libraries.
varscope_workload_CFLAGS = -std=c11 -pthread $(WARNINGS)
varscope_workload_LDFLAGS = -static
varscope_workload_LDADD = -lm

dist_data_files += \
	data/calibration/runs.csv.xz \
	data/calibration/suite.yaml \
	data/campaign.schema.json \
	data/events/amd-zen3 \
	data/events/default \
	data/events/intel-icelake \
	data/events/software \
	data/examples/every-key.yaml \
	data/examples/tour.yaml \
	data/goscan/calls.go \
	data/goscan/counts.go \
	data/goscan/edges.go \
	data/goscan/files.go \
	data/goscan/go.mod \
	data/goscan/graph.go \
	data/goscan/hazards.go \
	data/goscan/hubs.go \
	data/goscan/inplace.go \
	data/goscan/library.go \
	data/goscan/load.go \
	data/goscan/loops.go \
	data/goscan/main.go \
	data/goscan/modules.go \
	data/goscan/nomodule.go \
	data/goscan/problems.go \
	data/goscan/project.go \
	data/goscan/reach.go \
	data/goscan/reach_graph.go \
	data/goscan/reach_load.go \
	data/goscan/statements.go \
	data/goscan/unused.go \
	data/goscan/values.go \
	data/models/distribution.model \
	data/models/stability.model \
	data/models/stability.txt
