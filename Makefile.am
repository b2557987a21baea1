# Each folder's local.mk adds its own files to the lists below.

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src -I$(srcdir) $(LIBRARIES_CFLAGS) \
	-DGETTEXT_PACKAGE='"$(PACKAGE)"' -DLOCALEDIR='"$(localedir)"' -DBINDIR='"$(bindir)"' \
	-DPKGDATADIR='"$(pkgdatadir)"' -DPKGLIBEXECDIR='"$(pkglibexecdir)"'
# gcc 10 reports missing fields in designated initialisers too.
WARNINGS = -Wall -Wextra -Wno-missing-field-initializers -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes $(WERROR)
# Tests take AM_CFLAGS; the source takes SOURCE_CFLAGS.
AM_CFLAGS = -std=c11 -pthread -Wall $(SANITIZE)
SOURCE_CFLAGS = $(AM_CFLAGS) $(WARNINGS)
AM_LDFLAGS = -Wl,--as-needed
LDADD = libui.a libvarscope.a $(LIBRARIES_LIBS) $(CURSES_LIBS) -lcsv -lpfm -ldl -lutil -lm

noinst_LIBRARIES = libvarscope.a libui.a
libvarscope_a_SOURCES =
libvarscope_a_CFLAGS = $(SOURCE_CFLAGS)
libui_a_SOURCES =
libui_a_CFLAGS = $(SOURCE_CFLAGS)

bin_PROGRAMS = varscope
varscope_SOURCES =
varscope_CFLAGS = $(SOURCE_CFLAGS)

pkglibexec_PROGRAMS =
# Files under data/, installed with their folders.
dist_data_files =
dist_doc_DATA = README
EXTRA_DIST = bootstrap $(dist_data_files)
CLEANFILES = varscope-data

unit_tests =
script_tests =
test_helpers =
bench_programs =
bench_scripts =

include src/base/local.mk
include src/stats/local.mk
include src/learn/local.mk
include src/runner/local.mk
include src/store/local.mk
include src/formats/local.mk
include src/spec/local.mk
include src/machine/local.mk
include src/remote/local.mk
include src/git/local.mk
include src/golang/local.mk
include src/predict/local.mk
include src/results/local.mk
include src/measure/local.mk
include src/study/local.mk
include src/render/local.mk
include src/view/local.mk
include src/json/local.mk
include ui/local.mk
include src/cli/local.mk
include data/local.mk
include tests/local.mk
include tests/unit/local.mk
include tests/cli/local.mk
include tests/screens/local.mk
include tests/bench/local.mk
include tests/proof/local.mk
include tests/proof/install.mk
include data/completions/local.mk
include doc/man/local.mk
include data/packaging/local.mk
include po/local.mk
include doc/local.mk

# This link tells an uninstalled varscope to take its data and helpers from here (see src/base/paths.h).
all-local: varscope-data
varscope-data:
	$(AM_V_GEN)$(LN_S) '$(abs_srcdir)/data' $@

install-data-local:
	for file in $(dist_data_files); do \
	    target="$(DESTDIR)$(pkgdatadir)/$${file#data/}"; \
	    $(MKDIR_P) "$${target%/*}" && $(INSTALL_DATA) "$(srcdir)/$$file" "$$target" || exit 1; \
	done

uninstall-local:
	for file in $(dist_data_files); do rm -f "$(DESTDIR)$(pkgdatadir)/$${file#data/}"; done

uninstall-hook:
	for folder in "$(DESTDIR)$(pkgdatadir)" "$(DESTDIR)$(pkglibexecdir)" "$(DESTDIR)$(docdir)"; do \
	    test ! -d "$$folder" || find "$$folder" -type d -empty -delete; \
	done

# clang-tidy on FILES, or on every C file, with clang's own warnings. The analyser's budget for each function is
# lowered to keep CI short.
FILES = $(shell cd $(srcdir) && find src ui data tests -name '*.c')
tidy:
	@cd $(srcdir) && printf '%s\n' $(FILES) | xargs -P "$$(nproc)" -I{} clang-tidy --quiet {} -- \
	    -Xclang -analyzer-config -Xclang max-nodes=20000 \
	    -std=c11 $(filter-out -Werror,$(WARNINGS)) -fno-caret-diagnostics -I$(abs_builddir) -Isrc -I. $(AM_CPPFLAGS)

.PHONY: tidy
