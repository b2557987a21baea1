libvarscope_a_SOURCES += \
	src/analysis/summary.c src/analysis/summary.h \
	src/analysis/verdict.c src/analysis/verdict.h

unit_tests += tests/unit/analysis_verdict
libvarscope_a_SOURCES += src/analysis/runs_forecast.c src/analysis/runs_forecast.h
bench_programs += tests/bench/runs_forecast
