
libvarscope_a_SOURCES += \
	src/campaign/channel.c src/campaign/channel.h \
	src/campaign/checkup.c src/campaign/checkup.h \
	src/campaign/counters.c src/campaign/counters.h \
	src/campaign/events.c src/campaign/events.h \
	src/campaign/link.c src/campaign/link.h \
	src/campaign/reply.c src/campaign/reply.h
