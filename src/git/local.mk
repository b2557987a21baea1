libvarscope_a_SOURCES += \
	src/git/cache.c src/git/cache.h \
	src/git/checkout.c src/git/checkout.h \
	src/git/git.c src/git/git.h
