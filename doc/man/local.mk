# varscope(1) takes its commands and flags from the program, and varscope-campaign(5) its text from the manual.
nodist_man_MANS = doc/man/varscope.1 doc/man/varscope-campaign.5
CLEANFILES += $(nodist_man_MANS)
EXTRA_DIST += doc/man/varscope.1.in doc/man/varscope-campaign.5.in doc/man/markdown.awk

# Fills in a page's folders and version, and puts the file $@.body in place of its line @BODY@.
FILL_PAGE = sed -e 's|@VERSION[@]|$(VERSION)|g' -e 's|@pkgdatadir[@]|$(pkgdatadir)|g' -e 's|@docdir[@]|$(docdir)|g' \
	-e 's|@pkglibexecdir[@]|$(pkglibexecdir)|g' -e '/^@BODY[@]$$/{r $@.body' -e 'd;}' \
	$(srcdir)/$@.in >$@.new && mv $@.new $@ && rm $@.body

doc/man/varscope.1: doc/man/varscope.1.in varscope$(EXEEXT) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && ./varscope --manual >$@.body && $(FILL_PAGE)

doc/man/varscope-campaign.5: doc/man/varscope-campaign.5.in doc/man/markdown.awk doc/reference/campaigns.md doc/guide/systems.md Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { cat $(srcdir)/doc/reference/campaigns.md; echo; \
	    sed -n '1,/^## SSH/{s/^# .*/## Systems/; s/^## Keys/& of a system/; /^## SSH/!p;}' $(srcdir)/doc/guide/systems.md; } | \
	    $(AWK) -f $(srcdir)/doc/man/markdown.awk >$@.body && $(FILL_PAGE)
