script_tests += \
	tests/cli/agree.sh \
	tests/cli/calibrate.sh \
	tests/cli/compare.sh \
	tests/cli/completions.sh \
	tests/cli/docs.sh \
	tests/cli/doctor.sh \
	tests/cli/export.sh \
	tests/cli/faults.sh \
	tests/cli/fixtures.sh \
	tests/cli/formats.sh \
	tests/cli/go_run.sh \
	tests/cli/import.sh \
	tests/cli/manage.sh \
	tests/cli/manual.sh \
	tests/cli/predict.sh \
	tests/cli/report.sh \
	tests/cli/run.sh \
	tests/cli/scan.sh \
	tests/cli/slurm.sh \
	tests/cli/ssh.sh \
	tests/cli/stability.sh \
	tests/cli/steering.sh \
	tests/cli/store_faults.sh \
	tests/cli/study_distribution.sh \
	tests/cli/study_stability.sh \
	tests/cli/translations.sh
