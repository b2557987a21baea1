# `make default-model DATA_DIR=FOLDER` rebuilds the model that ships. doc/methods/models.md says what FOLDER holds.
DATA_DIR = $(SHARED)/data
default-model: all
	./varscope train distribution $(srcdir)/data/calibration/runs.csv.xz \
	    '$(DATA_DIR)/sandmark/trunk.csv.xz' '$(DATA_DIR)/sandmark/stock-4.12.csv.xz' \
	    --store :memory: --output $(srcdir)/data/models/distribution.model

.PHONY: default-model

# `make stability-model DATA_DIR=FOLDER` does the same for stability; see doc/methods/models.md.
stability-model: all
	./varscope train stability '$(DATA_DIR)/go-stability/variabilities_30_iterations.csv' \
	    --runs '$(DATA_DIR)/go-stability/runs.csv.xz' --output $(srcdir)/data/models/stability.model

.PHONY: stability-model
