libvarscope_a_SOURCES += \
	src/report/axis.c src/report/axis.h \
	src/report/comparisons.c src/report/comparisons.h \
	src/report/comparisons_context.c src/report/comparisons_context.h \
	src/report/comparisons_json.c \
	src/report/comparisons_text.c \
	src/report/details.c src/report/details.h \
	src/report/distribution_study.c src/report/distribution_study.h \
	src/report/export.c src/report/export.h \
	src/report/fleet.c src/report/fleet.h \
	src/report/forecast.c src/report/forecast.h \
	src/report/glyphs.c src/report/glyphs.h \
	src/report/html.c src/report/html.h \
	src/report/html_card.c \
	src/report/html_comparisons.c \
	src/report/html_style.c \
	src/report/json.c src/report/json.h \
	src/report/markdown.c src/report/markdown.h \
	src/report/report.h \
	src/report/report_json.c \
	src/report/report_text.c \
	src/report/results.c src/report/results.h \
	src/report/scan.c src/report/scan.h \
	src/report/sparkline.c src/report/sparkline.h \
	src/report/stability.c src/report/stability.h \
	src/report/stability_study.h \
	src/report/stability_study_json.c \
	src/report/stability_study_text.c \
	src/report/status.c src/report/status.h \
	src/report/svg.c src/report/svg.h \
	src/report/table.c src/report/table.h \
	src/report/training.c src/report/training.h

script_tests += tests/cli/export.sh
