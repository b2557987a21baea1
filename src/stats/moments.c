#include "stats/moments.h"

#include <math.h>

Moments moments_of(const double *values, size_t count)
{
    /* Summing offsets from one of the values keeps the mean of equal values exact. */
    double origin = NAN, offsets = 0, widest = 0, used = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            continue;
        if (used++ == 0)
            origin = values[i];
        const double offset = values[i] - origin;
        offsets += offset;
        widest = fabs(offset) > widest ? fabs(offset) : widest;
    }
    if (widest == 0)
        return (Moments){origin, used > 0 ? 0 : NAN, NAN, NAN};

    const double mean = origin + offsets / used;
    const double scale = 1 / widest;
    double second = 0, third = 0, fourth = 0;
    for (size_t i = 0; i < count; i++) {
        /* Scaled, so that the fourth power neither overflows nor vanishes. */
        const double deviation = isfinite(values[i]) ? (values[i] - mean) * scale : 0;
        const double square = deviation * deviation;
        second += square;
        third += square * deviation;
        fourth += square * square;
    }
    const double variance = second / used;
    return (Moments){mean, widest * sqrt(variance), third / used / pow(variance, 1.5),
                     fourth / used / (variance * variance)};
}
