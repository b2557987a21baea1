test_helpers += tests/bench/simulated_host

bench_programs += \
	tests/bench/bisect_rates \
	tests/bench/compare_few_pairs \
	tests/bench/compare_rates \
	tests/bench/dashboard_cost \
	tests/bench/dashboard_effect \
	tests/bench/dashboard_history \
	tests/bench/dashboard_long \
	tests/bench/dashboard_scale \
	tests/bench/gate_rates \
	tests/bench/gosource_scan \
	tests/bench/history_changes \
	tests/bench/launch \
	tests/bench/learn_classifiers \
	tests/bench/predict_accuracy \
	tests/bench/predict_machine \
	tests/bench/predict_past \
	tests/bench/predict_ranges \
	tests/bench/predict_speed \
	tests/bench/probe_cost \
	tests/bench/result_scale \
	tests/bench/runs_forecast \
	tests/bench/stability_levels \
	tests/bench/stats_drift \
	tests/bench/stats_modes \
	tests/bench/stats_published \
	tests/bench/stats_speed \
	tests/bench/study_forest \
	tests/bench/warm_up

bench_scripts += \
	tests/bench/bisect_real.sh \
	tests/bench/go_plan.sh \
	tests/bench/compare_real.sh \
	tests/bench/counting.sh \
	tests/bench/go_problems.sh \
	tests/bench/history_scale.sh \
	tests/bench/import.sh \
	tests/bench/lockstep.sh \
	tests/bench/many_runners.sh \
	tests/bench/noise.sh \
	tests/bench/overhead.sh \
	tests/bench/predict_paper.sh \
	tests/bench/samples.sh \
	tests/bench/store_scale.sh \
	tests/bench/two_nodes.sh

EXTRA_DIST += \
	tests/bench/dashboard.h \
	tests/bench/go_problems.tsv \
	tests/bench/learn_classifiers.py \
	tests/bench/predict_machine.yaml \
	tests/bench/predict_tally.h \
	tests/bench/sklearn.h \
	tests/bench/target.h
