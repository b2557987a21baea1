libvarscope_a_SOURCES += \
	src/predict/distribution/assessment.c src/predict/distribution/assessment.h \
	src/predict/distribution/baselines.c \
	src/predict/distribution/blend.c src/predict/distribution/blend.h \
	src/predict/distribution/calibration.c src/predict/distribution/calibration.h \
	src/predict/distribution/catalogue.c src/predict/distribution/catalogue.h \
	src/predict/distribution/choice.c src/predict/distribution/choice.h \
	src/predict/distribution/dataset.c src/predict/distribution/dataset.h \
	src/predict/distribution/distribution.c src/predict/distribution/distribution.h \
	src/predict/distribution/forecast.c src/predict/distribution/forecast.h \
	src/predict/distribution/holdout.c src/predict/distribution/holdout.h \
	src/predict/distribution/maxent.c src/predict/distribution/maxent.h \
	src/predict/distribution/method.c src/predict/distribution/method.h \
	src/predict/distribution/model.c src/predict/distribution/model.h \
	src/predict/distribution/model_runs.c src/predict/distribution/model_runs.h \
	src/predict/distribution/moods.c src/predict/distribution/moods.h \
	src/predict/distribution/paper.c \
	src/predict/distribution/past.c src/predict/distribution/past.h \
	src/predict/distribution/pearson.c src/predict/distribution/pearson.h \
	src/predict/distribution/quantile_augmenter.c src/predict/distribution/quantile_augmenter.h \
	src/predict/distribution/quantile_errors.c src/predict/distribution/quantile_errors.h \
	src/predict/distribution/quantile_method.c \
	src/predict/distribution/quantile_mixture.c src/predict/distribution/quantile_mixture.h \
	src/predict/distribution/quantile_view.c src/predict/distribution/quantile_view.h \
	src/predict/envelope.c src/predict/envelope.h \
	src/predict/instability/chosen_classifier.c src/predict/instability/chosen_classifier.h \
	src/predict/instability/csv.c \
	src/predict/instability/data.c src/predict/instability/data.h \
	src/predict/instability/early.c src/predict/instability/early.h \
	src/predict/instability/learner.c src/predict/instability/learner.h \
	src/predict/instability/model.c src/predict/instability/model.h \
	src/predict/instability/names.c src/predict/instability/names.h \
	src/predict/instability/peers.c src/predict/instability/peers.h \
	src/predict/instability/source.c src/predict/instability/source.h \
	src/predict/instability/store.c src/predict/instability/store.h \
	src/predict/instability/thresholds.c src/predict/instability/thresholds.h \
	src/predict/instability/train.c src/predict/instability/train.h
