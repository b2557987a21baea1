libvarscope_a_SOURCES += \
	src/render/axis.c src/render/axis.h \
	src/render/canvas.c src/render/canvas.h \
	src/render/csv.c \
	src/render/document.c src/render/document.h \
	src/render/facts.c src/render/facts.h \
	src/render/figure.c src/render/figure.h \
	src/render/glyphs.c src/render/glyphs.h \
	src/render/html.c \
	src/render/latex.c \
	src/render/markdown.c \
	src/render/rect.c src/render/rect.h \
	src/render/render.c src/render/render.h \
	src/render/sparkline.c src/render/sparkline.h \
	src/render/style.h \
	src/render/surface.c src/render/surface.h \
	src/render/svg.c src/render/svg.h \
	src/render/svg_shapes.c src/render/svg_shapes.h \
	src/render/table.c src/render/table.h \
	src/render/terminal.h \
	src/render/terminal_figure.c \
	src/render/terminal_flow.c \
	src/render/terminal_table.c
