/* Which of a package's benchmarks are measured, and how. */
#pragma once

#include <glib.h>

/* The parameter whose values are those of -cpu. */
#define CPU_PARAMETER "cpu"

/* Each may be NULL. */
typedef struct {
    char *package;   /* its import path, or a pattern; NULL for a command */
    char *match;     /* as in go test -bench */
    char *benchtime; /* as in go test. NULL, in a campaign of an older release, is Go's own 1s */
    char *tags;      /* with commas between */
    char *cpu;       /* one value of GOMAXPROCS */
    GTree *plan;     /* GoSettings, by names such as "Sort/size=100" */
} GoSpec;

/* For one benchmark or sub-benchmark. */
typedef struct {
    size_t runs; /* exactly; 0 for as its entry says */
    char *benchtime;
} GoSetting;

/* With the entry's benchtime where the plan has none. `path` is such as "BenchmarkSort/size=100", and may
 * lack its "Benchmark". The text is borrowed. */
GoSetting go_spec_setting(const GoSpec *go, const char *path);

/* Copies the texts. */
void go_spec_set(GoSpec *go, const char *path, GoSetting setting);

/* In seconds; NaN for a number of iterations. It may be NULL. */
double go_benchtime_s(const char *benchtime);

/* Such as "100ms". The caller frees it. */
char *go_benchtime_text(double seconds);
