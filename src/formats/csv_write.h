/* The writing half of format_csv. */
#pragma once

#include "store/store.h"

#include <stdio.h>

bool csv_write_runs(Store *store, const GPtrArray *campaigns, FILE *stream, GError **error);
