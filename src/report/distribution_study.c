#include "report/distribution_study.h"

#include "base/error.h"
#include "report/json.h"
#include "report/table.h"

/* The results for one dataset and one way of drawing: a row for each method, a column for each number of
 * runs. */
typedef struct {
    const DistributionResult *const *results;
    size_t rows, columns;
} Grid;

static const DistributionResult *cell(const Grid *grid, size_t row, size_t column)
{
    return grid->results[row * grid->columns + column];
}

static char *runs_label(size_t runs)
{
    return runs == ALL_RUNS ? g_strdup(_("all runs"))
                            : g_strdup_printf(ngettext("%zu run", "%zu runs", runs), runs);
}

/* A table with `first`, then a column of numbers for each of `titles`. */
static TextTable *table_of(const char *first, char *const *titles)
{
    g_autofree TextColumn *columns = g_new0(TextColumn, g_strv_length((char **)titles) + 2);
    columns[0] = (TextColumn){first, COLUMN_NAME};
    for (size_t i = 0; titles[i]; i++)
        columns[i + 1] = (TextColumn){titles[i], COLUMN_NUMBER};
    return text_table_new(columns);
}

static void write_heading(GString *out, const Grid *grid, size_t width)
{
    const DistributionResult *first = cell(grid, 0, 0);
    const Dataset *dataset = first->dataset;
    g_autofree char *title = dataset->to
                                 ? g_strdup_printf(_("From %s to %s: %zu benchmarks, held out in %zu folds."),
                                                   dataset->from, dataset->to, dataset->count, first->folds)
                                 : g_strdup_printf(_("%s: %zu benchmarks, held out in %zu folds."),
                                                   dataset->from, dataset->count, first->folds);
    const char *drawn =
        first->draw == DRAW_RANDOM ? _("Runs are drawn at random.") : _("Runs are taken in a row.");
    g_autofree char *heading =
        g_strjoin(" ", title, grid->columns > 1 || first->runs != ALL_RUNS ? drawn : NULL, NULL);
    text_paragraph_write(out, "", heading, width);
}

static void write_benchmarks(GString *out, const Grid *grid, size_t column, size_t width)
{
    g_autofree char *runs = runs_label(cell(grid, 0, column)->runs);
    g_auto(GStrv) titles = g_new0(char *, grid->rows + 1);
    for (size_t row = 0; row < grid->rows; row++)
        titles[row] = g_strdup_printf("%zu", row + 1);
    g_autoptr(TextTable) table = table_of(runs, titles);
    for (size_t i = 0; i < cell(grid, 0, column)->dataset->count; i++) {
        text_table_add(table, "%s", cell(grid, 0, column)->benchmarks[i].name);
        for (size_t row = 0; row < grid->rows; row++)
            text_table_add(table, "%.2f", cell(grid, row, column)->benchmarks[i].ks);
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

static void add_method(TextTable *table, const Grid *grid, size_t row)
{
    const Method *method = cell(grid, row, 0)->method;
    text_table_add(table, method->kind == METHOD_BASELINE ? _("%2zu %s (baseline)") : "%2zu %s", row + 1,
                   method->name);
}

/* For a single number of runs there is room for both scales, and to say what the methods are. */
static void write_one_column(GString *out, const Grid *grid, size_t width)
{
    g_autofree char *runs = runs_label(cell(grid, 0, 0)->runs);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{runs, COLUMN_TEXT},
                                                                     {"KS", COLUMN_NUMBER},
                                                                     {_("in seconds"), COLUMN_NUMBER},
                                                                     {"", COLUMN_NAME},
                                                                     {NULL, COLUMN_TEXT}});
    for (size_t row = 0; row < grid->rows; row++) {
        const DistributionResult *result = cell(grid, row, 0);
        add_method(table, grid, row);
        text_table_add(table, "%.3f", result->ks);
        text_table_add(table, "%.3f", result->ks_seconds);
        text_table_add(table, "%s", _(result->method->summary));
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

static void write_columns(GString *out, const Grid *grid, Scale scale, size_t width)
{
    g_auto(GStrv) titles = g_new0(char *, grid->columns + 1);
    for (size_t column = 0; column < grid->columns; column++)
        titles[column] = runs_label(cell(grid, 0, column)->runs);
    g_autoptr(TextTable) table = table_of(scale == SCALE_RELATIVE ? "KS" : _("KS in seconds"), titles);
    for (size_t row = 0; row < grid->rows; row++) {
        add_method(table, grid, row);
        for (size_t column = 0; column < grid->columns; column++) {
            const DistributionResult *result = cell(grid, row, column);
            text_table_add(table, "%.3f", scale == SCALE_RELATIVE ? result->ks : result->ks_seconds);
        }
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

/* NULL if there is none of that sort. */
static const DistributionResult *best_of(const Grid *grid, size_t column, bool baseline)
{
    const DistributionResult *best = NULL;
    for (size_t row = 0; row < grid->rows; row++) {
        const DistributionResult *result = cell(grid, row, column);
        if ((result->method->kind == METHOD_BASELINE) == baseline && (!best || result->ks < best->ks))
            best = result;
    }
    return best;
}

static void write_finding(GString *out, const Grid *grid, size_t column, size_t width)
{
    const DistributionResult *leader = best_of(grid, column, false), *baseline = best_of(grid, column, true);
    if (!leader || !baseline)
        return;
    const char *format = _("%s does best, but its lead over the baseline \"%s\" could be chance.");
    if (leader->ks >= baseline->ks)
        format = _("Even %s, the best of those that learn, does no better than the baseline \"%s\".");
    else if (distribution_study_leads_clearly(leader, baseline))
        format = _("%s does best, and clearly beats the baseline \"%s\".");
    g_autofree char *finding = g_strdup_printf(format, leader->method->name, baseline->method->name);
    g_autofree char *runs = runs_label(leader->runs);
    g_autofree char *lead = g_strdup_printf("  %s: ", runs);
    text_paragraph_write(out, lead, finding, width);
}

static void write_failures(GString *out, const Grid *grid, size_t row, size_t width)
{
    size_t failed = 0, trials = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        failed += cell(grid, row, column)->approximate_trials;
        trials += cell(grid, row, column)->trials;
    }
    if (failed == 0)
        return;
    g_autofree char *note = g_strdup_printf(
        _("The solver of %s did not converge in %zu of %zu predictions; a simpler shape stood in."),
        cell(grid, row, 0)->method->name, failed, trials);
    text_paragraph_write(out, "  ", note, width);
}

static void write_grid(GString *out, const Grid *grid, bool per_benchmark, size_t width)
{
    write_heading(out, grid, width);
    for (size_t column = 0; per_benchmark && column < grid->columns; column++)
        write_benchmarks(out, grid, column, width);
    if (grid->columns == 1) {
        write_one_column(out, grid, width);
    } else {
        write_columns(out, grid, SCALE_RELATIVE, width);
        write_columns(out, grid, SCALE_SECONDS, width);
    }
    g_string_append_c(out, '\n');
    for (size_t column = 0; column < grid->columns; column++)
        write_finding(out, grid, column, width);
    for (size_t row = 0; row < grid->rows; row++)
        write_failures(out, grid, row, width);
    g_string_append_c(out, '\n');
}

char *distribution_study_to_text(const DistributionStudyPlan *plan, const GPtrArray *results,
                                 bool per_benchmark, size_t width)
{
    GString *out = g_string_new(NULL);
    Grid grid = {.rows = plan->methods->len, .columns = plan->holdout.run_count_count};
    for (size_t first = 0; first < results->len; first += grid.rows * grid.columns) {
        grid.results = (const DistributionResult *const *)results->pdata + first;
        write_grid(out, &grid, per_benchmark, width);
    }
    text_paragraph_write(
        out, "",
        _("KS is the largest gap between the predicted and the measured distribution, from 0 to 1, "
          "averaged over the benchmarks. It compares shapes, each divided by its mean; in seconds, "
          "their place counts too. --per-benchmark and --json give it for each benchmark."),
        width);
    return g_string_free(out, FALSE);
}

static void describe_result(json_object *object, const DistributionResult *result)
{
    const Dataset *dataset = result->dataset;
    json_set_text(object, "model", result->method->learner);
    json_set_text(object, "representation", result->method->representation);
    json_set_text(object, "method", result->method->name);
    json_object_object_add(object, "baseline",
                           json_object_new_boolean(result->method->kind == METHOD_BASELINE));
    json_set_text(object, "split", "benchmark");
    json_set_count(object, "folds", result->folds);
    json_set_text(object, "system", dataset->to ? dataset->to : dataset->from);
    json_set_text(object, "from_system", dataset->from);
    if (result->runs == ALL_RUNS)
        json_set_text(object, "from_runs", NULL);
    else
        json_set_count(object, "from_runs", result->runs);
    json_set_text(object, "draw", result->runs == ALL_RUNS ? NULL : draw_names[result->draw]);
    json_set_number(object, "ks", result->ks);
    json_set_number(object, "ks_seconds", result->ks_seconds);
    json_set_count(object, "predictions", result->trials);
    json_set_count(object, "not_converged", result->approximate_trials);
    json_object *held = json_set_object(object, "ranges_held");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        json_set_number(held, percentile_names[i], result->ranges_held[i]);

    json_object *benchmarks = json_set_array(object, "benchmarks");
    for (size_t i = 0; i < dataset->count; i++) {
        json_object *benchmark = json_append_object(benchmarks);
        json_set_text(benchmark, "benchmark", result->benchmarks[i].name);
        json_set_number(benchmark, "ks", result->benchmarks[i].ks);
        json_set_number(benchmark, "ks_seconds", result->benchmarks[i].ks_seconds);
    }
}

json_object *distribution_study_to_json(const GPtrArray *results)
{
    json_object *root = json_object_new_object();
    json_object *array = json_set_array(root, "results");
    for (size_t i = 0; i < results->len; i++)
        describe_result(json_append_object(array), results->pdata[i]);
    return root;
}
