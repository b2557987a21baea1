# The figures of Laaber, Basmaci and Salza, from their tables (see ../guide/studies.md):
#
#     varscope study stability laaber.yaml variabilities_*_iterations.csv --output laaber/
study: stability
title: Laaber, Basmaci and Salza's study, on their data
data:
  - variabilities_5_iterations.csv
  - variabilities_10_iterations.csv
  - variabilities_20_iterations.csv
  - variabilities_30_iterations.csv
split: random
repeats: 1 # the paper has 30

parts:
  # Figs. 5, 6 and 7: the eleven classifiers on the whole grid.
  - {models: paper, threshold: [1, 3, 5, 10]}
  # Figs. 8 and 9: preprocessing, for the eight quick ones where they do best.
  - {models: [nb, knn, lr, dt, lda, rf, ab, gb], threshold: [5, 10], iterations: [20, 30], preprocess: all}
  # Table 3: the other measures, for the ensembles.
  - {models: [rf, ab, gb], measure: [rciw_boot, rmad], threshold: 10, iterations: [20, 30], preprocess: all}
  # Fig. 10 and Table 4.
  - {models: rf, threshold: 10, iterations: 30, importance: yes}

published:
  - {source: Fig. 7, model: rf, threshold: 1, iterations: 5, auc: 0.79, mcc: 0.45}
  - {source: Fig. 7, model: rf, threshold: 1, iterations: 30, auc: 0.84, mcc: 0.51}
  - {source: Fig. 7, model: rf, threshold: 3, iterations: 30, auc: 0.88, mcc: 0.55}
  - {source: Fig. 7, model: rf, threshold: 10, iterations: 5, auc: 0.85, mcc: 0.53}
  - {source: Table 3, model: rf, threshold: 10, iterations: 30, preprocess: smote, auc: 0.8863, mcc: 0.6209}
  - {source: Table 3, model: rf, threshold: 10, iterations: 20, preprocess: both, auc: 0.8838, mcc: 0.6191}
  - {source: Table 3, model: rf, threshold: 10, iterations: 30, preprocess: none, auc: 0.8864, mcc: 0.6082}
  - {source: Table 3, model: rf, threshold: 5, iterations: 30, preprocess: none, auc: 0.8837, mcc: 0.6006}
  - {source: Table 3, model: rf, measure: rciw_boot, iterations: 30, preprocess: smote, auc: 0.9280, mcc: 0.7052}
  - {source: Table 3, model: ab, measure: rciw_boot, iterations: 30, preprocess: none, auc: 0.9061, mcc: 0.6700}
  - {source: Table 3, model: rf, measure: rmad, iterations: 20, preprocess: smote, auc: 0.9737, mcc: 0.7321}
  - {source: Table 3, model: ab, measure: rmad, iterations: 20, preprocess: none, auc: 0.9535, mcc: 0.7087}
  - {source: Table 4, model: rf, without: code, mcc: 0.4202}
  - {source: Table 4, model: rf, without: meta, mcc: 0.6029}
  - {source: Table 4, model: rf, without: bench, mcc: 0.6283}

notes:
  - This is one repeat of ten folds, and the paper has 30. With about ten unstable benchmarks in a fold at 10%, a median
    of ten folds is rough, and can differ by chance. --repeats 30 gives the paper's design, in 30 times the time.
  - Figs. 8 and 9 and Table 3 are of the paper's whole grid there, and here of the corner where the models do best.
  - In Fig. 6 a benchmark counts at the last of the four tables that has it, not at its exact number of iterations.
  - For Fig. 10 the paper shuffles the training rows, and imputes the importance of a feature that a fold lacks. Here the
    held-out rows are shuffled and nothing is imputed, so the ranks are not comparable one by one.
