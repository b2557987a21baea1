libvarscope_a_SOURCES += \
	src/analysis/summary.c src/analysis/summary.h \
	src/analysis/verdict.c src/analysis/verdict.h

unit_tests += tests/unit/analysis_verdict
libvarscope_a_SOURCES += src/analysis/runs_forecast.c src/analysis/runs_forecast.h
bench_programs += tests/bench/runs_forecast
libvarscope_a_SOURCES += src/analysis/comparison.c src/analysis/comparison.h
libvarscope_a_SOURCES += src/analysis/comparison_shifts.c src/analysis/comparison_shifts.h
bench_programs += tests/bench/compare_rates
libvarscope_a_SOURCES += src/analysis/comparison_words.c src/analysis/comparison_words.h
libvarscope_a_SOURCES += src/analysis/compare_pairs.c src/analysis/compare_pairs.h
libvarscope_a_SOURCES += src/analysis/compare_sides.c src/analysis/compare_sides.h
EXTRA_DIST += tests/compared.h
unit_tests += tests/unit/analysis_comparison
script_tests += tests/cli/compare.sh
bench_scripts += tests/bench/compare_real.sh
libvarscope_a_SOURCES += src/analysis/explain.c src/analysis/explain.h
unit_tests += tests/unit/analysis_explain
libvarscope_a_SOURCES += src/analysis/fleet.c src/analysis/fleet.h
