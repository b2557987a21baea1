libvarscope_a_SOURCES += \
	src/golang/changes.c src/golang/changes.h \
	src/golang/features.c src/golang/features.h \
	src/golang/graph.c src/golang/graph.h \
	src/golang/packages.c src/golang/packages.h \
	src/golang/parser.c src/golang/parser.h \
	src/golang/review.c src/golang/review.h \
	src/golang/scan.c src/golang/scan.h \
	src/golang/settings.c src/golang/settings.h \
	src/golang/toolchain.c src/golang/toolchain.h
