libvarscope_a_SOURCES += \
	src/stats/measure.c src/stats/measure.h \
	src/stats/sample.c src/stats/sample.h
