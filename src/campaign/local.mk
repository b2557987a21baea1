
libvarscope_a_SOURCES += \
	src/campaign/channel.c src/campaign/channel.h \
	src/campaign/checkup.c src/campaign/checkup.h \
	src/campaign/counters.c src/campaign/counters.h \
	src/campaign/events.c src/campaign/events.h \
	src/campaign/link.c src/campaign/link.h \
	src/campaign/reply.c src/campaign/reply.h

# Campaign files
libvarscope_a_SOURCES += \
	src/campaign/parameters.c src/campaign/parameters.h \
	src/campaign/spec.c src/campaign/spec.h \
	src/campaign/spec_benchmark.c \
	src/campaign/spec_entries.c \
	src/campaign/spec_flags.c \
	src/campaign/spec_loader.h \
	src/campaign/spec_metrics.c \
	src/campaign/spec_text.c \
	src/campaign/spec_values.c src/campaign/spec_values.h \
	src/campaign/words.c src/campaign/words.h

unit_tests += tests/unit/campaign_spec tests/unit/campaign_spec_errors
EXTRA_DIST += tests/unit/campaign_spec.h
libvarscope_a_SOURCES += \
	src/campaign/control.c src/campaign/control.h \
	src/campaign/recorder.c src/campaign/recorder.h \
	src/campaign/schedule.c src/campaign/schedule.h \
	src/campaign/scratch.c src/campaign/scratch.h \
	src/campaign/stopping.c src/campaign/stopping.h \
	src/campaign/supervisor.c src/campaign/supervisor.h \
	src/campaign/worker.c src/campaign/worker.h
unit_tests += tests/unit/campaign_stopping
script_tests += tests/cli/faults.sh tests/cli/run.sh tests/cli/steering.sh
bench_scripts += tests/bench/overhead.sh
libvarscope_a_SOURCES += src/campaign/go_binary.c src/campaign/go_binary.h src/campaign/go_packages.c src/campaign/go_packages.h
libvarscope_a_SOURCES += src/campaign/go_survey.c src/campaign/go_survey.h src/campaign/spec_go.c
script_tests += tests/cli/go_run.sh
libvarscope_a_SOURCES += src/campaign/deciding.c src/campaign/deciding.h
libvarscope_a_SOURCES += src/campaign/calibrating.c src/campaign/calibrating.h
libvarscope_a_SOURCES += src/campaign/allot.c src/campaign/allot.h
libvarscope_a_SOURCES += src/campaign/triage.c src/campaign/triage.h
libvarscope_a_SOURCES += src/campaign/go_source.c src/campaign/go_source.h
unit_tests += tests/unit/campaign_allot
libvarscope_a_SOURCES += src/campaign/rerun.c src/campaign/rerun.h

# Other machines
libvarscope_a_SOURCES += src/campaign/cargo.c src/campaign/cargo.h src/campaign/connection.c src/campaign/connection.h
libvarscope_a_SOURCES += src/campaign/far_machine.c src/campaign/far_machine.h src/campaign/link_parts.h
libvarscope_a_SOURCES += src/campaign/go_builder.c src/campaign/go_builder.h src/campaign/spec_systems.c
libvarscope_a_SOURCES += src/campaign/node.c src/campaign/node.h src/campaign/site.c src/campaign/site.h
libvarscope_a_SOURCES += src/campaign/transport.c src/campaign/transport.h
libvarscope_a_SOURCES += src/campaign/transport_slurm.c src/campaign/transport_ssh.c
script_tests += tests/cli/slurm.sh tests/cli/ssh.sh
EXTRA_DIST += tests/lab.sh
test_helpers += tests/bench/simulated_host
bench_scripts += tests/bench/many_runners.sh tests/bench/two_nodes.sh
unit_tests += tests/unit/campaign_transport
