libvarscope_a_SOURCES += src/machine/doctor.h src/machine/record.h
