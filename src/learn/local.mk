libvarscope_a_SOURCES += \
	src/learn/bayes.c \
	src/learn/boosting.c \
	src/learn/classifier.c src/learn/classifier.h \
	src/learn/dense.c src/learn/dense.h \
	src/learn/discriminant.c \
	src/learn/folds.c src/learn/folds.h \
	src/learn/forest.c src/learn/forest.h \
	src/learn/library.c src/learn/library.h \
	src/learn/linear.c src/learn/linear.h \
	src/learn/matrix.h \
	src/learn/neighbours.c src/learn/neighbours.h \
	src/learn/network.c src/learn/network.h \
	src/learn/percentiles.c src/learn/percentiles.h \
	src/learn/perceptron.c \
	src/learn/permutation.c src/learn/permutation.h \
	src/learn/preprocess.c src/learn/preprocess.h \
	src/learn/ranks.c src/learn/ranks.h \
	src/learn/scaler.c src/learn/scaler.h \
	src/learn/scores.c src/learn/scores.h \
	src/learn/spearman.c src/learn/spearman.h \
	src/learn/svm.c \
	src/learn/tree.c src/learn/tree.h \
	src/learn/tree_grow.c \
	src/learn/tree_split.c src/learn/tree_split.h \
	src/learn/xgboost.c src/learn/xgboost.h
