manual_pages = \
	doc/architecture.md \
	doc/campaigns.md \
	doc/compare.md \
	doc/dashboard.md \
	doc/explain.md \
	doc/export.md \
	doc/figures.md \
	doc/formats.md \
	doc/go.md \
	doc/installing.md \
	doc/measuring.md \
	doc/method.md \
	doc/pictures/benchmark.svg \
	doc/pictures/campaign.svg \
	doc/pictures/compare.svg \
	doc/pictures/predict.svg \
	doc/prediction.md \
	doc/running.md \
	doc/stability.md \
	doc/store.md \
	doc/studies.md \
	doc/systems.md \
	doc/tour.md \
	doc/verdicts.md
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
