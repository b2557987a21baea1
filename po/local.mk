# The catalogues are compiled into po/LANGUAGE/LC_MESSAGES, where an uninstalled varscope finds them too.
LANGUAGES = de fr
catalogues = $(LANGUAGES:%=po/%/LC_MESSAGES/$(PACKAGE).mo)
noinst_DATA = $(catalogues)

po/%/LC_MESSAGES/$(PACKAGE).mo: po/%.po
	$(AM_V_GEN)$(MKDIR_P) $(@D) && msgfmt --check --output-file=$@ $<

install-data-local: install-catalogues
install-catalogues: $(catalogues)
	for language in $(LANGUAGES); do \
	    folder="$(DESTDIR)$(localedir)/$$language/LC_MESSAGES"; \
	    $(MKDIR_P) "$$folder" && $(INSTALL_DATA) po/$$language/LC_MESSAGES/$(PACKAGE).mo "$$folder" || exit 1; \
	done

uninstall-local: uninstall-catalogues
uninstall-catalogues:
	for language in $(LANGUAGES); do rm -f "$(DESTDIR)$(localedir)/$$language/LC_MESSAGES/$(PACKAGE).mo"; done

# `make pot` gathers every message into po/varscope.pot; `make update-po` merges that into the catalogues.
POT = po/$(PACKAGE).pot
pot:
	$(AM_V_GEN)$(MKDIR_P) po && (cd $(srcdir) && find src ui -name '*.[ch]' | LC_ALL=C sort) | \
	    xgettext --directory=$(srcdir) --files-from=- --from-code=UTF-8 --add-comments=TRANSLATORS \
	    --keyword=_ --keyword=N_ --keyword=C_:1c,2 --keyword=NC_:1c,2 --add-location=file \
	    --package-name=$(PACKAGE) --package-version=$(VERSION) --output=$(POT)

update-po: pot
	for language in $(LANGUAGES); do \
	    msgmerge --quiet --no-location --no-wrap $(srcdir)/po/$$language.po $(POT) | \
	        msgattrib --no-obsolete --no-wrap --output-file=po/merged.po && \
	        mv po/merged.po $(srcdir)/po/$$language.po || exit 1; \
	done

EXTRA_DIST += $(LANGUAGES:%=po/%.po)
CLEANFILES += $(POT) $(catalogues)
.PHONY: pot update-po install-catalogues uninstall-catalogues
