# Proofs that take minutes, on the committed source. doc/installing.md says what each needs.
proof-install:
	bash $(srcdir)/tests/proof/install.sh

proof-debian:
	bash $(srcdir)/tests/proof/debian.sh

EXTRA_DIST += tests/proof/terminal.sh tests/proof/install.sh tests/proof/debian.sh
.PHONY: proof-install proof-debian
