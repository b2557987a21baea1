libvarscope_a_SOURCES += \
	src/machine/counters.c src/machine/counters.h \
	src/machine/doctor.c src/machine/doctor.h \
	src/machine/facts.c src/machine/facts.h \
	src/machine/record.c src/machine/record.h \
	src/machine/record_json.c
