/* Every command. Each has a line in the table in main.c. */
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

/* For `varscope --complete WORD...`, which the scripts in data/completions call. Prints what could stand in
 * place of the last of `words`, which follow "varscope" on a command line. The first line says what the shell
 * should add: "files", "hosts" or "nothing". Each other line is a word, a tab and its description. `commands`
 * ends in NULL. */
void complete_print(const Command *const *commands, char *const *words, size_t count);

/* For `varscope --manual`, with which the build fills in the man page. Prints a subsection of man(7) source,
 * in English, for the dashboard and each of `commands`. */
void manual_print_commands(const Command *const *commands);
