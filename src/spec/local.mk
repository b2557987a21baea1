libvarscope_a_SOURCES += \
	src/spec/campaign_keys.c \
	src/spec/collisions.c src/spec/collisions.h \
	src/spec/events.c src/spec/events.h \
	src/spec/keys.c \
	src/spec/ranges.c src/spec/ranges.h \
	src/spec/spec.c src/spec/spec.h \
	src/spec/spec_benchmark.c \
	src/spec/spec_entries.c \
	src/spec/spec_file.c \
	src/spec/spec_flags.c \
	src/spec/spec_go.c \
	src/spec/spec_loader.h \
	src/spec/spec_metrics.c \
	src/spec/spec_revisions.c \
	src/spec/spec_systems.c \
	src/spec/sweep.c src/spec/sweep.h \
	src/spec/words.c src/spec/words.h
