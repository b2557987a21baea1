/* The runs in what `go test -bench` prints, with or without -json, taken a line at a time. */
#pragma once

#include "formats/go_survey.h"
#include "store/runs.h"

typedef struct GoResults GoResults;

/* For formats/log.h. */
extern const char go_log_pattern[];

/* A benchmark is named by its package's import path, a dot, the name as printed, and any configuration that
 * tells it from its namesakes. A failure that no benchmark owns is named by its package. */
typedef struct {
    bool (*add_run)(const char *benchmark, const Run *run, void *data, GError **error);
    void (*mark_failed)(const char *benchmark, void *data); /* however many good runs it has */
    void *data;
} GoSink;

/* `store` is for naming metrics. Without a store and a sink, it only fills the survey. */
GoResults *go_results_new(Store *store, GoSurvey *survey, const GoSink *sink);
void go_results_free(GoResults *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GoResults, go_results_free)

/* A LineVisitor (base/input.h) whose data is a GoResults. */
bool go_results_read(const char *text, size_t line, void *data, GError **error);

/* After the last line. Adds strings to `notices` for what was left out. */
bool go_results_finish(GoResults *results, GPtrArray *notices, GError **error);
