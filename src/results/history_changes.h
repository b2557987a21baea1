/* The changes in histories and the standing of their newest points, from analysis or from the store's cache.
 * For history.c alone. */
#pragma once

#include "results/history.h"

/* Fills `findings`, and each history's `changes` and `newest`. */
void histories_find_changes(Store *store, Histories *histories);
