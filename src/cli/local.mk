varscope_SOURCES += \
	src/cli/cli.c src/cli/cli.h \
	src/cli/commands.h \
	src/cli/dashboard.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/import.c \
	src/cli/main.c
varscope_SOURCES += src/cli/scan.c
varscope_SOURCES += \
	src/cli/report.c \
	src/cli/show.c src/cli/show.h \
	src/cli/status.c
varscope_SOURCES += \
	src/cli/run.c \
	src/cli/steer.c \
	src/cli/supervise.c \
	src/cli/watch.c src/cli/watch.h
script_tests += tests/cli/report.sh
varscope_SOURCES += src/cli/learning.c src/cli/learning.h src/cli/predict.c src/cli/subjects.c \
	src/cli/study_distribution.c src/cli/train_distribution.c
varscope_SOURCES += src/cli/calibrate.c
varscope_SOURCES += src/cli/study_stability.c
varscope_SOURCES += src/cli/train_stability.c
varscope_SOURCES += src/cli/compare.c src/cli/gates.c src/cli/gates.h
varscope_SOURCES += src/cli/import_flags.c src/cli/import_flags.h
varscope_SOURCES += src/cli/history.c
script_tests += tests/cli/history.sh
varscope_SOURCES += src/cli/complete.c src/cli/complete.h src/cli/manual.c src/cli/manual.h
varscope_SOURCES += src/cli/studying.c src/cli/studying.h
