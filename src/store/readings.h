/* A run's readings as the bytes of one column, so that a run with sixty counters is still one row. */
#pragma once

#include "store/runs.h"

/* Little-endian: the metric's id in 4 bytes, the value as a double, the coverage as a float. */
enum { READING_BYTES = 16 };

static inline void reading_pack(const Reading *reading, guint8 *bytes)
{
    const float coverage = (float)reading->coverage;
    guint32 words[2] = {(guint32)reading->metric};
    guint64 value;
    memcpy(&value, &reading->value, sizeof value);
    memcpy(&words[1], &coverage, sizeof coverage);
    words[0] = GUINT32_TO_LE(words[0]);
    value = GUINT64_TO_LE(value);
    words[1] = GUINT32_TO_LE(words[1]);
    memcpy(bytes, &words[0], 4);
    memcpy(bytes + 4, &value, 8);
    memcpy(bytes + 12, &words[1], 4);
}

static inline Reading reading_unpack(const guint8 *bytes)
{
    guint32 words[2];
    guint64 value;
    memcpy(&words[0], bytes, 4);
    memcpy(&value, bytes + 4, 8);
    memcpy(&words[1], bytes + 12, 4);
    value = GUINT64_FROM_LE(value);
    words[1] = GUINT32_FROM_LE(words[1]);
    Reading reading = {.metric = GUINT32_FROM_LE(words[0])};
    float coverage;
    memcpy(&reading.value, &value, sizeof value);
    memcpy(&coverage, &words[1], sizeof coverage);
    reading.coverage = coverage;
    return reading;
}
