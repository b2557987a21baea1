#include "view/distribution_study.h"

#include "base/error.h"
#include "base/json.h"
#include "render/text_table.h"
#include "study/distribution_advice.h"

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

static void write_heading(GString *out, const DistributionGrid *grid, size_t width)
{
    const DistributionResult *first = distribution_cell(grid, 0, 0);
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

static void write_benchmarks(GString *out, const DistributionGrid *grid, size_t column, size_t width)
{
    g_autofree char *runs = runs_label(distribution_cell(grid, 0, column)->runs);
    g_auto(GStrv) titles = g_new0(char *, grid->rows + 1);
    for (size_t row = 0; row < grid->rows; row++)
        titles[row] = g_strdup_printf("%zu", row + 1);
    g_autoptr(TextTable) table = table_of(runs, titles);
    for (size_t i = 0; i < distribution_cell(grid, 0, column)->dataset->count; i++) {
        text_table_add(table, "%s", distribution_cell(grid, 0, column)->benchmarks[i].name);
        for (size_t row = 0; row < grid->rows; row++)
            text_table_add(table, "%.2f", distribution_cell(grid, row, column)->benchmarks[i].ks);
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

static void add_method(TextTable *table, const DistributionGrid *grid, size_t row)
{
    const Method *method = distribution_cell(grid, row, 0)->method;
    text_table_add(table, method->kind == METHOD_BASELINE ? _("%2zu %s (baseline)") : "%2zu %s", row + 1,
                   method->name);
}

/* For a single number of runs there is room for both scales, and to say what the methods are. */
static void write_one_column(GString *out, const DistributionGrid *grid, size_t width)
{
    g_autofree char *runs = runs_label(distribution_cell(grid, 0, 0)->runs);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{runs, COLUMN_TEXT},
                                                                     {"KS", COLUMN_NUMBER},
                                                                     {_("in seconds"), COLUMN_NUMBER},
                                                                     {"", COLUMN_NAME},
                                                                     {NULL, COLUMN_TEXT}});
    for (size_t row = 0; row < grid->rows; row++) {
        const DistributionResult *result = distribution_cell(grid, row, 0);
        add_method(table, grid, row);
        text_table_add(table, "%.3f", result->ks);
        text_table_add(table, "%.3f", result->ks_seconds);
        text_table_add(table, "%s", _(result->method->summary));
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

static void write_columns(GString *out, const DistributionGrid *grid, Scale scale, size_t width)
{
    g_auto(GStrv) titles = g_new0(char *, grid->columns + 1);
    for (size_t column = 0; column < grid->columns; column++)
        titles[column] = runs_label(distribution_cell(grid, 0, column)->runs);
    g_autoptr(TextTable) table = table_of(scale == SCALE_RELATIVE ? "KS" : _("KS in seconds"), titles);
    for (size_t row = 0; row < grid->rows; row++) {
        add_method(table, grid, row);
        for (size_t column = 0; column < grid->columns; column++) {
            const DistributionResult *result = distribution_cell(grid, row, column);
            text_table_add(table, "%.3f", scale == SCALE_RELATIVE ? result->ks : result->ks_seconds);
        }
    }
    g_string_append_c(out, '\n');
    text_table_write(table, out, width);
}

static void write_advice(GString *out, const DistributionGrid *grid, size_t column, size_t width)
{
    g_autoptr(DistributionAdvice) advice = distribution_advise(grid, column);
    g_autofree char *runs = runs_label(distribution_cell(grid, 0, column)->runs);
    g_autofree char *lead = g_strdup_printf("  %s: ", runs);
    text_paragraph_write(out, lead, advice->text, width);
}

static GPtrArray *cautions_of(const DistributionGrid *grid)
{
    size_t most_runs = 0;
    for (size_t column = 0; column < grid->columns; column++)
        most_runs = MAX(most_runs, distribution_cell(grid, 0, column)->runs);
    return distribution_cautions(distribution_cell(grid, 0, 0)->dataset, most_runs);
}

static void write_failures(GString *out, const DistributionGrid *grid, size_t row, size_t width)
{
    size_t failed = 0, trials = 0;
    for (size_t column = 0; column < grid->columns; column++) {
        failed += distribution_cell(grid, row, column)->approximate_trials;
        trials += distribution_cell(grid, row, column)->trials;
    }
    if (failed == 0)
        return;
    g_autofree char *note = g_strdup_printf(
        _("The solver of %s did not converge in %zu of %zu predictions; a simpler shape stood in."),
        distribution_cell(grid, row, 0)->method->name, failed, trials);
    text_paragraph_write(out, "  ", note, width);
}

static void write_grid(GString *out, const DistributionGrid *grid, bool per_benchmark, size_t width)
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
        write_advice(out, grid, column, width);
    for (size_t row = 0; row < grid->rows; row++)
        write_failures(out, grid, row, width);
    g_autoptr(GPtrArray) cautions = cautions_of(grid);
    for (size_t i = 0; i < cautions->len; i++)
        text_paragraph_write(out, "  ", cautions->pdata[i], width);
    g_string_append_c(out, '\n');
}

char *distribution_study_to_text(const GPtrArray *grids, bool per_benchmark, size_t width)
{
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < grids->len; i++)
        write_grid(out, grids->pdata[i], per_benchmark, width);
    text_paragraph_write(
        out, "",
        _("KS is the largest gap between the predicted and the measured distribution, from 0 to 1, "
          "averaged over the benchmarks. It compares shapes, each divided by its mean; in seconds, "
          "their place counts too. --per-benchmark and --json give it for each benchmark."),
        width);
    return g_string_free(out, FALSE);
}

static void describe_setting(json_object *object, const DistributionResult *result)
{
    const Dataset *dataset = result->dataset;
    json_set_text(object, "system", dataset->to ? dataset->to : dataset->from);
    json_set_text(object, "from_system", dataset->from);
    if (result->runs == ALL_RUNS)
        json_set_text(object, "from_runs", NULL);
    else
        json_set_count(object, "from_runs", result->runs);
    json_set_text(object, "draw", result->runs == ALL_RUNS ? NULL : draw_names[result->draw]);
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
    describe_setting(object, result);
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

static const char *name_of(const DistributionResult *result)
{
    return result ? result->method->name : NULL;
}

static void describe_advice(json_object *object, const DistributionGrid *grid, size_t column)
{
    g_autoptr(DistributionAdvice) advice = distribution_advise(grid, column);
    describe_setting(object, distribution_cell(grid, 0, column));
    json_set_text(object, "verdict", advice_names[advice->kind]);
    json_set_text(object, "leader", name_of(advice->leader));
    json_set_text(object, "runner_up", name_of(advice->runner_up));
    json_set_text(object, "baseline", name_of(advice->baseline));
    json_set_number(object, "runner_up_p", advice->runner_up_p);
    json_set_number(object, "baseline_p", advice->baseline_p);
    json_set_text(object, "text", advice->text);
    json_object *list = json_set_array(object, "cautions");
    g_autoptr(GPtrArray) cautions = cautions_of(grid);
    for (size_t i = 0; i < cautions->len; i++)
        json_object_array_add(list, json_object_new_string(cautions->pdata[i]));
}

json_object *distribution_study_to_json(const GPtrArray *grids)
{
    json_object *root = json_object_new_object();
    json_object *results = json_set_array(root, "results"), *advice = json_set_array(root, "recommendations");
    for (size_t i = 0; i < grids->len; i++) {
        const DistributionGrid *grid = grids->pdata[i];
        for (size_t place = 0; place < grid->rows * grid->columns; place++)
            describe_result(json_append_object(results), grid->cells[place]);
        for (size_t column = 0; column < grid->columns; column++)
            describe_advice(json_append_object(advice), grid, column);
    }
    return root;
}
