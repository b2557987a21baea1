
libvarscope_a_SOURCES += \
	src/campaign/checkup.h \
	src/campaign/counters.h \
	src/campaign/events.h \
	src/campaign/link.h
