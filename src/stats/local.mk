libvarscope_a_SOURCES += \
	src/stats/bootstrap.c src/stats/bootstrap.h \
	src/stats/density.c src/stats/density.h \
	src/stats/dependence.c src/stats/dependence.h \
	src/stats/drift.c src/stats/drift.h \
	src/stats/estimate.c src/stats/estimate.h \
	src/stats/groups.c src/stats/groups.h \
	src/stats/histogram.c src/stats/histogram.h \
	src/stats/hypothesis.c src/stats/hypothesis.h \
	src/stats/kernel.c src/stats/kernel.h \
	src/stats/ks.c src/stats/ks.h \
	src/stats/measure.c src/stats/measure.h \
	src/stats/modes.c src/stats/modes.h \
	src/stats/moments.c src/stats/moments.h \
	src/stats/sample.c src/stats/sample.h \
	src/stats/scott_knott.c src/stats/scott_knott.h \
	src/stats/separation.c src/stats/separation.h \
	src/stats/ties.c src/stats/ties.h \
	src/stats/valley.c src/stats/valley.h \
	src/stats/variability.c src/stats/variability.h

unit_tests += \
	tests/unit/stats_density \
	tests/unit/stats_drift \
	tests/unit/stats_hypothesis \
	tests/unit/stats_modes \
	tests/unit/stats_variability
bench_programs += tests/bench/stats_drift tests/bench/stats_modes tests/bench/stats_published tests/bench/stats_speed
EXTRA_DIST += tests/shapes.h
