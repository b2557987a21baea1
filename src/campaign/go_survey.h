/* Gets a Go package ready to be measured, one command at a time: builds its test binary and, the first time,
 * lists its benchmark functions and probes each for sub-benchmarks. */
#pragma once

#include "campaign/link.h"
#include "campaign/schedule.h"

typedef struct GoSurvey GoSurvey;

/* Binaries go into the folder `scratch`. It and `schedule` must outlive the survey. */
GoSurvey *go_survey_new(Schedule *schedule, const char *scratch);
void go_survey_free(GoSurvey *survey);

/* The words of the next command that `entry` needs, or NULL if it is ready. Asking again gives the same until
 * go_survey_take. `runs_its_code` is false for the compiler. */
char **go_survey_next(GoSurvey *survey, const Entry *entry, bool *runs_its_code);

/* Takes that command's result. It may fail the entry, or replace it with the benchmarks that were found. */
bool go_survey_take(GoSurvey *survey, Entry *entry, const LaunchResult *result, GError **error);

/* The words that measure a ready entry once. */
char **go_survey_measure_words(const GoSurvey *survey, const Entry *entry);
