#include "stats/ks.h"

#include <math.h>

double ks_between_samples(const SortedSample *first, const SortedSample *second)
{
    if (first->count == 0 || second->count == 0)
        return NAN;
    double distance = 0;
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const double value = MIN(first->values[i], second->values[j]);
        while (i < first->count && first->values[i] == value)
            i++;
        while (j < second->count && second->values[j] == value)
            j++;
        const double gap = fabs((double)i / (double)first->count - (double)j / (double)second->count);
        distance = MAX(distance, gap);
    }
    return distance;
}
