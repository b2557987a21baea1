libvarscope_a_SOURCES += \
	src/analysis/compare_pairs.c src/analysis/compare_pairs.h \
	src/analysis/compare_sides.c src/analysis/compare_sides.h \
	src/analysis/comparison.c src/analysis/comparison.h \
	src/analysis/comparison_shifts.c src/analysis/comparison_shifts.h \
	src/analysis/comparison_words.c src/analysis/comparison_words.h \
	src/analysis/explain.c src/analysis/explain.h \
	src/analysis/fleet.c src/analysis/fleet.h \
	src/analysis/runs_forecast.c src/analysis/runs_forecast.h \
	src/analysis/summary.c src/analysis/summary.h \
	src/analysis/verdict.c src/analysis/verdict.h

unit_tests += tests/unit/analysis_comparison tests/unit/analysis_explain tests/unit/analysis_verdict
script_tests += tests/cli/compare.sh
bench_programs += tests/bench/compare_rates tests/bench/runs_forecast
bench_scripts += tests/bench/compare_real.sh
EXTRA_DIST += tests/compared.h
