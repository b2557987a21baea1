libvarscope_a_SOURCES += \
	src/measure/bisect.c src/measure/bisect.h \
	src/measure/budget.c src/measure/budget.h \
	src/measure/builds.c src/measure/builds.h \
	src/measure/calibrate.c src/measure/calibrate.h \
	src/measure/change.c src/measure/change.h \
	src/measure/checks.c src/measure/checks.h \
	src/measure/control.c src/measure/control.h \
	src/measure/counting.c src/measure/counting.h \
	src/measure/doctor.c src/measure/doctor.h \
	src/measure/go_benchmark.c src/measure/go_benchmark.h \
	src/measure/go_builder.c src/measure/go_builder.h \
	src/measure/go_discovery.c src/measure/go_discovery.h \
	src/measure/go_scanner.c src/measure/go_scanner.h \
	src/measure/go_selector.c src/measure/go_selector.h \
	src/measure/hooks.c src/measure/hooks.h \
	src/measure/kind.c src/measure/kind.h \
	src/measure/lockstep.c src/measure/lockstep.h \
	src/measure/metrics.c src/measure/metrics.h \
	src/measure/node.c src/measure/node.h \
	src/measure/programs.c src/measure/programs.h \
	src/measure/recorder.c src/measure/recorder.h \
	src/measure/round.c src/measure/round.h \
	src/measure/schedule.c src/measure/schedule.h \
	src/measure/setups.c src/measure/setups.h \
	src/measure/scratch.c src/measure/scratch.h \
	src/measure/stop_decided.c \
	src/measure/stop_limits.c \
	src/measure/stop_predicted.c \
	src/measure/stop_rules.c src/measure/stop_rules.h \
	src/measure/stop_stable.c \
	src/measure/supervisor.c src/measure/supervisor.h \
	src/measure/system_state.c src/measure/system_state.h \
	src/measure/worker.c src/measure/worker.h \
	src/measure/worker_private.h src/measure/worker_results.c
