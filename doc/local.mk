dist_doc_DATA += doc/architecture.md doc/campaigns.md doc/compare.md doc/dashboard.md doc/explain.md doc/export.md \
	doc/figures.md doc/formats.md doc/go.md doc/installing.md doc/measuring.md doc/method.md doc/prediction.md \
	doc/running.md doc/stability.md doc/store.md doc/studies.md doc/systems.md doc/tour.md doc/verdicts.md

# Pictures of the real screens. `make pictures` takes them anew, into the source folder.
picturesdir = $(docdir)/pictures
dist_pictures_DATA = doc/pictures/benchmark.svg doc/pictures/campaign.svg doc/pictures/compare.svg doc/pictures/predict.svg
EXTRA_DIST += doc/pictures/take.sh doc/pictures/draw.py
pictures: all
	PATH='$(abs_builddir)':"$$PATH" bash $(srcdir)/doc/pictures/take.sh
.PHONY: pictures

script_tests += tests/cli/docs.sh
EXTRA_DIST += tests/manual.sh
