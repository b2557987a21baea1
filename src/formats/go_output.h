/* What a Go test binary prints about its benchmarks, read line by line. The benchmarks' own prints may come
 * before a name, and between a name and its result. */
#pragma once

#include "store/runs.h"

/* The metric that holds each run's b.N. */
#define METRIC_ITERATIONS "iterations"

typedef enum { GO_LINE_OTHER, GO_LINE_RESULT, GO_LINE_FAILURE } GoLine;

typedef struct {
    char *unit; /* such as "B/op" */
    double value;
} GoValue;

typedef struct {
    GString *package;       /* from the last "pkg:" line */
    GString *name;          /* of the result or failure, as printed */
    bool announced;         /* that name came from a benchmark's own line, so it has any -N suffix */
    double time_s;          /* of the result; NaN without ns/op */
    double iterations;      /* its b.N */
    GArray *values;         /* the result's other GoValues */
    GHashTable *directions; /* by unit, from lines such as "Unit hits better=higher" */
    GString *awaited;       /* the name whose result has yet to come */
} GoOutput;

void go_output_init(GoOutput *output);
void go_output_clear(GoOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GoOutput, go_output_clear)

/* `line` is UTF-8, without its line break. One failure may be reported on several lines. */
GoLine go_output_read(GoOutput *output, const char *line);

/* Appends the last result's values and b.N to an array of Reading. Each metric is named by its unit, with
 * "reported-" before one that varscope measures itself. */
bool go_output_readings(const GoOutput *output, Store *store, GArray *readings, GError **error);
