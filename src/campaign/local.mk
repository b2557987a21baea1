libvarscope_a_SOURCES += \
	src/campaign/allot.c src/campaign/allot.h \
	src/campaign/calibrating.c src/campaign/calibrating.h \
	src/campaign/cargo.c src/campaign/cargo.h \
	src/campaign/channel.c src/campaign/channel.h \
	src/campaign/checkup.c src/campaign/checkup.h \
	src/campaign/connection.c src/campaign/connection.h \
	src/campaign/control.c src/campaign/control.h \
	src/campaign/counters.c src/campaign/counters.h \
	src/campaign/deciding.c src/campaign/deciding.h \
	src/campaign/events.c src/campaign/events.h \
	src/campaign/far_machine.c src/campaign/far_machine.h \
	src/campaign/go_binary.c src/campaign/go_binary.h \
	src/campaign/go_builder.c src/campaign/go_builder.h \
	src/campaign/go_packages.c src/campaign/go_packages.h \
	src/campaign/go_source.c src/campaign/go_source.h \
	src/campaign/go_survey.c src/campaign/go_survey.h \
	src/campaign/link.c src/campaign/link.h \
	src/campaign/link_parts.h \
	src/campaign/node.c src/campaign/node.h \
	src/campaign/parameters.c src/campaign/parameters.h \
	src/campaign/recorder.c src/campaign/recorder.h \
	src/campaign/reply.c src/campaign/reply.h \
	src/campaign/rerun.c src/campaign/rerun.h \
	src/campaign/schedule.c src/campaign/schedule.h \
	src/campaign/scratch.c src/campaign/scratch.h \
	src/campaign/site.c src/campaign/site.h \
	src/campaign/spec.c src/campaign/spec.h \
	src/campaign/spec_benchmark.c \
	src/campaign/spec_entries.c \
	src/campaign/spec_flags.c \
	src/campaign/spec_go.c \
	src/campaign/spec_loader.h \
	src/campaign/spec_metrics.c \
	src/campaign/spec_systems.c \
	src/campaign/spec_text.c \
	src/campaign/spec_values.c src/campaign/spec_values.h \
	src/campaign/stopping.c src/campaign/stopping.h \
	src/campaign/supervisor.c src/campaign/supervisor.h \
	src/campaign/transport.c src/campaign/transport.h \
	src/campaign/transport_slurm.c \
	src/campaign/transport_ssh.c \
	src/campaign/triage.c src/campaign/triage.h \
	src/campaign/words.c src/campaign/words.h \
	src/campaign/worker.c src/campaign/worker.h

unit_tests += \
	tests/unit/campaign_allot \
	tests/unit/campaign_spec \
	tests/unit/campaign_spec_errors \
	tests/unit/campaign_stopping \
	tests/unit/campaign_transport
script_tests += \
	tests/cli/faults.sh \
	tests/cli/go_run.sh \
	tests/cli/run.sh \
	tests/cli/slurm.sh \
	tests/cli/ssh.sh \
	tests/cli/steering.sh
test_helpers += tests/bench/simulated_host
bench_scripts += tests/bench/many_runners.sh tests/bench/overhead.sh tests/bench/two_nodes.sh
EXTRA_DIST += tests/lab.sh tests/unit/campaign_spec.h
