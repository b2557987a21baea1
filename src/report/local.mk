libvarscope_a_SOURCES += \
	src/report/glyphs.c src/report/glyphs.h \
	src/report/json.c src/report/json.h
libvarscope_a_SOURCES += src/report/table.c src/report/table.h
libvarscope_a_SOURCES += src/report/sparkline.c src/report/sparkline.h
libvarscope_a_SOURCES += src/report/scan.c src/report/scan.h
libvarscope_a_SOURCES += \
	src/report/distribution_study.c src/report/distribution_study.h \
	src/report/forecast.c src/report/forecast.h \
	src/report/training.c src/report/training.h
