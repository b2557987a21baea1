varscope_SOURCES += \
	src/cli/calibrate.c \
	src/cli/change.c \
	src/cli/cli.c src/cli/cli.h \
	src/cli/commands.h \
	src/cli/compare.c \
	src/cli/complete.c \
	src/cli/dashboard.c \
	src/cli/doctor.c \
	src/cli/export.c \
	src/cli/history.c \
	src/cli/hyperfine.c src/cli/hyperfine.h \
	src/cli/import.c \
	src/cli/import_flags.c src/cli/import_flags.h \
	src/cli/learning.c src/cli/learning.h \
	src/cli/leave_out.c \
	src/cli/main.c \
	src/cli/manage.c \
	src/cli/manual.c \
	src/cli/plan.c \
	src/cli/predict.c \
	src/cli/report.c \
	src/cli/run.c \
	src/cli/scan.c \
	src/cli/show.c src/cli/show.h \
	src/cli/steer.c \
	src/cli/study.c \
	src/cli/subjects.c \
	src/cli/train_distribution.c \
	src/cli/train_stability.c \
	src/cli/watch.c src/cli/watch.h
