#include "tests/screens/project.h"

#include "golang/graph.h"

#include <math.h>

#define FUNCTION(name, file, line, rest)                                                                     \
    "{'package': 'example.com/shop', 'name': '" name "', 'file': '" file "', 'line': " #line ", " rest "}"

#define LOCKS                                                                                                \
    "'locks': {'count': 1, 'places': [{'what': 'Mutex.Lock', 'function': 'Cache.Get', 'file': 'cache.go', "  \
    "'line': 31}]}"

static const char *const records[] = {
    FUNCTION("BenchmarkSum", "sum_test.go", 5, "'benchmark': true, 'counts': {'loc': 6}"),
    FUNCTION("BenchmarkQueue", "queue_test.go", 9,
             "'benchmark': true, 'counts': {'loc': 8}, 'uses': [3, 4], 'hazards': {" LOCKS "}, "
             "'problems': [{'kind': 'growing_state', 'file': 'queue_test.go', 'line': 12, 'subject': "
             "'queue.items'}]"),
    FUNCTION("BenchmarkCache", "cache_test.go", 7,
             "'benchmark': true, 'counts': {'loc': 7}, 'uses': [4], 'hazards': {" LOCKS "}"),
    FUNCTION("Queue.Drain", "queue.go", 20, "'counts': {'loc': 15, 'gos': 6}"),
    FUNCTION("Cache.Get", "cache.go", 30, "'counts': {'loc': 9}, 'library': {'sync': 5}"),
};

Scan *project_scan(const ScanRequest *request, Progress *progress, GError **error)
{
    g_autofree char *module = g_build_filename(request->folder, "go.mod", NULL);
    if (!g_file_test(module, G_FILE_TEST_EXISTS))
        return scan_project(request, progress, error);
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){.folder = g_strdup(request->folder),
                   .project = g_strdup("example.com/shop"),
                   .benchmarks = g_new(ScanBenchmark, G_N_ELEMENTS(records)),
                   .warnings = g_strdupv((char *[]){"broken.go does not parse", NULL}),
                   .graph = graph_new()};
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
        json_object *record = json_tokener_parse(records[i]);
        graph_add_node(scan->graph, record);
        json_object_put(record);
    }
    for (size_t i = 0; graph_function(scan->graph, i)->review; i++)
        scan->benchmarks[scan->count++] = scan_measure(scan->graph, i);
    scan->total = scan->count;
    return scan;
}

StabilityModel *project_model(G_GNUC_UNUSED Store *store, G_GNUC_UNUSED const char *path,
                              G_GNUC_UNUSED GError **error)
{
    enum { ROWS = 40 };
    g_autofree StabilityRow *rows = g_new0(StabilityRow, ROWS);
    double times_s[ROWS][EARLY_RUNS];
    for (size_t i = 0; i < ROWS; i++) {
        const size_t goroutines = i % 8, locks = i % 5;
        const double percent = 0.4 * pow(1.5, (double)goroutines) * pow(1.3, (double)locks);
        rows[i] = (StabilityRow){"known", "row", .percent[MEASURE_RCIW_MJ] = percent, .times_s = times_s[i],
                                 .time_count = EARLY_RUNS};
        rows[i].features[features_find("code_loc")] = 20;
        rows[i].features[features_find("code_gos")] = (double)goroutines;
        rows[i].features[features_find("code_sync")] = (double)locks;
        for (size_t run = 0; run < EARLY_RUNS; run++)
            times_s[i][run] = 100 + percent * (double)run;
    }
    const StabilityTable table = {30, "test", ROWS, rows};
    StabilityModel *model = g_new(StabilityModel, 1);
    *model = (StabilityModel){g_strdup("test"), MEASURE_RCIW_MJ, table.iterations,
                              .source = source_model_fit(&table, MEASURE_RCIW_MJ),
                              .early = early_model_fit(&table, MEASURE_RCIW_MJ, 1)};
    for (size_t rung = 0; rung < THRESHOLD_COUNT; rung++) {
        model->scores[LEVEL_SOURCE][rung].auc = 0.66 + 0.01 * (double)rung;
        model->scores[LEVEL_FIRST_RUNS][rung].auc = 0.97;
    }
    return model;
}
