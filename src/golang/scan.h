/* The benchmarks of a Go project and their source features. Scanning runs none of the project's code,
 * downloads nothing and writes nothing into the project. */
#pragma once

#include "base/progress.h"
#include "golang/features.h"
#include "golang/review.h"

typedef struct {
    const char *folder; /* "DIR" or "DIR/...": either way, every package in it and below it */
    const char *match;  /* a regular expression that a benchmark's name must contain, or NULL */
    const char *tags;   /* build tags, separated by commas, or NULL */
} ScanRequest;

typedef struct {
    const char *package; /* import path as `go test` prints it, so without an external test's "_test" */
    const char *file;    /* relative to the scanned folder */
    const char *name;    /* with "Benchmark" */
    size_t line;
    size_t functions; /* how many its code_ features sum, itself included. The published data has no 1. */
    double features[FEATURE_COUNT];
    const Review *review;
    size_t node; /* its place in the call graph */
} ScanBenchmark;

typedef struct CallGraph CallGraph;

/* Never changed once returned, so any thread may read it. It owns every string that it hands out. */
typedef struct {
    char *folder;              /* as it was given, less "/..." */
    char *go_version;          /* such as "go1.19.8" */
    char *project;             /* the module's import path */
    ScanBenchmark *benchmarks; /* by package, file and line */
    size_t count;
    size_t total;    /* after the first `count` come those that `match` left out */
    char **warnings; /* translated sentences, not yet made safe; ends with NULL */
    CallGraph *graph;
} Scan;

/* A project without benchmarks gives an empty scan; a folder without Go files is an error.
 * The first scan with a toolchain also builds the parser, which can take half a minute. */
Scan *scan_project(const ScanRequest *request, Progress *progress, GError **error);

void scan_free(Scan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scan, scan_free)

/* The features of the declared function at `node`. */
ScanBenchmark scan_measure(const CallGraph *graph, size_t node);

/* The function of a path such as "BenchmarkSort/size=8"; NULL if the scan has none. */
const ScanBenchmark *scan_find(const Scan *scan, const char *package, const char *path);

/* What runs just those of its benchmarks: each package's whole path, and a -bench pattern for it. */
void scan_select(const Scan *scan, const GPtrArray *benchmarks, GStrv *folders, GStrv *matches);
