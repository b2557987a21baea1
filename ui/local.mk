libui_a_SOURCES += \
	ui/core/actions.c ui/core/actions.h \
	ui/core/app.c ui/core/app.h \
	ui/core/app_loop.c \
	ui/core/dashboard.c ui/core/dashboard.h \
	ui/core/feed.c ui/core/feed.h \
	ui/core/frame.c ui/core/frame.h \
	ui/core/input.h \
	ui/core/layout.c ui/core/layout.h \
	ui/core/queries.c ui/core/queries.h \
	ui/core/screen.h \
	ui/core/sources.h \
	ui/core/task.c ui/core/task.h \
	ui/core/terminal.c ui/core/terminal.h \
	ui/core/theme.c ui/core/theme.h \
	ui/core/workers.c ui/core/workers.h \
	ui/dialogs/arrange.c ui/dialogs/arrange.h \
	ui/dialogs/calibrate.c ui/dialogs/calibrate.h \
	ui/dialogs/campaigns.c ui/dialogs/campaigns.h \
	ui/dialogs/change.c ui/dialogs/change.h \
	ui/dialogs/export.c ui/dialogs/export.h \
	ui/dialogs/folders.c ui/dialogs/folders.h \
	ui/dialogs/import.c ui/dialogs/import.h \
	ui/dialogs/leave_out.c ui/dialogs/leave_out.h \
	ui/dialogs/new_campaign.c ui/dialogs/new_campaign.h \
	ui/dialogs/run_options.c ui/dialogs/run_options.h \
	ui/dialogs/revisions.c ui/dialogs/revisions.h \
	ui/dialogs/steering.c ui/dialogs/steering.h \
	ui/screens/benchmark.c \
	ui/screens/benchmark_panel.c ui/screens/benchmark_panel.h \
	ui/screens/benchmark_query.c ui/screens/benchmark_query.h \
	ui/screens/bisection.c ui/screens/bisection.h \
	ui/screens/campaign.c \
	ui/screens/campaign_list.c \
	ui/screens/compare.c \
	ui/screens/compare_choose.c ui/screens/compare_choose.h \
	ui/screens/compare_query.c ui/screens/compare_query.h \
	ui/screens/history.c \
	ui/screens/models.c ui/screens/models.h \
	ui/screens/models_results.c \
	ui/screens/models_setup.c \
	ui/screens/models_task.c \
	ui/screens/plan.c \
	ui/screens/predict.c \
	ui/screens/predict_query.c ui/screens/predict_query.h \
	ui/screens/source.c \
	ui/screens/source_query.c ui/screens/source_query.h \
	ui/screens/sweep.c \
	ui/screens/system.c \
	ui/widgets/dialog.c ui/widgets/dialog.h \
	ui/widgets/hint.c ui/widgets/hint.h \
	ui/widgets/panels.c ui/widgets/panels.h \
	ui/widgets/picker.c ui/widgets/picker.h \
	ui/widgets/prompt.c ui/widgets/prompt.h \
	ui/widgets/widgets.c ui/widgets/widgets.h
