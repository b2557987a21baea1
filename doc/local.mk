manual_pages = \
	doc/architecture.md \
	doc/changelog.md \
	doc/contributing.md \
	doc/examples/baydoun.yaml \
	doc/examples/laaber.yaml \
	doc/figures.md \
	doc/glossary.md \
	doc/guide/compare.md \
	doc/guide/dashboard.md \
	doc/guide/go.md \
	doc/guide/history.md \
	doc/guide/hyperfine.md \
	doc/guide/installing.md \
	doc/guide/lockstep.md \
	doc/guide/noise.md \
	doc/guide/plan.md \
	doc/guide/prediction.md \
	doc/guide/problems.md \
	doc/guide/revisions.md \
	doc/guide/running.md \
	doc/guide/samples.md \
	doc/guide/stability.md \
	doc/guide/studies.md \
	doc/guide/sweeps.md \
	doc/guide/systems.md \
	doc/guide/tour.md \
	doc/guide/verdicts.md \
	doc/methods/explain.md \
	doc/methods/features.md \
	doc/methods/measuring.md \
	doc/methods/models.md \
	doc/methods/noise.md \
	doc/pictures/benchmark.svg \
	doc/pictures/campaign.svg \
	doc/pictures/compare.svg \
	doc/pictures/predict.svg \
	doc/reference/campaigns.md \
	doc/reference/export.md \
	doc/reference/formats.md \
	doc/reference/json.md \
	doc/reference/store.md
EXTRA_DIST += $(manual_pages) doc/pictures/take.sh doc/pictures/draw.py

# The pages are installed with their folders, so that the links between them hold.
install-data-local: install-manual
install-manual:
	for file in $(manual_pages); do \
	    target="$(DESTDIR)$(docdir)/$${file#doc/}"; \
	    $(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) "$(srcdir)/$$file" "$$target" || exit 1; \
	done

uninstall-local: uninstall-manual
uninstall-manual:
	for file in $(manual_pages); do rm -f "$(DESTDIR)$(docdir)/$${file#doc/}"; done

# Pictures of the real screens. `make pictures` takes them anew, into the source folder.
pictures: all
	PATH='$(abs_builddir)':"$$PATH" bash $(srcdir)/doc/pictures/take.sh

.PHONY: pictures install-manual uninstall-manual
