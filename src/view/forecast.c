#include "view/forecast.h"

#include "base/error.h"
#include "base/json.h"
#include "base/units.h"
#include "render/sparkline.h"
#include "render/text_table.h"

enum { SHAPE_WIDTH = 12, SHAPE_COLUMN = 6 };

static const ForecastEntry *entry_at(const Forecast *forecast, size_t index)
{
    return forecast->entries->pdata[index];
}

static void write_heading(GString *out, const ForecastEntry *entry, size_t width)
{
    const Model *model = entry->prediction->model;
    const char *system = entry->benchmark->system;
    g_autofree char *heading =
        model->to ? g_strdup_printf(_("%s: predicted for %s from runs on %s (model %s, method %s)"),
                                    entry->campaign, model->to, system, model->name, model->method->name)
                  : g_strdup_printf(_("%s: predicted for %s (model %s, method %s)"), entry->campaign, system,
                                    model->name, model->method->name);
    text_paragraph_write(out, "", heading, width);
}

/* Warnings are marked by letters, which the notes explain. */
static char warning_mark(Warning warning)
{
    return (char)('a' + warning);
}

static void add_values(TextTable *table, const ForecastEntry *entry)
{
    const Prediction *prediction = entry->prediction;
    text_table_add(table, "%s", entry->benchmark->name);
    text_table_add(table, "%zu", prediction->from_runs);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        text_table_add(table, "%s", units_format(prediction->percentiles_s[i], UNIT_SECONDS).text);
    g_autoptr(GString) marks = g_string_new(NULL);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning])
            g_string_append_c(marks, warning_mark(warning));
    text_table_add(table, "%.2f %s", prediction->expected_ks, marks->str);
    g_autoptr(SortedSample) quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    g_autofree char *shape = sparkline_new(quantiles, SHAPE_WIDTH);
    text_table_add(table, "%s", shape);
}

static void add_ranges(TextTable *table, const ForecastEntry *entry)
{
    const Prediction *prediction = entry->prediction;
    text_table_add(table, _("  like %s"), prediction->similar_count ? prediction->similar[0].name : "–");
    text_table_add(table, "%s", "");
    for (const Range *range = prediction->ranges; range < prediction->ranges + PERCENTILE_COUNT; range++)
        text_table_add(table, "%s", units_format_range(range->low_s, range->high_s, UNIT_SECONDS).text);
    if (isnan(entry->ks))
        text_table_add(table, "%s", "");
    else
        text_table_add(table, "(%.2f)", entry->ks);
    text_table_add(table, "%s", "");
}

/* Writes the entries from `first` that share its campaign and system, and returns the next. */
static size_t write_group(GString *out, const Forecast *forecast, size_t first, size_t width)
{
    const TextColumn columns[] = {
        {_("BENCHMARK"), COLUMN_NAME},
        {_("RUNS"), COLUMN_NUMBER},
        {"P50", COLUMN_NUMBER},
        {"P95", COLUMN_NUMBER},
        {"P99", COLUMN_NUMBER},
        {"KS", COLUMN_TEXT},
        [SHAPE_COLUMN] = {_("SHAPE"), COLUMN_TEXT},
        {NULL, COLUMN_TEXT},
    };
    g_autoptr(TextTable) table = text_table_new(columns);
    text_table_make_optional(table, SHAPE_COLUMN, 1);
    const Series *leader = entry_at(forecast, first)->benchmark;
    size_t next = first;
    for (; next < forecast->entries->len; next++) {
        const ForecastEntry *entry = entry_at(forecast, next);
        if (entry->benchmark->campaign != leader->campaign ||
            !g_str_equal(entry->benchmark->system, leader->system))
            break;
        add_values(table, entry);
        add_ranges(table, entry);
    }
    write_heading(out, entry_at(forecast, first), width);
    text_table_write(table, out, width);
    g_string_append_c(out, '\n');
    return next;
}

static void write_notes(GString *out, const Forecast *forecast, size_t width)
{
    bool scored = false, warned[WARNING_COUNT] = {false};
    for (size_t i = 0; i < forecast->entries->len; i++) {
        scored |= !isnan(entry_at(forecast, i)->ks);
        for (Warning warning = 0; warning < WARNING_COUNT; warning++)
            warned[warning] |= entry_at(forecast, i)->prediction->warnings[warning];
    }
    text_paragraph_write(
        out, "",
        _("These are predictions, not measurements. Below each percentile is its 90% range, and "
          "below each name the most similar benchmark that the model knows. KS is the error to "
          "expect in the shape, from 0 (none) to 1, as found on held-out benchmarks."),
        width);
    if (scored)
        text_paragraph_write(out, "", _("In brackets is the KS against all the measured runs."), width);
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (warned[warning])
            text_paragraph_write(out, (const char[]){' ', ' ', warning_mark(warning), ' ', ' ', '\0'},
                                 warning_text(warning), width);
}

char *forecast_to_text(const Forecast *forecast, size_t width)
{
    GString *out = g_string_new(NULL);
    for (size_t next = 0; next < forecast->entries->len;)
        next = write_group(out, forecast, next, width);
    write_notes(out, forecast, width);
    return g_string_free(out, FALSE);
}

static void set_quantiles(json_object *object, const char *key, const double *quantiles)
{
    json_object *array = json_set_array(object, key);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        json_object_array_add(array, json_new_number(quantiles[i]));
}

static void set_percentiles(json_object *object, const Prediction *prediction)
{
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        json_object *percentile = json_set_object(object, percentile_names[i]);
        json_set_number(percentile, "value", prediction->percentiles_s[i]);
        json_set_number(percentile, "low", prediction->ranges[i].low_s);
        json_set_number(percentile, "high", prediction->ranges[i].high_s);
    }
}

static void set_context(json_object *object, const Prediction *prediction)
{
    json_object *similars = json_set_array(object, "similar");
    for (size_t i = 0; i < prediction->similar_count; i++) {
        json_object *similar = json_append_object(similars);
        json_set_text(similar, "benchmark", prediction->similar[i].name);
        json_set_text(similar, "system", prediction->similar[i].system);
        json_set_number(similar, "distance", prediction->similar[i].distance);
        json_set_number(similar, "median", prediction->similar[i].median_s);
        json_set_number(similar, "spread", prediction->similar[i].spread_percent);
    }
    json_object *warnings = json_set_array(object, "warnings");
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning]) {
            json_object *item = json_append_object(warnings);
            json_set_text(item, "kind", warning_name(warning));
            json_set_text(item, "text", warning_text(warning));
        }
}

static void describe_entry(json_object *object, const ForecastEntry *entry)
{
    const Prediction *prediction = entry->prediction;
    const Model *model = prediction->model;
    json_set_text(object, "campaign", entry->campaign);
    json_set_text(object, "benchmark", entry->benchmark->name);
    json_set_text(object, "system", model->to ? model->to : entry->benchmark->system);
    json_set_text(object, "from_system", entry->benchmark->system);
    json_set_text(object, "model", model->name);
    json_set_text(object, "method", model->method->name);
    json_set_count(object, "from_runs", prediction->from_runs);
    json_set_number(object, "expected_ks", prediction->expected_ks);
    json_set_number(object, "expected_ks_seconds", prediction->expected_ks_seconds);
    json_set_number(object, "ks", entry->ks);
    json_set_number(object, "ks_seconds", entry->ks_seconds);
    json_set_number(object, "mean", prediction->distribution.mean_s);
    set_percentiles(object, prediction);
    set_context(object, prediction);
    set_quantiles(object, "quantiles", prediction->distribution.quantiles_s);
    set_quantiles(object, "relative_quantiles", prediction->relative);
}

json_object *forecast_to_json(const Forecast *forecast)
{
    json_object *root = json_object_new_object();
    json_object *predictions = json_set_array(root, "predictions");
    for (size_t i = 0; i < forecast->entries->len; i++)
        describe_entry(json_append_object(predictions), entry_at(forecast, i));
    return root;
}
