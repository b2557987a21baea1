study: stability
data: [a.csv, b.csv]
models: [rf, lr, gb]
threshold: [3%, 10%]
preprocess: [none, smote]
iterations: [5, 30]
folds: 4
