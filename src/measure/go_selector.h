/* The campaign key `only_changed`: leaves out the Go benchmarks that reach no changed code. */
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
