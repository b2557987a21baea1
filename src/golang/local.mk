libvarscope_a_SOURCES += \
	src/golang/benchmark.c src/golang/benchmark.h \
	src/golang/builder.c src/golang/builder.h \
	src/golang/discovery.c src/golang/discovery.h \
	src/golang/features.c src/golang/features.h \
	src/golang/graph.c src/golang/graph.h \
	src/golang/packages.c src/golang/packages.h \
	src/golang/parser.c src/golang/parser.h \
	src/golang/scan.c src/golang/scan.h \
	src/golang/scanner.c src/golang/scanner.h \
	src/golang/toolchain.c src/golang/toolchain.h
