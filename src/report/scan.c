#include "report/scan.h"

#include "base/error.h"
#include "report/json.h"
#include "report/table.h"

#include <math.h>

static const struct {
    const char *title, *feature;
} figures[] = {
    {N_("Lines"), "code_loc"}, {N_("Loops"), "code_loops"}, {"go", "code_gos"}, {"sync", "code_sync"}};

enum { TEXT_COLUMNS = 2, FIGURE_COUNT = G_N_ELEMENTS(figures) };

static void append_package(GString *text, const ScanBenchmark *benchmarks, size_t count, size_t width)
{
    TextColumn columns[TEXT_COLUMNS + FIGURE_COUNT + 1] = {{_("Benchmark"), COLUMN_NAME},
                                                           {_("Place"), COLUMN_NAME}};
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        columns[TEXT_COLUMNS + i] = (TextColumn){_(figures[i].title), COLUMN_NUMBER};
    g_autoptr(TextTable) table = text_table_new(columns);
    for (const ScanBenchmark *benchmark = benchmarks; benchmark < benchmarks + count; benchmark++) {
        text_table_add(table, "%s", benchmark->name);
        text_table_add(table, "%s:%zu", benchmark->file, benchmark->line);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            text_table_add(table, "%.0f", benchmark->features[features_find(figures[i].feature)]);
    }
    text_paragraph_write(text, "", benchmarks->package, width);
    text_table_write(table, text, width);
    g_string_append_c(text, '\n');
}

char *scan_to_text(const Scan *scan, size_t width)
{
    GString *text = g_string_new(NULL);
    for (size_t first = 0, end = 0; first < scan->count; first = end) {
        while (end < scan->count &&
               g_str_equal(scan->benchmarks[end].package, scan->benchmarks[first].package))
            end++;
        append_package(text, &scan->benchmarks[first], end - first, width);
    }
    g_autofree char *summary = g_strdup_printf(
        ngettext("%zu benchmark. Lines, loops, go statements and calls into sync are counted in all the "
                 "project's code that it might reach. --json gives all %d features.",
                 "%zu benchmarks. Lines, loops, go statements and calls into sync are counted in all the "
                 "project's code that each might reach. --json gives all %d features.",
                 scan->count),
        scan->count, FEATURE_COUNT);
    text_paragraph_write(text, "", summary, width);
    return g_string_free(text, FALSE);
}

static void describe_benchmark(json_object *object, const ScanBenchmark *benchmark)
{
    json_set_text(object, "package", benchmark->package);
    json_set_text(object, "file", benchmark->file);
    json_set_count(object, "line", benchmark->line);
    json_set_text(object, "name", benchmark->name);
    json_set_number(object, "p_unstable", NAN);
    json_object *features = json_set_object(object, "features");
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        json_set_count(features, features_name(feature), (size_t)benchmark->features[feature]);
}

json_object *scan_to_json(const Scan *scan)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "go_version", scan->go_version);
    json_object *benchmarks = json_set_array(root, "benchmarks");
    for (size_t i = 0; i < scan->count; i++)
        describe_benchmark(json_append_object(benchmarks), &scan->benchmarks[i]);
    json_object *warnings = json_set_array(root, "warnings");
    for (char **warning = scan->warnings; *warning; warning++)
        json_object_array_add(warnings, json_object_new_string(*warning));
    return root;
}
