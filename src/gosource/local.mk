libvarscope_a_SOURCES += \
	src/gosource/features.c src/gosource/features.h \
	src/gosource/scan.h \
	src/gosource/toolchain.c src/gosource/toolchain.h
