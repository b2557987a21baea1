/* The peaks of a distribution that its sample really supports. */
#pragma once

#include "stats/sample.h"

enum { MODES_MAX = 6 };

typedef struct {
    double location; /* of the peak, in the sample's unit */
    double share;    /* of all values, from 0 to 1; the shares sum to 1 */
    Interval span;   /* the lowest and highest value that belong to it */
} Mode;

typedef struct {
    size_t count;          /* at least 1, but 0 for an empty sample */
    Mode items[MODES_MAX]; /* by ascending location */
} Modes;

Modes modes_find(const SortedSample *sample);
