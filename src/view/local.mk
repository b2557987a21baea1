libvarscope_a_SOURCES += \
	src/view/bisection.c src/view/bisection.h \
	src/view/comment.c src/view/comment.h \
	src/view/comparison_cautions.c src/view/comparison_cautions.h \
	src/view/comparison_figures.c src/view/comparison_figures.h \
	src/view/comparison_words.c src/view/comparison_words.h \
	src/view/comparisons.c src/view/comparisons.h \
	src/view/doctor.c src/view/doctor.h \
	src/view/export.c src/view/export.h \
	src/view/fleet.c src/view/fleet.h \
	src/view/gates.c src/view/gates.h \
	src/view/history.c src/view/history.h \
	src/view/history_figures.c \
	src/view/history_report.c \
	src/view/lockstep.c src/view/lockstep.h \
	src/view/machine_speed.c src/view/machine_speed.h \
	src/view/noise_words.c src/view/noise_words.h \
	src/view/prediction.c src/view/prediction.h \
	src/view/prediction_figures.c src/view/prediction_figures.h \
	src/view/problems.c src/view/problems.h \
	src/view/remarks.c src/view/remarks.h \
	src/view/report.c src/view/report.h \
	src/view/result_facts.c src/view/result_facts.h \
	src/view/result_words.c src/view/result_words.h \
	src/view/results_table.c src/view/results_table.h \
	src/view/revisions.c src/view/revisions.h \
	src/view/samples.c src/view/samples.h \
	src/view/scan.c src/view/scan.h \
	src/view/scan_paper.c \
	src/view/series_figures.c src/view/series_figures.h \
	src/view/shape.c src/view/shape.h \
	src/view/status.c src/view/status.h \
	src/view/study.c src/view/study.h \
	src/view/study_distribution.c \
	src/view/study_figures_distribution.c \
	src/view/study_figures_stability.c \
	src/view/study_report.c \
	src/view/study_stability.c \
	src/view/suite_plan.c src/view/suite_plan.h \
	src/view/sweep_figures.c \
	src/view/sweeps.c src/view/sweeps.h \
	src/view/training.c src/view/training.h
