/* Which of a campaign's series a table shows, in what order, and with which further columns. Reports and the
 * dashboard share it. */
#pragma once

#include "results/result.h"

/* What the user chose. Each may be NULL. */
typedef struct {
    const char *filter;  /* see series_matches */
    const char *sort;    /* "name", a parameter or a metric; a "-" before it reverses the order */
    const char *group;   /* a parameter */
    const char *columns; /* metrics, with commas between; by default the first of campaign_metric_names */
    const char *pareto;  /* the metric that a sweep weighs against the chosen one */
} Arrangement;

#define SORT_BY_NAME "name"

/* Every word of `filter` must hold. One such as level=9, level=1,6 or level>5 tests that parameter, if the
 * series has it. Any other must be part of its name, or `with_system` of its system's, in any letter case. */
bool series_matches(const Series *series, const char *filter, bool with_system);

/* The names of the parameters of an array of Series, as they first appear. They are borrowed. */
GPtrArray *series_parameter_names(const GPtrArray *series);

/* A parameter's value as a number, such as 4096 for "4k"; NaN if it is none. */
double parameter_number(const char *value);

/* One metric of one series, in brief. */
typedef struct {
    double median; /* NaN if it has no value */
    Interval interval;
    bool at_least;    /* the median lies among runs that timed out */
    const char *unit; /* interned */
    Direction better;
} Median;

Median median_of_result(const Result *result);

typedef struct {
    GPtrArray *series;      /* those that pass the filter, in order; they are borrowed */
    GPtrArray *parameters;  /* names of those that it is grouped and sorted by, each of which gets a column */
    GPtrArray *metrics;     /* names of those that get one */
    const char *own_metric; /* that the table is about; interned */
    GHashTable *medians;    /* by the series' id, an array with a Median for each of `metrics` */
} Arranged;

/* `series` is that of store_series. It reads runs only for the metrics that are named. A name that no series
 * has is an error, and so is a filter that none passes. */
Arranged *arranged_new(Store *store, const Campaign *campaign, const GPtrArray *series,
                       const Arrangement *arrangement, const ResultOptions *options, Progress *progress,
                       GError **error);
void arranged_free(Arranged *arranged);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arranged, arranged_free)

/* NULL for a series that came later. */
const Median *arranged_medians(const Arranged *arranged, const Series *series);

/* The names of the metrics that the campaign's file defines, but for those with samples. */
GPtrArray *campaign_metric_names(Store *store, const Campaign *campaign);

/* The names of the metrics that the runs of any of `series` have. */
GPtrArray *series_metric_names(Store *store, const GPtrArray *series, Progress *progress, GError **error);
