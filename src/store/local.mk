libvarscope_a_SOURCES += \
	src/store/schema.c src/store/schema.h \
	src/store/sql.c src/store/sql.h \
	src/store/store.c src/store/store.h
