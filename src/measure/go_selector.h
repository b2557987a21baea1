/* Leaves out the Go benchmarks that reach no changed code: with the campaign key `only_changed`, and where a
 * comparison is decided beforehand because both revisions build the same test binary. */
#pragma once

#include "golang/changes.h"
#include "measure/schedule.h"

typedef struct GoSelector GoSelector;

GoSelector *go_selector_new(void);
void go_selector_free(GoSelector *selector);

/* Sets `change`, which the selector owns, once it is known what has changed for that package. Until then it
 * is worked out in the background, so ask again. It leaves notices of what is left out, and of any doubt. */
bool go_selector_want(GoSelector *selector, Schedule *schedule, const BenchmarkSpec *package,
                      const GoChange **change, GError **error);

/* The same package in the other revision, if identical binaries and data would decide their comparison; else
 * NULL. */
const BenchmarkSpec *go_selector_find_twin(const CampaignSpec *spec, const BenchmarkSpec *package);
