/* The changes of benchmarks that were measured night after night on one machine. What they share in a night,
 * such as a warm room or a lucky build, is noise that each can be cleared of. */
#pragma once

#include "stats/changepoints.h"

/* These numbers are cached in the store. */
typedef enum {
    CHANGE_LEVEL,
    CHANGE_SPREAD,  /* of the runs within a night */
    CHANGE_SCATTER, /* of the level from night to night */
    CHANGE_KIND_COUNT
} ChangeKind;

/* One benchmark. Its arrays have a value for each night, with NaN for a missing one. */
typedef struct {
    double *levels;  /* logarithms, or values of about 1 */
    double *spreads; /* relative to the level; or NULL */
    /* nights_find_changes fills in the rest. */
    double *cleared;                    /* `levels` less what the others share; NULL where that is no help */
    GArray *changes[CHANGE_KIND_COUNT]; /* of ChangePoint; spreads and scatters are logarithms there */
} NightSeries;

void nights_find_changes(NightSeries *series, size_t count, size_t nights);

/* Frees all that it points to. */
void night_series_clear(NightSeries *series);

/* The last value of a series beside those before it. */
typedef struct {
    size_t earlier; /* the values that give the scatter */
    double shift;   /* from the level before it */
    double reach;   /* chance alone takes it this far to one side with the given risk */
} LastNight;

/* With fewer values before it, the shift and the reach are NaN. */
enum { NIGHTS_TO_JUDGE_BY = 5 };

/* `changes` are those of the level. */
LastNight nights_judge_last(const double *levels, size_t nights, const GArray *changes, double risk);
