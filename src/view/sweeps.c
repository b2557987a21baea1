#include "view/sweeps.h"

#include "base/abbreviate.h"
#include "base/error.h"
#include "base/text.h"
#include "view/result_words.h"

#include <math.h>

enum { MOST_LISTED = 5, LABEL_COLUMNS = 60 };

char *sweep_title(const Sweeps *sweeps, const Sweep *sweep)
{
    g_autoptr(Abbreviator) names = abbreviator_new();
    for (guint i = 0; i < sweeps->all->len; i++)
        if (((const Sweep *)sweeps->all->pdata[i])->name)
            abbreviator_add(names, ((const Sweep *)sweeps->all->pdata[i])->name);
    g_autofree char *name = sweep->name ? abbreviator_plain(names, sweep->name) : NULL;
    GString *title = g_string_new(name);
    if (sweep->group)
        g_string_append_printf(title, "%s%s", title->len ? ", " : "", sweep->group);
    if (sweeps->several_systems)
        g_string_append_printf(title, title->len ? _(" on %s") : "%s", sweep->system);
    return g_string_free(title, FALSE);
}

/* The labels of the ranked settings with that standing, or else with that place on the front. */
static char *list_settings(const Sweep *sweep, Standing standing, FrontPlace front, size_t *count)
{
    g_autoptr(GString) list = g_string_new(NULL);
    *count = 0;
    for (guint i = 0; i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        if ((standing ? setting->standing != standing : setting->front != front) || ++*count > MOST_LISTED)
            continue;
        g_autofree char *label = text_shorten(setting->label, LABEL_COLUMNS);
        g_string_append_printf(list, "%s%s", list->len ? "; " : "", label);
    }
    const size_t others = *count - MIN(*count, MOST_LISTED);
    return others
               ? g_strdup_printf(ngettext("%s and %zu other", "%s and %zu others", others), list->str, others)
               : g_strdup(list->str);
}

/* From the smallest size to the largest; without a direction, from the lowest median to the highest. */
static char *describe_growth(const Sweeps *sweeps, const Sweep *sweep)
{
    const SweepSetting *first = sweep->ranking->pdata[0];
    const bool by_size = first->median.better != BETTER_UNKNOWN;
    const SweepSetting *last = by_size ? first : sweep->ranking->pdata[sweep->ranking->len - 1];
    for (guint i = 0; by_size && i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        if (!g_str_equal(setting->line, first->line))
            continue;
        if (parameter_number(setting->value) < parameter_number(first->value))
            first = setting;
        if (parameter_number(setting->value) > parameter_number(last->value))
            last = setting;
    }
    return g_strdup_printf(_("The %s goes from %s at %s to %s at %s."), sweeps->metric,
                           units_format(first->median.median, first->median.unit).text, first->label,
                           units_format(last->median.median, last->median.unit).text, last->label);
}

static char *describe_best(const Sweeps *sweeps, const Sweep *sweep)
{
    if (sweep->has_no_best)
        return describe_growth(sweeps, sweep);
    const SweepSetting *best = sweep->ranking->pdata[0], *next = sweep->ranking->pdata[1];
    const UnitText value = units_format(best->median.median, best->median.unit);
    size_t tied;
    g_autofree char *ties = list_settings(sweep, STANDING_TIED, FRONT_NONE, &tied);
    if (tied + 1 == sweep->ranking->len)
        return g_strdup_printf(_("No setting can be told from the others in %s; %s has the best median, %s."),
                               sweeps->metric, best->label, value.text);
    if (tied > 0)
        return g_strdup_printf(_("Best %s: %s, at %s. Cannot be told from it: %s."), sweeps->metric,
                               best->label, value.text, ties);
    return g_strdup_printf(_("Best %s: %s, at %s. Every other is worse; next is %s, at %s."), sweeps->metric,
                           best->label, value.text, next->label,
                           value_text(next->median.median, next->median.unit, next->median.at_least).text);
}

static void write_speedup(const Sweep *sweep, Document *document)
{
    const SweepSetting *most = NULL, *base = NULL;
    for (guint i = 0; i < sweep->ranking->len; i++)
        if (sweep_setting(sweep->ranking, i)->speedup > (most ? most->speedup : 0))
            most = sweep->ranking->pdata[i];
    for (guint i = 0; most && i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        if (!isnan(setting->speedup) && g_str_equal(setting->line, most->line) &&
            (!base || parameter_number(setting->value) < parameter_number(base->value)))
            base = setting;
    }
    if (!base || isnan(most->speedup_interval.low))
        return;
    const double ideal = parameter_number(most->value) / parameter_number(base->value);
    document_print(document, STYLE_PLAIN,
                   _("The greatest speed-up is %.2f× (%.2f to %.2f), at %s over %s=%s: %.0f%% of the ideal."),
                   most->speedup, most->speedup_interval.low, most->speedup_interval.high, most->label,
                   sweep->axis, base->value, 100 * most->speedup / ideal);
}

static void write_front(const Sweeps *sweeps, const Sweep *sweep, Document *document)
{
    size_t count;
    g_autofree char *front = list_settings(sweep, STANDING_NONE, FRONT_ON, &count);
    if (count > 0)
        document_print(document, STYLE_PLAIN, _("Not beaten in both %s and %s: %s."), sweeps->metric,
                       sweeps->second_metric, front);
    if (sweep->front_lacks_direction)
        document_print(document, STYLE_WARNING,
                       _("There is no front without knowing which way is better, in both %s and %s."),
                       sweeps->metric, sweeps->second_metric);
}

static void write_answer(const Sweeps *sweeps, const Sweep *sweep, const char *title, Document *document)
{
    g_autofree char *best = sweep->ranking->len ? describe_best(sweeps, sweep)
                                                : g_strdup(_("Too few settings have results to rank."));
    document_print(document, STYLE_STRONG, "%s%s%s", title, *title ? ": " : "", best);
    write_speedup(sweep, document);
    write_front(sweeps, sweep, document);
}

void sweep_write_answer(const Sweeps *sweeps, const Sweep *sweep, Document *document)
{
    write_answer(sweeps, sweep, "", document);
}

void sweeps_write_answers(const Sweeps *sweeps, size_t most, Document *document)
{
    size_t count = 0;
    for (guint i = 0; i < sweeps->all->len; i++) {
        const Sweep *sweep = sweeps->all->pdata[i];
        if (sweep->ranking->len == 0 || (sweep->has_no_best && sweeps->all->len > 1) || ++count > most)
            continue;
        g_autofree char *title = sweeps->all->len > 1 ? sweep_title(sweeps, sweep) : g_strdup("");
        write_answer(sweeps, sweep, title, document);
    }
    if (count > most)
        document_print(document, STYLE_FAINT,
                       ngettext("%zu more sweep is in \"varscope report --details\".",
                                "%zu more sweeps are in \"varscope report --details\".", count - most),
                       count - most);
}

static void add_ratio(Table *table, double ratio, Interval interval)
{
    g_autofree char *text = isfinite(ratio) ? g_strdup_printf("%.2f×", ratio) : g_strdup("–");
    g_autofree char *range = isfinite(interval.low + interval.high)
                                 ? g_strdup_printf("%.2f – %.2f", interval.low, interval.high)
                                 : NULL;
    table_add(table, (TableCell){CELL_NUMBER, STYLE_PLAIN, text, .value = ratio});
    table_add(table, (TableCell){CELL_RANGE, STYLE_FAINT, range, .value = interval.low, .low = interval.low,
                                 .high = interval.high});
}

void sweep_add_median(Table *table, const Median *median)
{
    table_add(table, (TableCell){CELL_NUMBER, STYLE_PLAIN,
                                 value_text(median->median, median->unit, median->at_least).text,
                                 .unit = median->unit, .value = median->median});
}

Table *sweep_table(const Sweeps *sweeps, const Sweep *sweep)
{
    static const char *const standings[] = {
        [STANDING_BEST] = N_("best"), [STANDING_TIED] = N_("may be best"), [STANDING_WORSE] = N_("worse")};
    static const char *const places[] = {
        [FRONT_ON] = N_("on it"), [FRONT_NEAR] = N_("may be on it"), [FRONT_BEHIND] = N_("behind")};
    Table *table = table_new();
    table_column(table, (TableColumn){_("Setting"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){sweeps->metric, COLUMN_NUMBER, .keeps_case = true});
    if (!sweep->has_no_best) {
        table_column(table, (TableColumn){_("÷ best"), .kind = COLUMN_NUMBER});
        table_column(table, (TableColumn){_("Interval"), COLUMN_NUMBER, .optional = 1});
        table_column(table, (TableColumn){_("Standing"), .kind = COLUMN_TEXT});
    }
    if (sweep->counts_threads) {
        table_column(table, (TableColumn){_("Speed-up"), .kind = COLUMN_NUMBER});
        /* xgettext:no-c-format */
        table_column(table, (TableColumn){_("99% CI"), COLUMN_NUMBER, .optional = 2});
    }
    if (sweeps->second_metric) {
        table_column(table, (TableColumn){sweeps->second_metric, COLUMN_NUMBER, .keeps_case = true});
        table_column(table, (TableColumn){_("Front"), .kind = COLUMN_TEXT});
    }
    for (guint i = 0; i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        table_text(table, STYLE_PLAIN, "%s", setting->label);
        sweep_add_median(table, &setting->median);
        if (!sweep->has_no_best) {
            add_ratio(table, setting->ratio, setting->ratio_interval);
            table_text(table, setting->standing == STANDING_WORSE ? STYLE_FAINT : STYLE_GOOD, "%s",
                       _(standings[setting->standing]));
        }
        if (sweep->counts_threads)
            add_ratio(table, setting->speedup, setting->speedup_interval);
        if (setting->front != FRONT_NONE) {
            sweep_add_median(table, &setting->second);
            table_text(table, setting->front == FRONT_BEHIND ? STYLE_FAINT : STYLE_GOOD, "%s",
                       _(places[setting->front]));
        }
        table_end_row(table);
    }
    return table;
}

void sweeps_write_sections(const Sweeps *sweeps, size_t most, Document *document)
{
    for (guint i = 0; i < MIN(sweeps->all->len, most); i++) {
        const Sweep *sweep = sweeps->all->pdata[i];
        if (sweep->ranking->len == 0)
            continue;
        g_autofree char *title = sweep_title(sweeps, sweep);
        Document *section = document_section(document, *title ? title : _("Settings"), NULL);
        document_table(section, sweep_table(sweeps, sweep));
        for (SweepPlot plot = 0; plot < SWEEP_PLOT_COUNT; plot++) {
            document_figure(section, sweep_figure(sweeps, sweep, plot));
            document_gap(section); /* their labels need the whole width */
        }
    }
}
