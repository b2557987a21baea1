libvarscope_a_SOURCES += \
	src/learn/forest.c src/learn/forest.h \
	src/learn/matrix.c src/learn/matrix.h \
	src/learn/network.c src/learn/network.h \
	src/learn/ranks.c src/learn/ranks.h \
	src/learn/tree.c src/learn/tree.h src/learn/tree_grow.c \
	src/learn/tree_split.c src/learn/tree_split.h
unit_tests += tests/unit/learn_network tests/unit/learn_trees

libvarscope_a_SOURCES += \
	src/learn/neighbours.c src/learn/neighbours.h \
	src/learn/scaler.c src/learn/scaler.h \
	src/learn/xgboost.c src/learn/xgboost.h

libvarscope_a_SOURCES += \
	src/learn/classifier.c src/learn/classifier.h \
	src/learn/dense.c src/learn/dense.h \
	src/learn/folds.c src/learn/folds.h \
	src/learn/linear.c src/learn/linear.h src/learn/logistic.c \
	src/learn/scores.c src/learn/scores.h \
	src/learn/tree_classifiers.c
unit_tests += tests/unit/learn_regressors
