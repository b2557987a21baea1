libvarscope_a_SOURCES += \
	src/stats/density.c src/stats/density.h \
	src/stats/drift.c src/stats/drift.h \
	src/stats/histogram.c src/stats/histogram.h \
	src/stats/ks.c src/stats/ks.h \
	src/stats/measure.c src/stats/measure.h \
	src/stats/modes.c src/stats/modes.h \
	src/stats/moments.c src/stats/moments.h \
	src/stats/sample.c src/stats/sample.h \
	src/stats/variability.c src/stats/variability.h
