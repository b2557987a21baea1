# Static, so that it starts fast and can be copied to another machine; and so never sanitized.
pkglibexec_PROGRAMS += varscope-runner
varscope_runner_CFLAGS = -std=c11 $(WARNINGS)
varscope_runner_LDFLAGS = -static
varscope_runner_LDADD = -lpfm
varscope_runner_SOURCES = \
	src/runner/activity.c src/runner/activity.h \
	src/runner/allowance.c src/runner/allowance.h \
	src/runner/capture.c src/runner/capture.h \
	src/runner/changes.c src/runner/changes.h \
	src/runner/codes.h \
	src/runner/encode.c src/runner/encode.h \
	src/runner/event_set.c src/runner/event_set.h \
	src/runner/host.c src/runner/host.h \
	src/runner/input.c src/runner/input.h \
	src/runner/lockstep.c src/runner/lockstep.h \
	src/runner/main.c \
	src/runner/perf.c src/runner/perf.h \
	src/runner/probe.c src/runner/probe.h \
	src/runner/probe_work.c src/runner/probe_work.h \
	src/runner/process.c src/runner/process.h \
	src/runner/program.c src/runner/program.h \
	src/runner/protocol.c src/runner/protocol.h \
	src/runner/request.c src/runner/request.h \
	src/runner/run.c src/runner/run.h \
	src/runner/spawn.c src/runner/spawn.h \
	src/runner/subreaper.c src/runner/subreaper.h \
	src/runner/tree.c src/runner/tree.h \
	src/runner/turn.c src/runner/turn.h \
	src/runner/workspace.c src/runner/workspace.h

# The other end of the line reads the same protocol, and checks event names before anything runs.
libvarscope_a_SOURCES += src/runner/allowance.c src/runner/encode.c src/runner/protocol.c
