libvarscope_a_SOURCES += \
	src/study/candidates.c src/study/candidates.h \
	src/study/default_model.c src/study/default_model.h \
	src/study/distribution.c \
	src/study/file.c src/study/file.h \
	src/study/findings.c src/study/findings.h \
	src/study/importance.c src/study/importance.h \
	src/study/job.h \
	src/study/offers.c src/study/offers.h \
	src/study/plan.c src/study/plan.h \
	src/study/sources.c src/study/sources.h \
	src/study/stability.c \
	src/study/stability_fold.c src/study/stability_fold.h \
	src/study/stability_setting.c src/study/stability_setting.h \
	src/study/study.c src/study/study.h \
	src/study/tests.c src/study/tests.h
