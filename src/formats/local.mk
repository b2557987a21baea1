libvarscope_a_SOURCES += \
	src/formats/csv_columns.c src/formats/csv_columns.h \
	src/formats/csv_read.c \
	src/formats/csv_write.c \
	src/formats/format.c src/formats/format.h \
	src/formats/go_output.c src/formats/go_output.h \
	src/formats/go_results.c src/formats/go_results.h \
	src/formats/go_survey.c src/formats/go_survey.h \
	src/formats/go_write.c \
	src/formats/import.c src/formats/import.h \
	src/formats/importer.c src/formats/importer.h \
	src/formats/json_file.c src/formats/json_file.h \
	src/formats/json_read.c \
	src/formats/json_stream.c src/formats/json_stream.h \
	src/formats/json_write.c \
	src/formats/live_import.c src/formats/live_import.h \
	src/formats/log.c src/formats/log.h \
	src/formats/naming.c src/formats/naming.h \
	src/formats/number_list.c \
	src/formats/run_source.c src/formats/run_source.h \
	src/formats/table.h \
	src/formats/table_cells.c \
	src/formats/table_header.c \
	src/formats/table_nights.c src/formats/table_nights.h \
	src/formats/table_settings.c \
	src/formats/tools/benchmark_dotnet.c \
	src/formats/tools/criterion.c \
	src/formats/tools/google_benchmark.c \
	src/formats/tools/hyperfine.c \
	src/formats/tools/jmh.c \
	src/formats/tools/perf_stat.c \
	src/formats/tools/pyperf.c \
	src/formats/tools/pytest_benchmark.c \
	src/formats/tools/rebench.c \
	src/formats/tools/summaries.c \
	src/formats/tools/time_output.c
