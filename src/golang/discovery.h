/* Finds the benchmarks in a Go package's test binary, one command at a time: lists its functions, and probes
 * each for sub-benchmarks. */
#pragma once

#include "golang/stored_features.h"
#include "measure/schedule.h"
#include "remote/launch.h"

typedef struct GoSurvey GoSurvey;

/* Both must outlive the survey. */
GoSurvey *go_survey_new(Schedule *schedule, GoSource *source);
void go_survey_free(GoSurvey *survey);

/* The words that measure a benchmark once; or for an entry that stands for a whole package, those of the
 * survey's next command, which stay the same until go_survey_take. */
char **go_survey_words(const GoSurvey *survey, const Entry *entry, const char *binary);

/* Takes that command's result. It may fail the entry, or replace it with the benchmarks that were found. */
bool go_survey_take(GoSurvey *survey, Entry *entry, const LaunchResult *result, GError **error);

/* Fails the entry with what the compiler said. */
bool go_survey_fail_build(GoSurvey *survey, Entry *entry, const LaunchResult *build, GError **error);
