varscope_SOURCES += \
	src/cli/cli.c src/cli/cli.h \
	src/cli/commands.h \
	src/cli/dashboard.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/import.c \
	src/cli/main.c
varscope_SOURCES += src/cli/scan.c
varscope_SOURCES += src/cli/learning.c src/cli/learning.h src/cli/predict.c src/cli/study.c src/cli/train.c
