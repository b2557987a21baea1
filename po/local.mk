# `make pot` gathers every message into po/varscope.pot, for translators.
pot:
	$(AM_V_GEN)$(MKDIR_P) po && (cd $(srcdir) && find src ui -name '*.[ch]' | LC_ALL=C sort) | \
	    xgettext --directory=$(srcdir) --files-from=- --from-code=UTF-8 --add-comments=TRANSLATORS \
	    --keyword=_ --keyword=N_ --keyword=C_:1c,2 --keyword=NC_:1c,2 \
	    --package-name=$(PACKAGE) --package-version=$(VERSION) --output=po/$(PACKAGE).pot

CLEANFILES += po/$(PACKAGE).pot
.PHONY: pot
