libvarscope_a_SOURCES += src/study/distribution.c src/study/distribution.h
