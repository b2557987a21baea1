libui_a_SOURCES += \
	ui/actions.c ui/actions.h \
	ui/app.c ui/app.h \
	ui/dashboard.c ui/dashboard.h \
	ui/frame.c ui/frame.h \
	ui/launcher.c ui/launcher.h \
	ui/screen.h \
	ui/steering.c ui/steering.h \
	ui/terminal.c ui/terminal.h \
	ui/data/detail.c ui/data/detail.h \
	ui/data/feed.c ui/data/feed.h \
	ui/data/forecast.c ui/data/forecast.h \
	ui/data/queries.c ui/data/queries.h \
	ui/data/sources.h \
	ui/data/workers.c ui/data/workers.h \
	ui/draw/canvas.c ui/draw/canvas.h \
	ui/draw/distribution_plot.c ui/draw/distribution_plot.h \
	ui/draw/input.h \
	ui/draw/layout.c ui/draw/layout.h \
	ui/draw/plot.c ui/draw/plot.h \
	ui/draw/shape.c ui/draw/shape.h \
	ui/draw/surface.c ui/draw/surface.h \
	ui/draw/theme.c ui/draw/theme.h \
	ui/screens/benchmark.c \
	ui/screens/campaign.c \
	ui/screens/history.c \
	ui/screens/portrait.c ui/screens/portrait.h \
	ui/screens/portrait_plots.c \
	ui/screens/predict.c \
	ui/screens/system.c \
	ui/widgets/dialog.c ui/widgets/dialog.h \
	ui/widgets/grid.c ui/widgets/grid.h \
	ui/widgets/hint.c ui/widgets/hint.h \
	ui/widgets/panels.c ui/widgets/panels.h \
	ui/widgets/picker.c ui/widgets/picker.h \
	ui/widgets/prompt.c ui/widgets/prompt.h \
	ui/widgets/sheet.c ui/widgets/sheet.h

unit_tests += tests/unit/ui_draw tests/screens/screens
tests_screens_screens_SOURCES = tests/screens/screens.c tests/screens/session.c tests/screens/session.h
tests_screens_screens_SOURCES += tests/screens/project.c tests/screens/project.h
script_tests += tests/screens/terminal.sh
bench_programs += tests/bench/dashboard_cost tests/bench/dashboard_effect tests/bench/dashboard_scale
EXTRA_DIST += tests/screens/dumps tests/bench/dashboard.h

# Rewrites the screens that the tests expect. Read the difference before committing it.
dumps: tests/screens/screens
	$(AM_TESTS_ENVIRONMENT) VARSCOPE_WRITE_DUMPS=1 tests/screens/screens -p /dump

.PHONY: dumps
libui_a_SOURCES += ui/calibrator.c ui/calibrator.h ui/screens/predict_choices.c ui/screens/predict_choices.h

libui_a_SOURCES += ui/data/contrast.c ui/data/contrast.h ui/draw/gauge.c ui/draw/gauge.h ui/screens/compare.c
libui_a_SOURCES += ui/screens/compare_choose.c ui/screens/compare_choose.h
libui_a_SOURCES += ui/screens/compare_plots.c ui/screens/compare_plots.h
libui_a_SOURCES += ui/folders.c ui/folders.h ui/data/risks.c ui/data/risks.h
libui_a_SOURCES += ui/screens/source.c ui/screens/source_state.c ui/screens/source_state.h

unit_tests += tests/screens/predictions
tests_screens_predictions_SOURCES = tests/screens/predictions.c tests/screens/session.c tests/screens/project.c
libui_a_SOURCES += ui/filing.c ui/filing.h ui/order.c ui/order.h
libui_a_SOURCES += ui/data/result_file.c ui/data/result_file.h
unit_tests += tests/screens/filing
tests_screens_filing_SOURCES = tests/screens/filing.c tests/screens/session.c tests/screens/project.c
libui_a_SOURCES += ui/screens/machines.c ui/screens/machines.h
test_helpers += tests/screens/slow_link
script_tests += tests/screens/elsewhere.sh

libui_a_SOURCES += ui/data/material.c ui/data/material.h ui/data/standings.c ui/data/standings.h
libui_a_SOURCES += ui/draw/score_plots.c ui/draw/score_plots.h
libui_a_SOURCES += ui/screens/models.c ui/screens/models.h ui/screens/models_board.c ui/screens/models_setup.c
libui_a_SOURCES += ui/screens/models_distribution.c ui/screens/models_stability.c ui/screens/models_files.c
libui_a_SOURCES += ui/screens/models_experiment.c ui/screens/models_experiment.h
unit_tests += tests/screens/models
tests_screens_models_SOURCES = tests/screens/models.c tests/screens/session.c tests/screens/project.c
