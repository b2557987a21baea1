"""scikit-learn's side of learn_classifiers.c and study_forest.c.

Usage: learn_classifiers.py TABLE.csv THRESHOLD CLASSIFIER FOLDS

FOLDS has a digit for each row of the table: its fold. Prints the median AUC and the mean CPU seconds of a fold.
"""
import csv
import os
import sys
import time
import warnings

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy
from sklearn import discriminant_analysis, ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import VarianceThreshold
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

LIMIT = 100000
CLASSIFIERS = {
    "nb": naive_bayes.GaussianNB,
    "knn": neighbors.KNeighborsClassifier,
    "lr": lambda: linear_model.LogisticRegression(max_iter=LIMIT),
    "nn": lambda: neural_network.MLPClassifier(max_iter=LIMIT),
    "dt": tree.DecisionTreeClassifier,
    "lda": discriminant_analysis.LinearDiscriminantAnalysis,
    "lsvm": lambda: svm.SVC(kernel="linear", max_iter=LIMIT),
    "rsvm": lambda: svm.SVC(max_iter=LIMIT),
    "rf": ensemble.RandomForestClassifier,
    "ab": lambda: ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=3)),
    "gb": ensemble.GradientBoostingClassifier,
}


def read_table(path, threshold):
    with open(path, encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    names = [name for name in rows[0] if name.startswith(("code_", "bench_")) and "httptrace" not in name]
    features = numpy.array([[float(row[name]) for name in names] for row in rows])
    return features, numpy.array([float(row["rciw99mjhd"]) >= threshold for row in rows])


def rank(classifier, features, labels, held_out):
    model = make_pipeline(VarianceThreshold(), StandardScaler(), classifier)
    model.fit(features[~held_out], labels[~held_out])
    if isinstance(classifier, svm.SVC):
        return model.decision_function(features[held_out])
    return model.predict_proba(features[held_out])[:, 1]


def main(path, threshold, name, digits):
    warnings.simplefilter("ignore", ConvergenceWarning)
    numpy.random.seed(1)
    features, labels = read_table(path, float(threshold))
    folds = numpy.array([int(digit) for digit in digits])
    scores, start = [], time.process_time()
    for fold in numpy.unique(folds):
        held_out = folds == fold
        scores.append(roc_auc_score(labels[held_out], rank(CLASSIFIERS[name](), features, labels, held_out)))
    print(numpy.median(scores), (time.process_time() - start) / len(scores))


main(*sys.argv[1:])
