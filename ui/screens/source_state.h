/* What screen 5 remembers, and the keys that change it. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/source_query.h"

typedef struct {
    bool opened;
    bool here_is_go;    /* the working directory is in a Go project */
    const char *folder; /* interned; NULL until one is chosen */
    gint64 generation;  /* how often the user has asked for a scan */
    size_t rung;        /* the threshold, in threshold_percents */
    /* Benchmarks go by "IMPORTPATH.BenchmarkName", which outlasts a new ranking and a new scan. */
    GHashTable *marked, *started;
    char *selected; /* NULL while the selection stays on top */
} SourceState;

/* The first call offers the working directory, and chooses it if a scan would disturb no campaign. */
SourceState *source_state(App *app);
void source_state_clear(void *state);

/* The caller frees it. */
char *source_key(const ScanBenchmark *benchmark);
bool source_among(GHashTable *keys, const ScanBenchmark *benchmark);

/* Sets `*project` to the scan's answer, and returns the ranking's, with the cursor on the selected benchmark
 * wherever that now ranks. Both are empty until a folder is chosen. */
Answer source_ask(App *app, Answer *project);

/* For the table of actions. */
bool source_has_rows(const App *app);
bool source_has_folder(const App *app);
void source_move(App *app, Input input);
void source_choose_folder(App *app, Input input);
void source_scan(App *app, Input input);
void source_choose_threshold(App *app, Input input);
void source_find(App *app, Input input);
void source_mark(App *app, Input input);
void source_mark_all(App *app, Input input);
void source_run(App *app, Input input);
