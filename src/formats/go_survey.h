/* What Go's results need from other lines to be named: the configuration that differs between namesakes, the
 * package that only a later "ok" line gives, and the -N that a failure lacks. A file is surveyed before it is
 * read; a live stream knows only what has come so far. */
#pragma once

#include "store/parameters.h"

typedef struct GoSurvey GoSurvey;

GoSurvey *go_survey_new(void);
void go_survey_free(GoSurvey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoSurvey, go_survey_free)

/* A section is what one test binary printed; they count from 0. `package` is "" where no line has named it.
 */
void go_survey_add_result(GoSurvey *survey, const char *package, const char *name,
                          const Parameters *configuration);
void go_survey_add_package(GoSurvey *survey, size_t section, const char *package);

/* Of a section that has no "pkg:" line. It is "" unless it tells sections apart. */
const char *go_survey_package(const GoSurvey *survey, size_t section);

/* The whole name. With `may_lack_suffix`, it takes the -N that the benchmark's results have. The caller frees
 * it. */
char *go_survey_name(const GoSurvey *survey, const char *package, const char *name, bool may_lack_suffix,
                     const Parameters *configuration);
