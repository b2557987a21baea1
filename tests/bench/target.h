/* Prints a benchmark's figures beside their targets. Each returns whether the target is met. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

static inline bool target_print(const char *label, double value, const char *relation, double limit, bool met)
{
    printf("%-64s %10.4g  target %s %-8g %s\n", label, value, relation, limit, met ? "ok" : "MISSED");
    fflush(stdout);
    return met;
}

static inline bool target_at_most(const char *label, double value, double limit)
{
    return target_print(label, value, "<=", limit, value <= limit);
}

static inline bool target_at_least(const char *label, double value, double limit)
{
    return target_print(label, value, ">=", limit, value >= limit);
}
