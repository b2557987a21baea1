libvarscope_a_SOURCES += \
	src/render/axis.c src/render/axis.h \
	src/render/glyphs.c src/render/glyphs.h \
	src/render/html_style.c \
	src/render/sparkline.c src/render/sparkline.h \
	src/render/text_table.c src/render/text_table.h
