#include "view/comparison_cautions.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "machine/record.h"
#include "view/comparison_words.h"
#include "view/lockstep.h"
#include "view/revisions.h"

#include <math.h>

/* The load always differs a little. */
#define LOAD_WORTH_TELLING 1.0

/* The rows that only one side has, in a sentence. */
static void warn_of_unmatched(const Comparisons *comparisons, SideName side, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if (!row->sides[SIDE_B - side])
            g_ptr_array_add(names, row->title);
    }
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    if (names->len)
        g_ptr_array_add(warnings,
                        g_strdup_printf(side == SIDE_A ? _("Only in A: %s.") : _("Only in B: %s."), list));
}

static bool has_few_processes(const ComparisonRow *row, SideName side)
{
    const RunTable *runs = row->sides[side]->runs;
    return row->comparison->method == METHOD_APART && !row->comparison->processes[side] && runs->count > 1 &&
           runs->processes[0] > 0 && runs->processes[0] == runs->processes[1];
}

/* Takes `warning`, which may be NULL. A baseline is in many rows, and is told of once. */
static void warn_once(GPtrArray *warnings, GHashTable *told, char *warning)
{
    if (warning && !g_hash_table_contains(told, warning)) {
        g_hash_table_add(told, warning);
        g_ptr_array_add(warnings, warning);
    } else {
        g_free(warning);
    }
}

static bool has_no_runs(const Result *result)
{
    return result && result->runs->count == 0 && result->runs->failed == 0 &&
           result->series->stop != STOP_FAILED;
}

/* As where a suite was stopped early, or has just begun. */
static bool waits_for_runs(const ComparisonRow *row)
{
    const Result *a = row->sides[SIDE_A], *b = row->sides[SIDE_B];
    return a && b && (has_no_runs(a) || has_no_runs(b)) && (has_no_runs(a) || comparisons_can_use(a)) &&
           (has_no_runs(b) || comparisons_can_use(b));
}

/* Several such rows share a sentence. Returns whether they did. */
static bool warn_of_waiting(const Comparisons *comparisons, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if (waits_for_runs(row))
            g_ptr_array_add(names, g_strdup(row->sides[SIDE_B]->series->base_name));
    }
    if (names->len <= COMPARISONS_NAMES_LISTED)
        return false;
    g_autofree char *list = text_list(names, 1);
    g_ptr_array_add(warnings, g_strdup_printf(_("Not compared, for lack of runs: %s."), list));
    return true;
}

static GPtrArray *gather_warnings(const Comparisons *comparisons, bool with_failures)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    const bool told_of_waiting = warn_of_waiting(comparisons, warnings);
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if ((!with_failures && gate_judge_row(row) == GATE_FAILED) ||
            (told_of_waiting && waits_for_runs(row)))
            continue;
        const bool baseline_failed = with_failures && comparisons->revisions && row->sides[SIDE_A] &&
                                     !comparisons_can_use(row->sides[SIDE_A]);
        if (baseline_failed ||
            (row->sides[SIDE_B] && (row->sides[SIDE_A] || !comparisons_can_use(row->sides[SIDE_B]))))
            warn_once(warnings, told, comparison_describe_left_out(comparisons, row));
    }
    bool few_processes = false;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        warn_once(warnings, told, lockstep_describe_fallback(comparisons, comparisons_row(comparisons, i)));
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            if (with_failures)
                warn_once(warnings, told,
                          comparison_describe_failures(comparisons, comparisons_row(comparisons, i), side));
            few_processes |= has_few_processes(comparisons_row(comparisons, i), side);
        }
    }
    const Selection *sources[] = {comparisons->within, comparisons->selections[SIDE_A],
                                  comparisons->selections[SIDE_B]};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        for (guint j = 0; sources[i] && j < sources[i]->notices->len; j++)
            warn_once(warnings, told, g_strdup(sources[i]->notices->pdata[j]));
    if (comparisons->revisions)
        revisions_add_remarks(comparisons, warnings);
    for (SideName side = 0; side < SIDE_COUNT && !comparisons->revisions; side++)
        warn_of_unmatched(comparisons, side, warnings);
    if (comparisons->apart)
        g_ptr_array_add(warnings,
                        g_strdup(_("A and B were not measured together. The intervals allow for the drift "
                                   "within each side, but not for a change of the machine between them.")));
    if (few_processes)
        g_ptr_array_add(warnings,
                        g_strdup(_("Some values come from only one or two processes, so the intervals "
                                   "leave out how processes differ. Use three or more.")));
    return warnings;
}

GPtrArray *comparisons_warnings(const Comparisons *comparisons)
{
    return gather_warnings(comparisons, true);
}

static void difference_free(void *data)
{
    Difference *difference = data;
    g_free(difference->what);
    g_free(difference->values[SIDE_A]);
    g_free(difference->values[SIDE_B]);
    g_free(difference);
}

static void add_if_different(GPtrArray *differences, const char *what, const char *a, const char *b)
{
    if (!a || !b || g_str_equal(a, b))
        return;
    Difference *difference = g_new(Difference, 1);
    *difference = (Difference){g_strdup(what), {g_strdup(a), g_strdup(b)}};
    g_ptr_array_add(differences, difference);
}

GPtrArray *machine_differences(const char *a, const char *b)
{
    GPtrArray *differences = g_ptr_array_new_with_free_func(difference_free);
    g_autoptr(GPtrArray) rows_a = machine_record_rows(a);
    g_autoptr(GPtrArray) rows_b = machine_record_rows(b);
    for (guint i = 0; i < rows_a->len; i++) {
        for (guint j = 0; j < rows_b->len; j++) {
            const MachineRow *one = rows_a->pdata[i], *other = rows_b->pdata[j];
            const bool trifling = g_str_equal(one->label, _("Load")) &&
                                  fabs(g_ascii_strtod(one->value, NULL) -
                                       g_ascii_strtod(other->value, NULL)) < LOAD_WORTH_TELLING;
            if (g_str_equal(one->label, other->label) && !trifling)
                add_if_different(differences, one->label, one->value, other->value);
        }
    }
    return differences;
}

GPtrArray *comparisons_differences(const Comparisons *comparisons)
{
    static const char *const sinks[] = {
        [OUTPUT_DISCARD] = N_("discarded"), [OUTPUT_PIPE] = N_("a pipe"), [OUTPUT_FILE] = N_("a file")};
    GPtrArray *differences = g_ptr_array_new_with_free_func(difference_free);
    add_if_different(differences, _("Output"), _(sinks[comparisons->outputs[SIDE_A]]),
                     _(sinks[comparisons->outputs[SIDE_B]]));
    if (!comparisons->apart)
        return differences;
    const Result *a = comparisons->apart->sides[SIDE_A], *b = comparisons->apart->sides[SIDE_B];
    const gint64 a_us = a->runs->started_us[0], b_us = b->runs->started_us[0];
    add_if_different(differences, _("Started"), a_us > 0 ? dates_format(a_us, "%F %T").text : NULL,
                     b_us > 0 ? dates_format(b_us, "%F %T").text : NULL);
    add_if_different(differences, _("System"), a->series->system, b->series->system);
    g_ptr_array_extend_and_steal(
        differences, machine_differences(comparisons->machines[SIDE_A], comparisons->machines[SIDE_B]));
    return differences;
}

void comparisons_add_cautions(const Comparisons *comparisons, bool with_failures, Document *document)
{
    g_autofree char *offer = lockstep_describe_offer(comparisons);
    document_note(document, STYLE_PLAIN, offer);
    g_autoptr(GPtrArray) warnings = gather_warnings(comparisons, with_failures);
    for (guint i = 0; i < warnings->len; i++)
        document_note(document, STYLE_WARNING, warnings->pdata[i]);
    g_autoptr(GPtrArray) differences = comparisons_differences(comparisons);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        g_string_append_printf(list, "%s%s: %s → %s", i ? "; " : "", difference->what,
                               difference->values[SIDE_A], difference->values[SIDE_B]);
    }
    g_autofree char *differed =
        list->len ? g_strdup_printf(_("What differed, from A to B. %s."), list->str) : NULL;
    document_note(document, STYLE_WARNING, differed);
}
