/* Where a series settles. doc/guide/samples.md gives the method. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A shorter series is left whole. */
enum { WARM_UP_MIN_VALUES = 8 };

typedef struct {
    size_t length; /* of the warm-up, which the series starts with; 0 if it never settles */
    bool settles;
} WarmUp;

/* `values` are finite, and in the order in which they were taken. */
WarmUp warm_up_find(const double *values, size_t count);
