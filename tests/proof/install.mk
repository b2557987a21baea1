# Proofs that take minutes, on the committed source. doc/contributing.md says what each needs.
install_proofs = proof-arm proof-debian proof-install proof-packages proof-sysroot
$(install_proofs):
	bash $(srcdir)/tests/proof/$(@:proof-%=%).sh

EXTRA_DIST += tests/proof/roots.sh tests/proof/terminal.sh $(install_proofs:proof-%=tests/proof/%.sh)
.PHONY: $(install_proofs)

# Whether the tarball would hold every tracked file, but for the dot files that only developers need.
check-distributed: distdir
	@missing=$$(git -C $(srcdir) ls-files | grep -vE '(^|/)\.' | while read -r file; do \
	    test -e "$(distdir)/$$file" || echo "$$file"; done); \
	rm -rf "$(distdir)"; \
	test -z "$$missing" || { echo "These are in no local.mk, so the tarball lacks them:"; echo "$$missing"; exit 1; }
.PHONY: check-distributed

# Whether any files call each other in a circle; tsort names them. A table that lists a family is no call.
# Then, whether each folder includes only those above it in the table of doc/architecture.md.
check-circles: all
	@nm --extern-only --print-file-name $(libvarscope_a_OBJECTS) $(libui_a_OBJECTS) $(varscope_OBJECTS) | \
	    $(AWK) -F '[: ]+' '$$(NF - 1) == "T" { home[$$NF] = $$1 } $$(NF - 1) == "U" { calls[$$1 " " $$NF] } \
	        END { for (call in calls) if (split(call, part, " ") && part[2] in home) print part[1], home[part[2]] }' | \
	    tsort >/dev/null
	@cd $(srcdir) && find src ui -name '*.[ch]' -exec $(AWK) -F '[/"`]' ' \
	    FILENAME ~ /architecture/ { if (/^\| `(src\/[a-z]+|ui)` \|/) rank[$$2 == "ui" ? $$2 : $$3] = FNR; next } \
	    FNR == 1 { split(FILENAME, part, "/"); folder = part[1] == "ui" ? "ui" : part[2] } \
	    /^#include "/ && rank[$$2] > rank[folder] { \
	        print FILENAME ":" FNR ": " $$2 " comes after this folder in doc/architecture.md"; failed = 1 } \
	    END { exit failed }' doc/architecture.md {} +
.PHONY: check-circles
