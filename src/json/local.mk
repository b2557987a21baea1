libvarscope_a_SOURCES += \
	src/json/bisection.c src/json/bisection.h \
	src/json/comparisons.c src/json/comparisons.h \
	src/json/doctor.c src/json/doctor.h \
	src/json/history.c src/json/history.h \
	src/json/predictions.c src/json/predictions.h \
	src/json/results.c src/json/results.h \
	src/json/scan.c src/json/scan.h \
	src/json/status.c \
	src/json/study.c src/json/study.h \
	src/json/suite_plan.c src/json/suite_plan.h \
	src/json/sweeps.c src/json/sweeps.h
