# Every test speaks TAP. Each folder's local.mk lists its own tests and benchmarks.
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

EXTRA_DIST += tests/lib.sh tests/support.h tests/bench/target.h $(script_tests) $(bench_scripts)
CLEANFILES += $(bench_programs)
.PHONY: bench
