# `make ARM=yes` also builds the helpers for ARM hosts. Once they exist, they are kept up to date and installed.
ARM = $(wildcard aarch64)
ARM_CC = aarch64-linux-gnu-gcc
arm_helpers = $(if $(filter-out no,$(ARM)),aarch64/varscope-runner aarch64/varscope-workload)
ARM_BUILD = $(MKDIR_P) $(@D) && $(ARM_CC) -D_GNU_SOURCE -I. -include config.h -I$(srcdir)/src -O2 -static -s -o $@ \
	$(filter %.c,$^)

all-local: $(arm_helpers)
aarch64/varscope-runner: $(varscope_runner_SOURCES) config.h
	$(AM_V_GEN)$(ARM_BUILD) $(varscope_runner_CFLAGS) $(varscope_runner_LDADD)
aarch64/varscope-workload: $(varscope_workload_SOURCES) config.h
	$(AM_V_GEN)$(ARM_BUILD) $(varscope_workload_CFLAGS) $(varscope_workload_LDADD)

install-exec-local: $(arm_helpers)
	for helper in $(arm_helpers); do \
	    $(MKDIR_P) "$(DESTDIR)$(pkglibexecdir)/aarch64" && \
	        $(INSTALL_SCRIPT) $$helper "$(DESTDIR)$(pkglibexecdir)/aarch64" || exit 1; \
	done

uninstall-local: uninstall-arm
uninstall-arm:
	rm -f "$(DESTDIR)$(pkglibexecdir)"/aarch64/varscope-*

EXTRA_PROGRAMS += varscope-launcher
varscope_launcher_SOURCES = data/packaging/launcher.c
varscope_launcher_CFLAGS = -std=c11 $(WARNINGS)
varscope_launcher_LDFLAGS = -static
varscope_launcher_LDADD =

# Both packages are made from an installed tree, which is staged in the folder $@.tree.
STAGE = rm -rf $@.tree && umask 022 && $(MAKE) $(AM_MAKEFLAGS) -s install-strip DESTDIR='$(abs_builddir)/$@.tree'
PACK = bash $(srcdir)/data/packaging/$@.sh '$(abs_builddir)/$@.tree$(prefix)' '$(prefix)' $(VERSION) && rm -rf $@.tree

dist-binary: all varscope-launcher
	@$(STAGE) && $(PACK)

deb: all
	@$(STAGE) ARM=no && $(PACK)

EXTRA_DIST += data/packaging/copyright data/packaging/deb.sh data/packaging/dist-binary.sh
CLEANFILES += varscope-launcher aarch64/varscope-runner aarch64/varscope-workload
.PHONY: dist-binary deb uninstall-arm
