# Every test speaks TAP. The local.mk of each folder below lists its tests.
check_PROGRAMS = $(unit_tests) $(test_helpers)
TESTS = $(unit_tests) $(script_tests)
TEST_EXTENSIONS = .sh
LOG_DRIVER = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
SH_LOG_DRIVER = $(LOG_DRIVER)
SH_LOG_COMPILER = bash

# The public data sets and other tools' sample files; what needs them is skipped where they are absent.
SHARED = $(abs_top_srcdir)/../shared
AM_TESTS_ENVIRONMENT = export VARSCOPE_BUILD='$(abs_builddir)' VARSCOPE_SOURCE='$(abs_top_srcdir)' \
	VARSCOPE_SHARED='$(SHARED)' LC_ALL=C.UTF-8 LANGUAGE= G_SLICE=always-malloc;

# Speed and accuracy targets. `make bench BENCHES=tests/bench/NAME` runs one.
EXTRA_PROGRAMS = $(bench_programs)
BENCHES = $(bench_programs) $(bench_scripts)
bench: all
	@$(MAKE) $(AM_MAKEFLAGS) $(filter-out %.sh,$(BENCHES)) $(test_helpers) varscope
	@$(AM_TESTS_ENVIRONMENT) missed=; for bench in $(BENCHES); do \
	    echo "== $$bench"; \
	    case $$bench in *.sh) bash $(srcdir)/$$bench ;; *) ./$$bench ;; esac || missed="$$missed $$bench"; \
	done; test -z "$$missed" || { echo "Targets missed in:$$missed"; exit 1; }

EXTRA_DIST += \
	tests/bisected.h \
	tests/compared.h \
	tests/fixtures \
	tests/gosource \
	tests/lab.sh \
	tests/lib.sh \
	tests/manual.sh \
	tests/shapes.h \
	tests/stability_published.h \
	tests/suite.h \
	tests/support.h

# The tests share one cache, so that the Go parser is built once.
clean-local:
	rm -rf tests/go-cache

EXTRA_DIST += $(script_tests) $(bench_scripts)
CLEANFILES += $(bench_programs)
.PHONY: bench
