dist_data_files += data/events/amd-zen3 data/events/default data/events/intel-icelake data/events/software
include data/models/local.mk
