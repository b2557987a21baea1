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

/* The length of the warm-up that several processes of one program share, from the first `length` values of
 * each. It shows across them even where a slow spell of the machine hides it in a single one. */
size_t warm_up_find_shared(const double *const *series, size_t series_count, size_t length,
                           bool higher_is_better);
