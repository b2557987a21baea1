dist_doc_DATA += doc/figures.md
dist_doc_DATA += doc/go.md
dist_doc_DATA += doc/running.md doc/store.md
dist_doc_DATA += doc/measuring.md
dist_doc_DATA += doc/prediction.md
dist_doc_DATA += doc/verdicts.md
dist_doc_DATA += doc/dashboard.md
dist_doc_DATA += doc/campaigns.md doc/formats.md
dist_doc_DATA += doc/studies.md
dist_doc_DATA += doc/method.md
dist_doc_DATA += doc/stability.md
dist_doc_DATA += doc/architecture.md
dist_doc_DATA += doc/compare.md
dist_doc_DATA += doc/export.md
dist_doc_DATA += doc/explain.md
dist_doc_DATA += doc/systems.md
dist_doc_DATA += doc/installing.md doc/tour.md

# Pictures of the real screens. `make pictures` takes them anew, into the source folder.
picturesdir = $(docdir)/pictures
dist_pictures_DATA = doc/pictures/benchmark.svg doc/pictures/campaign.svg doc/pictures/compare.svg doc/pictures/predict.svg
dist_doc_DATA += doc/screen.txt
EXTRA_DIST += doc/pictures/take.sh doc/pictures/draw.py
pictures: all
	PATH='$(abs_builddir)':"$$PATH" bash $(srcdir)/doc/pictures/take.sh
.PHONY: pictures

script_tests += tests/cli/docs.sh
EXTRA_DIST += tests/manual.sh
