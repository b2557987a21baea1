/* What can be said with little or no learning: the bar that every other method has to clear. */
#pragma once

#include "predict/distribution/method.h"

extern const Method method_runs, method_normal;    /* from a few runs */
extern const Method method_source, method_typical; /* across systems */
