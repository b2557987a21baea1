tests_unit_runner_event_set_SOURCES = tests/unit/runner_event_set.c src/runner/host.c src/runner/event_set.c

unit_tests += \
	tests/unit/base_abbreviate \
	tests/unit/base_bytes \
	tests/unit/base_dates \
	tests/unit/base_number \
	tests/unit/base_pool \
	tests/unit/base_text \
	tests/unit/base_units \
	tests/unit/data_campaigns \
	tests/unit/golang_scan \
	tests/unit/learn_classifiers \
	tests/unit/learn_network \
	tests/unit/learn_regressors \
	tests/unit/learn_trees \
	tests/unit/machine_doctor \
	tests/unit/measure_budget \
	tests/unit/measure_checks \
	tests/unit/measure_programs \
	tests/unit/measure_stopping \
	tests/unit/predict_fixture \
	tests/unit/predict_models \
	tests/unit/predict_quantiles \
	tests/unit/predict_shapes \
	tests/unit/predict_stability \
	tests/unit/remote_transport \
	tests/unit/render \
	tests/unit/results_bisect \
	tests/unit/results_comparison \
	tests/unit/results_effort \
	tests/unit/results_explain \
	tests/unit/results_lockstep \
	tests/unit/results_noise \
	tests/unit/results_background \
	tests/unit/results_prediction \
	tests/unit/results_verdict \
	tests/unit/runner_counters \
	tests/unit/runner_event_set \
	tests/unit/runner_launch \
	tests/unit/runner_processes \
	tests/unit/runner_replies \
	tests/unit/spec \
	tests/unit/spec_errors \
	tests/unit/spec_events \
	tests/unit/stats_changepoints \
	tests/unit/stats_density \
	tests/unit/stats_drift \
	tests/unit/stats_hypothesis \
	tests/unit/stats_modes \
	tests/unit/stats_variability \
	tests/unit/stats_warm_up \
	tests/unit/store \
	tests/unit/study_stability \
	tests/unit/ui_draw \
	tests/unit/view_figures

EXTRA_DIST += \
	tests/unit/campaign_spec.h \
	tests/unit/fake_root.h \
	tests/unit/runner_support.h
