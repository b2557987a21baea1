libvarscope_a_SOURCES += \
	src/predict/choice.h \
	src/predict/dataset.h \
	src/predict/distribution.h \
	src/predict/holdout.h \
	src/predict/method.h \
	src/predict/model.h \
	src/predict/model_file.h \
	src/predict/observed.h \
	src/predict/prediction.h
