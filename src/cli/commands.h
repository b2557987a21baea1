/* Every command. Each has a file of its own, and a line in the table in main.c. */
#pragma once

#include "cli/cli.h"

extern const Command command_bisect;
extern const Command command_calibrate;
extern const Command command_change;
extern const Command command_compare;
extern const Command command_history;
extern const Command command_note;
extern const Command command_dashboard;
extern const Command command_delete;
extern const Command command_doctor;
extern const Command command_export;
extern const Command command_import;
extern const Command command_pause;
extern const Command command_plan;
extern const Command command_predict;
extern const Command command_leave_out;
extern const Command command_rename;
extern const Command command_report;
extern const Command command_rerun;
extern const Command command_resume;
extern const Command command_run;
extern const Command command_scan;
extern const Command command_status;
extern const Command command_stop;
extern const Command command_study;
extern const Command command_study_distribution;
extern const Command command_study_stability;
extern const Command command_supervise;
extern const Command command_train;
extern const Command command_train_distribution;
extern const Command command_train_stability;
