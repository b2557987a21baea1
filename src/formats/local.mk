libvarscope_a_SOURCES += \
	src/formats/csv_columns.c src/formats/csv_columns.h \
	src/formats/csv_read.c \
	src/formats/csv_write.c src/formats/csv_write.h \
	src/formats/format.c src/formats/format.h \
	src/formats/import.c src/formats/import.h \
	src/formats/importer.c src/formats/importer.h
libvarscope_a_SOURCES += src/formats/go_output.c src/formats/go_output.h

script_tests += tests/cli/import.sh
bench_scripts += tests/bench/import.sh
