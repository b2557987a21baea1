/* What the headers of a table of runs mean, for reading and writing it. */
#pragma once

#include "store/runs.h"

/* Names that other tables are unlikely to use for something else. */
#define COLUMN_PROCESS "process_number"
#define COLUMN_FAILURE "run_failure"
#define COLUMN_COUNTED "counted_run_s"
#define COLUMN_BASE_NAME "benchmark_base_name"

/* Before a parameter's name, in a table that has COLUMN_BASE_NAME. */
#define COLUMN_PARAMETER "parameter_"

typedef enum {
    ROLE_CAMPAIGN,
    ROLE_SYSTEM,
    ROLE_BENCHMARK,
    ROLE_BASE_NAME,
    ROLE_RUN,
    ROLE_ROUND,
    ROLE_PROCESS,
    ROLE_FAILURE,
    ROLE_COUNTED, /* the time of a RUN_COUNTED, kept apart from the other times */
    ROLE_DATE,
    ROLE_REVISION,
    ROLE_UNIT, /* of the times */
    ROLE_TIME,
    ROLE_COUNTER, /* last: the only role that many columns can have */
} ColumnRole;

typedef struct {
    ColumnRole role;
    size_t rank;      /* of several columns with one role, the lowest has it  */
    double time_unit; /* with ROLE_TIME, in seconds; 0 if the header gives none */
    /* What the column is as a counter. */
    char *metric, *unit;
    Direction better;
    bool is_explicit; /* the header states the direction, so it surely is a counter */
    double scale;     /* turns a cell into `unit` */
} ColumnMeaning;

ColumnMeaning column_interpret(const char *header);
void column_clear(ColumnMeaning *meaning);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ColumnMeaning, column_clear)

/* The parameter that a header names, within it; or NULL. */
const char *column_parameter(const char *header);

/* Whether a key (base/csv.h) names a column of times. */
bool column_is_time(const char *key);

/* For a table that has no such column. The unit at the end of a header, in seconds, as in "latency_ms" or
 * "ns/op"; 0 if there is none, or it is that of a rate. */
double column_time_unit(const char *header);

/* Whether a header, or its key, has such a unit or ends like "sort_time". */
bool column_may_be_time(const char *header);

/* How many seconds or bytes one `unit` is, for the `base` UNIT_SECONDS or UNIT_BYTES; 0 for another kind. */
double column_unit_size(const char *unit, const char *base);

/* The simplest header that column_interpret turns back into this metric. */
char *column_header(const MetricColumn *series);

/* A failed run as a cell: "exit 2", "timeout", "not_started: CAUSE". The caller frees it. */
char *column_format_failure(const Run *run);

/* Sets the outcome, the status and the output, which points into `cell`. */
bool column_parse_failure(const char *cell, Run *run);
