libvarscope_a_SOURCES += \
	src/results/comparison.c src/results/comparison.h \
	src/results/comparison_shifts.c src/results/comparison_shifts.h \
	src/results/comparisons.c src/results/comparisons.h \
	src/results/explain.c src/results/explain.h \
	src/results/fleet.c src/results/fleet.h \
	src/results/gates.c src/results/gates.h \
	src/results/lockstep.c src/results/lockstep.h \
	src/results/pace.c src/results/pace.h \
	src/results/pairs.c src/results/pairs.h \
	src/results/prediction.c src/results/prediction.h \
	src/results/result.c src/results/result.h \
	src/results/risk.c src/results/risk.h \
	src/results/selection.c src/results/selection.h \
	src/results/steady.c src/results/steady.h \
	src/results/summary.c src/results/summary.h \
	src/results/verdict.c src/results/verdict.h
