libvarscope_a_SOURCES += \
	src/predict/assessment.c src/predict/assessment.h \
	src/predict/baselines.c src/predict/baselines.h \
	src/predict/calibration.c src/predict/calibration.h \
	src/predict/catalogue.c src/predict/catalogue.h \
	src/predict/cells.c src/predict/cells.h \
	src/predict/choice.c src/predict/choice.h \
	src/predict/chosen_classifier.c src/predict/chosen_classifier.h \
	src/predict/dataset.c src/predict/dataset.h \
	src/predict/distribution.c src/predict/distribution.h \
	src/predict/envelope.c src/predict/envelope.h \
	src/predict/forecast.c src/predict/forecast.h \
	src/predict/holdout.c src/predict/holdout.h \
	src/predict/maxent.c src/predict/maxent.h \
	src/predict/method.c src/predict/method.h \
	src/predict/model.c src/predict/model.h \
	src/predict/model_file.c src/predict/model_file.h \
	src/predict/observed.c src/predict/observed.h \
	src/predict/paper.c src/predict/paper.h \
	src/predict/pearson.c src/predict/pearson.h \
	src/predict/prediction.c src/predict/prediction.h \
	src/predict/quantile_errors.c src/predict/quantile_errors.h \
	src/predict/quantile_lessons.c src/predict/quantile_lessons.h \
	src/predict/quantile_member.c src/predict/quantile_member.h \
	src/predict/quantile_method.c src/predict/quantile_method.h \
	src/predict/quantile_mixture.c src/predict/quantile_mixture.h \
	src/predict/quantile_view.c src/predict/quantile_view.h \
	src/predict/regressor.c src/predict/regressor.h \
	src/predict/representation.c src/predict/representation.h \
	src/predict/runs_file.c src/predict/runs_file.h \
	src/predict/stability_csv.c \
	src/predict/stability_data.c src/predict/stability_data.h \
	src/predict/stability_early.c src/predict/stability_early.h \
	src/predict/stability_ladder.c src/predict/stability_ladder.h \
	src/predict/stability_learner.c src/predict/stability_learner.h \
	src/predict/stability_model.c src/predict/stability_model.h \
	src/predict/stability_names.c src/predict/stability_names.h \
	src/predict/stability_peers.c src/predict/stability_peers.h \
	src/predict/stability_risk.c src/predict/stability_risk.h \
	src/predict/stability_rungs.c src/predict/stability_rungs.h \
	src/predict/stability_source.c src/predict/stability_source.h \
	src/predict/stability_store.c src/predict/stability_store.h \
	src/predict/stability_train.c src/predict/stability_train.h

unit_tests += \
	tests/unit/predict_models \
	tests/unit/predict_quantiles \
	tests/unit/predict_shapes \
	tests/unit/predict_stability
script_tests += tests/cli/calibrate.sh tests/cli/predict.sh tests/cli/stability.sh
bench_programs += tests/bench/predict_accuracy tests/bench/predict_speed tests/bench/stability_levels
bench_scripts += tests/bench/predict_paper.sh
EXTRA_DIST += tests/stability_published.h tests/suite.h
