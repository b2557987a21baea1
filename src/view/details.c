#include "view/details.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "render/text_table.h"
#include "stats/density.h"
#include "stats/histogram.h"
#include "view/result_words.h"

#include <math.h>

enum { PLOT_ROWS = 3, PLOT_COLUMNS = 60, EIGHTHS = 8, OUTPUT_LINES = 8 };

static void write_bars(const Histogram *histogram, size_t bar_width, GString *out)
{
    static const char *const blocks[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    for (int row = PLOT_ROWS - 1; row >= 0; row--) {
        g_autoptr(GString) line = g_string_new("  ");
        for (size_t column = 0; column < histogram->count * bar_width; column++) {
            const size_t runs = histogram->bins[column / bar_width];
            const double share = (double)runs / (double)histogram->tallest;
            const int height = (int)ceil(share * PLOT_ROWS * EIGHTHS) - row * EIGHTHS;
            g_string_append(line, blocks[CLAMP(height, 0, EIGHTHS)]);
        }
        g_string_append_printf(out, "%s\n", g_strchomp(line->str));
    }
}

static void write_plot(const SortedSample *sample, const char *unit, GString *out, size_t width)
{
    const size_t room = CLAMP(width, 30, PLOT_COLUMNS + 20) - 20;
    const PlotRange range = density_plot_range(sample);
    const size_t bar_width = room / histogram_bin_count(sample, range.low, range.high, room);
    g_autoptr(Histogram) histogram = histogram_new(sample, range.low, range.high, room / bar_width);
    write_bars(histogram, bar_width, out);

    const UnitScale scale = units_scale(fmax(fabs(range.low), fabs(range.high)), unit);
    const int decimals = (int)CLAMP(1 - floor(log10((range.high - range.low) / scale.divisor)), 0, 9);
    g_autofree char *low = g_strdup_printf("%.*f", decimals, range.low / scale.divisor);
    g_autofree char *high =
        g_strchomp(g_strdup_printf("%.*f %s", decimals, range.high / scale.divisor, scale.label));
    g_autofree char *safe_high = text_safe(high);
    g_string_append_printf(out, "  %s ", low);
    for (size_t column = strlen(low) + text_width(safe_high) + 2; column < histogram->count * bar_width;
         column++)
        g_string_append(out, "─");
    g_string_append_printf(out, " %s", safe_high);
    const size_t outside = histogram->below + histogram->above;
    if (outside) {
        g_string_append(out, "  ");
        g_string_append_printf(out, ngettext("(%zu outside)", "(%zu outside)", outside), outside);
    }
    g_string_append_c(out, '\n');
}

static void add_value(TextTable *table, const char *label, const char *value)
{
    text_table_add(table, "%s", label);
    text_table_add(table, "%s", value);
}

static UnitText median_of(const RunTable *runs, const char *metric)
{
    const MetricColumn *series = run_table_metric(runs, metric);
    g_autoptr(SortedSample) sample = sample_sort(series ? series->values : NULL, series ? runs->count : 0);
    return units_format(summary_quantile(sample, 0.5), series ? series->unit : "");
}

static void write_figures(const RunTable *runs, const Summary *summary, const char *unit, GString *out,
                          size_t width)
{
    const TextColumn plain = {"", COLUMN_TEXT};
    g_autoptr(TextTable) table =
        text_table_new((const TextColumn[]){plain, plain, plain, plain, plain, plain, {NULL, COLUMN_TEXT}});
    add_value(table, _("median"), units_format(summary->median, unit).text);
    add_value(table, _("99% interval"),
              units_format_range(summary->interval.low, summary->interval.high, unit).text);
    add_value(table, measure_names[MEASURE_RCIW_MJ],
              units_format_percent(summary->measures_percent[MEASURE_RCIW_MJ]).text);
    add_value(table, _("mean"), units_format(summary->mean, unit).text);
    add_value(table, _("min to max"), units_format_range(summary->min, summary->max, unit).text);
    add_value(table, measure_names[MEASURE_RCIW_BOOT],
              units_format_percent(summary->measures_percent[MEASURE_RCIW_BOOT]).text);
    add_value(table, "p95", units_format(summary->p95, unit).text);
    add_value(table, "p99", units_format(summary->p99, unit).text);
    add_value(table, measure_names[MEASURE_RMAD],
              units_format_percent(summary->measures_percent[MEASURE_RMAD]).text);
    if (run_table_metric(runs, METRIC_USER_TIME)) {
        add_value(table, _("user"), median_of(runs, METRIC_USER_TIME).text);
        add_value(table, _("system"), median_of(runs, METRIC_SYSTEM_TIME).text);
        add_value(table, _("memory"), median_of(runs, METRIC_MAX_RSS).text);
    }
    text_table_write(table, out, width);
}

static void write_modes(const Modes *modes, const char *unit, GString *out, size_t width)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < modes->count; i++)
        g_string_append_printf(list, "%s%s (%.0f%%)", i ? ", " : "",
                               units_format(modes->items[i].location, unit).text,
                               100 * modes->items[i].share);
    g_autofree char *text = g_strdup_printf(_("Modes: %s"), list->str);
    text_paragraph_write(out, "  ", text, width);
}

static void write_clues(const RunTable *runs, const Summary *time, GString *out, size_t width)
{
    const Explanation explanation = explain_slow_runs(runs, time);
    g_autofree char *text = explanation_text(&explanation);
    if (text)
        text_paragraph_write(out, "  · ", text, width);
}

void details_write_failure(const RunTable *runs, GString *out, size_t width)
{
    if (!runs->last_failure || runs->last_failure->outcome == RUN_NOT_STARTED)
        return;
    const char *printed = runs->last_failure->output;
    if (runs->last_failure->outcome == RUN_REPORTED && strchr(printed, '\n'))
        printed = strchr(printed, '\n') + 1;
    g_autofree char *output = g_strchomp(g_strdup(printed));
    g_auto(GStrv) lines = text_wrap(output, MAX(width, 40) - 6);
    const size_t count = g_strv_length(lines);
    for (size_t i = count > OUTPUT_LINES ? count - OUTPUT_LINES : 0; i < count; i++)
        g_string_append_printf(out, "    │ %s\n", lines[i]);
}

static void write_heading(const Result *result, GString *out, size_t width)
{
    const Series *benchmark = result->series;
    g_autoptr(GString) title = g_string_new(benchmark->name);
    if (result->among_systems)
        g_string_printf(title, _("%s on %s"), benchmark->name, benchmark->system);
    const char *detail = benchmark->command || result->among_systems ? benchmark->command : benchmark->system;
    if (detail && !g_str_equal(detail, benchmark->name))
        g_string_append_printf(title, " (%s)", detail);
    g_autofree char *heading = text_shorten(title->str, width);
    g_string_append_printf(out, "%s\n", heading);
}

void details_write_metrics(const Result *result, bool with_heading, GString *out, size_t width)
{
    const RunTable *runs = result->runs;
    if (runs->metric_count < 2)
        return;
    if (with_heading)
        write_heading(result, out, width);
    g_autoptr(TextTable) table = text_table_new((const TextColumn[]){{_("METRIC"), COLUMN_NAME},
                                                                     {_("RUNS"), COLUMN_NUMBER},
                                                                     {_("MEDIAN"), COLUMN_NUMBER},
                                                                     {_("COUNTED"), COLUMN_NUMBER},
                                                                     {NULL, COLUMN_TEXT}});
    for (const MetricColumn *series = runs->metrics + 1; series < runs->metrics + runs->metric_count;
         series++) {
        g_autoptr(SortedSample) sample = sample_sort(series->values, runs->count);
        text_table_add(table, "%s", series->name);
        text_table_add(table, "%zu", sample->count);
        text_table_add(table, "%s", units_format(summary_quantile(sample, 0.5), series->unit).text);
        text_table_add(table, "%s", units_format_percent(100 * series->coverage).text);
    }
    text_table_write(table, out, width);
    g_string_append_c(out, '\n');
}

void details_write(const Result *result, const Summary *summary, const MetricColumn *series, GString *out,
                   size_t width)
{
    const char *unit = series->unit;
    write_heading(result, out, width);
    if (summary->n >= SUMMARY_MIN_RUNS && summary->min < summary->max)
        write_plot(summary->sample, unit, out, width);
    if (summary->n > 0)
        write_figures(result->runs, summary, unit, out, width);
    if (summary->modes.count > 1)
        write_modes(&summary->modes, unit, out, width);

    const Verdict verdict = result->verdict;
    g_autofree char *lead = g_strdup_printf("  %s ", verdict_symbol(verdict));
    g_autofree char *advice = verdict == VERDICT_UNSTABLE ? result_advice(result) : NULL;
    g_autofree char *reason = result_reason(result);
    text_paragraph_write(out, lead, reason, width);
    if (advice)
        text_paragraph_write(out, "    ", advice, width);
    if (series == result->runs->metrics)
        write_clues(result->runs, summary, out, width);
    g_string_append_c(out, '\n');
}
