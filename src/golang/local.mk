libvarscope_a_SOURCES += \
	src/golang/binary.c src/golang/binary.h \
	src/golang/builder.c src/golang/builder.h \
	src/golang/discovery.c src/golang/discovery.h \
	src/golang/features.c src/golang/features.h \
	src/golang/graph.c src/golang/graph.h \
	src/golang/helper.c src/golang/helper.h \
	src/golang/packages.c src/golang/packages.h \
	src/golang/parse.c src/golang/parse.h \
	src/golang/scan.c src/golang/scan.h \
	src/golang/stored_features.c src/golang/stored_features.h \
	src/golang/toolchain.c src/golang/toolchain.h
