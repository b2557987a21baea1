libui_a_SOURCES += \
	ui/actions.c ui/actions.h \
	ui/app.c ui/app.h \
	ui/calibrator.c ui/calibrator.h \
	ui/dashboard.c ui/dashboard.h \
	ui/data/contrast.c ui/data/contrast.h \
	ui/data/detail.c ui/data/detail.h \
	ui/data/feed.c ui/data/feed.h \
	ui/data/forecast.c ui/data/forecast.h \
	ui/data/material.c ui/data/material.h \
	ui/data/queries.c ui/data/queries.h \
	ui/data/risks.c ui/data/risks.h \
	ui/data/sources.h \
	ui/data/standings.c ui/data/standings.h \
	ui/data/workers.c ui/data/workers.h \
	ui/draw/canvas.c ui/draw/canvas.h \
	ui/draw/distribution_plot.c ui/draw/distribution_plot.h \
	ui/draw/gauge.c ui/draw/gauge.h \
	ui/draw/input.h \
	ui/draw/layout.c ui/draw/layout.h \
	ui/draw/plot.c ui/draw/plot.h \
	ui/draw/score_plots.c ui/draw/score_plots.h \
	ui/draw/shape.c ui/draw/shape.h \
	ui/draw/surface.c ui/draw/surface.h \
	ui/draw/theme.c ui/draw/theme.h \
	ui/filing.c ui/filing.h \
	ui/folders.c ui/folders.h \
	ui/frame.c ui/frame.h \
	ui/launcher.c ui/launcher.h \
	ui/order.c ui/order.h \
	ui/screen.h \
	ui/screens/benchmark.c \
	ui/screens/campaign.c \
	ui/screens/compare.c \
	ui/screens/compare_choose.c ui/screens/compare_choose.h \
	ui/screens/compare_plots.c ui/screens/compare_plots.h \
	ui/screens/history.c \
	ui/screens/machines.c ui/screens/machines.h \
	ui/screens/models.c ui/screens/models.h \
	ui/screens/models_board.c \
	ui/screens/models_distribution.c \
	ui/screens/models_experiment.c ui/screens/models_experiment.h \
	ui/screens/models_files.c \
	ui/screens/models_setup.c \
	ui/screens/models_stability.c \
	ui/screens/portrait.c ui/screens/portrait.h \
	ui/screens/portrait_plots.c \
	ui/screens/predict.c \
	ui/screens/predict_choices.c ui/screens/predict_choices.h \
	ui/screens/source.c \
	ui/screens/source_state.c ui/screens/source_state.h \
	ui/screens/system.c \
	ui/steering.c ui/steering.h \
	ui/terminal.c ui/terminal.h \
	ui/widgets/dialog.c ui/widgets/dialog.h \
	ui/widgets/grid.c ui/widgets/grid.h \
	ui/widgets/hint.c ui/widgets/hint.h \
	ui/widgets/panels.c ui/widgets/panels.h \
	ui/widgets/picker.c ui/widgets/picker.h \
	ui/widgets/prompt.c ui/widgets/prompt.h \
	ui/widgets/sheet.c ui/widgets/sheet.h

unit_tests += \
	tests/screens/filing \
	tests/screens/models \
	tests/screens/predictions \
	tests/screens/screens \
	tests/unit/ui_draw
script_tests += tests/screens/elsewhere.sh tests/screens/terminal.sh
test_helpers += tests/screens/slow_link
bench_programs += tests/bench/dashboard_cost tests/bench/dashboard_effect tests/bench/dashboard_scale
EXTRA_DIST += tests/bench/dashboard.h tests/screens/dumps

session_sources = tests/screens/project.c tests/screens/project.h tests/screens/session.c tests/screens/session.h
tests_screens_filing_SOURCES = tests/screens/filing.c $(session_sources)
tests_screens_models_SOURCES = tests/screens/models.c $(session_sources)
tests_screens_predictions_SOURCES = tests/screens/predictions.c $(session_sources)
tests_screens_screens_SOURCES = tests/screens/screens.c $(session_sources)

# Rewrites the screens that the tests expect. Read the difference before committing it.
dumps: tests/screens/screens
	$(AM_TESTS_ENVIRONMENT) VARSCOPE_WRITE_DUMPS=1 tests/screens/screens -p /dump

.PHONY: dumps
