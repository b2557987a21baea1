/* The runs in what `go test -bench` prints, with or without -json, taken a line at a time. */
#pragma once

#include "store/runs.h"

typedef struct GoResults GoResults;

/* `benchmark` is the package's import path, a dot, and the name as printed. */
typedef bool (*GoRunSink)(const char *benchmark, const Run *run, void *data, GError **error);

/* Whether the start of a text shows it to be such output. */
bool go_results_recognise(const char *head);

/* `store` is for naming metrics. */
GoResults *go_results_new(Store *store, GoRunSink sink, void *data);
void go_results_free(GoResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoResults, go_results_free)

/* A LineVisitor (base/input.h) whose data is a GoResults. */
bool go_results_read(const char *text, size_t line, void *data, GError **error);
