libvarscope_a_SOURCES += \
	src/store/benchmarks.c \
	src/store/campaigns.c src/store/campaigns.h \
	src/store/features.c src/store/features.h \
	src/store/history.c src/store/history.h \
	src/store/host_lock.c src/store/host_lock.h \
	src/store/imports.c src/store/imports.h \
	src/store/left_out.c src/store/left_out.h \
	src/store/locks.c src/store/locks.h \
	src/store/lockstep.c src/store/lockstep.h \
	src/store/migrate.c \
	src/store/models.c src/store/models.h \
	src/store/nodes.c src/store/nodes.h \
	src/store/output_guard.c \
	src/store/parameters.c src/store/parameters.h \
	src/store/past.c src/store/past.h \
	src/store/probes.c src/store/probes.h \
	src/store/problems.c src/store/problems.h \
	src/store/raw.c src/store/raw.h \
	src/store/readings.h \
	src/store/requests.c src/store/requests.h \
	src/store/revisions.c src/store/revisions.h \
	src/store/run_table.c \
	src/store/runs.c src/store/runs.h \
	src/store/samples.c src/store/samples.h \
	src/store/schema.c src/store/schema.h \
	src/store/search.c src/store/search.h \
	src/store/sql.c src/store/sql.h \
	src/store/store.c src/store/store.h \
	src/store/studies.c src/store/studies.h \
	src/store/withhold.c src/store/withhold.h
