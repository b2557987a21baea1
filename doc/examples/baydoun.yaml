# The figures of Baydoun et al., from the Sandmark runs (see ../guide/studies.md):
#
#     varscope study distribution baydoun.yaml trunk.csv.xz --output baydoun/
study: distribution
title: Baydoun et al.'s comparison, on the Sandmark runs
data: [trunk.csv.xz]

parts:
  # Figs. 3, 4 and 5: every method from ten runs on Intel.
  - {from: intel-turing}
  # Figs. 1 and 6: the paper's best method from other numbers of runs.
  - {from: intel-turing, models: knn+pearson, runs: [1, 2, 3, 5, 10, 20]}
  # The paper settles on 15 neighbours and the cosine.
  - {from: intel-turing, models: knn+pearson, k: [1, 5, 15, 25], distance: both}
  # Figs. 7 and 9: every method from AMD to Intel. Fig. 8 adds the other direction.
  - {from: amd-navajo, to: intel-turing}
  - {from: intel-turing, to: amd-navajo, models: knn+pearson}

# The paper gives the best mean of each representation and of each model, of which it names both for these alone.
published:
  - {source: Fig. 4, model: knn, representation: pearson, runs: 10, ks: 0.241}
  - {source: Fig. 7, model: knn, representation: pearson, to: intel-turing, ks: 0.236}

notes:
  - The paper's data is not public. These are other benchmarks on other machines, and their runs span 28 months of a
    changing compiler, so the scores cannot be expected to agree.
  - In the paper the Pearson curve is the best representation, and the nearest neighbours the best model. Here the
    histogram is best for every model, and the random forest for every representation.
  - The paper has no baseline. From ten runs, a normal fit is better here than all nine of its methods.
  - In the paper it is slightly easier to predict from AMD to Intel than back. Here it is much easier.
