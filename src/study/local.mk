libvarscope_a_SOURCES += \
	src/study/adoption.c src/study/adoption.h \
	src/study/advice.c src/study/advice.h \
	src/study/courtesy.c src/study/courtesy.h \
	src/study/distribution.c src/study/distribution.h \
	src/study/distribution_advice.c src/study/distribution_advice.h \
	src/study/distribution_job.c src/study/distribution_job.h \
	src/study/distribution_plan.c src/study/distribution_plan.h \
	src/study/fold_runner.c src/study/fold_runner.h \
	src/study/plan_keys.c src/study/plan_keys.h \
	src/study/stability_advice.c src/study/stability_advice.h \
	src/study/stability_candidates.c src/study/stability_candidates.h \
	src/study/stability_categories.c src/study/stability_categories.h \
	src/study/stability_findings.c src/study/stability_findings.h \
	src/study/stability_importance.c src/study/stability_importance.h \
	src/study/stability_job.c src/study/stability_job.h \
	src/study/stability_plan.c src/study/stability_plan.h \
	src/study/stability_setting.c src/study/stability_setting.h \
	src/study/stability_study.c src/study/stability_study.h \
	src/study/stability_tests.c src/study/stability_tests.h \
	src/study/stability_trial.c src/study/stability_trial.h

unit_tests += tests/unit/study_stability
script_tests += tests/cli/study_distribution.sh tests/cli/study_stability.sh
bench_programs += tests/bench/study_forest
