/* What the store knows beside a benchmark's runs, for a prediction from them. */
#pragma once

#include "predict/distribution/forecast.h"
#include "store/campaigns.h"

/* For a prediction from the first `count` sound ones of `runs`, which are all those of `series`. It holds
 * none of the series' later runs, nor a copy of them. Its cost does not grow with the store. */
Background *background_load(Store *store, const Model *model, const Series *series, const RunTable *runs,
                            size_t count, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Background, g_free)
