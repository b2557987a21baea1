libvarscope_a_SOURCES += \
	src/base/abbreviate.c src/base/abbreviate.h \
	src/base/advice.c \
	src/base/advice.h \
	src/base/bundle.h \
	src/base/bytes.c src/base/bytes.h \
	src/base/csv.c src/base/csv.h \
	src/base/csv_rows.c src/base/csv_rows.h \
	src/base/dates.c src/base/dates.h \
	src/base/error.c src/base/error.h \
	src/base/go_name.c src/base/go_name.h \
	src/base/input.c src/base/input.h \
	src/base/json.c src/base/json.h \
	src/base/memory.h \
	src/base/number.c src/base/number.h \
	src/base/paths.c src/base/paths.h \
	src/base/pool.c src/base/pool.h \
	src/base/progress.c src/base/progress.h \
	src/base/question.c src/base/question.h \
	src/base/random.h \
	src/base/strv.c src/base/strv.h \
	src/base/text.c src/base/text.h \
	src/base/units.c src/base/units.h \
	src/base/unpack.c src/base/unpack.h \
	src/base/yaml.c src/base/yaml.h \
	src/base/yaml_parse.c \
	src/base/yaml_values.c src/base/yaml_values.h
