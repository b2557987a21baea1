#include "report/scan.h"

#include "base/error.h"
#include "base/text.h"
#include "report/json.h"

#include <math.h>

typedef struct {
    const char *title, *feature;
} Figure;

/* The most telling first, as a narrow terminal loses the last. */
static const Figure figures[] = {
    {N_("Lines"), "code_loc"},  {N_("Loops"), "code_loops"}, {N_("Goroutines"), "code_gos"},
    {"sync", "code_sync"},      {"os", "code_os"},           {"net", "code_net"},
    {"rand", "code_math/rand"},
};

enum { TEXT_COLUMNS = 2, COLUMNS = TEXT_COLUMNS + G_N_ELEMENTS(figures), GAP = 2 };

static char **title_cells(void)
{
    char **cells = g_new0(char *, COLUMNS + 1);
    cells[0] = g_strdup(_("Benchmark"));
    cells[1] = g_strdup(_("Place"));
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        cells[TEXT_COLUMNS + i] = g_strdup(_(figures[i].title));
    return cells;
}

static char **benchmark_cells(const ScanBenchmark *benchmark)
{
    char **cells = g_new0(char *, COLUMNS + 1);
    g_autofree char *file = text_safe(benchmark->file);
    cells[0] = text_safe(benchmark->name);
    cells[1] = g_strdup_printf("%s:%zu", file, benchmark->line);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        cells[TEXT_COLUMNS + i] =
            g_strdup_printf("%.0f", benchmark->features[features_find(figures[i].feature)]);
    return cells;
}

static void append_row(GString *text, char *const *cells, const size_t *widths, size_t width)
{
    size_t used = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        used += GAP + widths[i];
        if (i > TEXT_COLUMNS && used > width)
            break;
        const int padding = (int)(widths[i] - text_width(cells[i]));
        if (i < TEXT_COLUMNS)
            g_string_append_printf(text, "%*s%s%*s", GAP, "", cells[i], padding, "");
        else
            g_string_append_printf(text, "%*s%s", GAP + padding, "", cells[i]);
    }
    g_string_append_c(text, '\n');
}

static void append_package(GString *text, const ScanBenchmark *benchmarks, size_t count, size_t width)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(rows, title_cells());
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(rows, benchmark_cells(&benchmarks[i]));
    size_t widths[COLUMNS] = {0};
    for (size_t row = 0; row < rows->len; row++)
        for (size_t i = 0; i < COLUMNS; i++)
            widths[i] = MAX(widths[i], text_width(((char **)rows->pdata[row])[i]));

    g_autofree char *package = text_safe(benchmarks->package);
    g_string_append_printf(text, "%s\n", package);
    for (size_t row = 0; row < rows->len; row++)
        append_row(text, rows->pdata[row], widths, width);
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
        ngettext(
            "%zu benchmark. Figures count all the project's code that it might reach; sync, os, net and rand "
            "are calls into those libraries. --json gives all %d features.",
            "%zu benchmarks. Figures count all the project's code that each might reach; sync, os, net and "
            "rand are calls into those libraries. --json gives all %d features.",
            scan->count),
        scan->count, FEATURE_COUNT);
    g_auto(GStrv) lines = text_wrap(summary, width);
    for (char **line = lines; *line; line++)
        g_string_append_printf(text, "%s\n", *line);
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
