#include "results/comparisons_context.h"

#include "base/error.h"
#include "machine/record.h"

#include <math.h>

/* The load always differs a little. */
#define LOAD_WORTH_TELLING 1.0

void context_warn(Comparisons *comparisons, char *warning)
{
    if (g_ptr_array_find_with_equal_func(comparisons->warnings, warning, g_str_equal, NULL))
        g_free(warning);
    else
        g_ptr_array_add(comparisons->warnings, warning);
}

void difference_free(void *difference)
{
    Difference *freed = difference;
    g_free(freed->what);
    g_free(freed->values[SIDE_A]);
    g_free(freed->values[SIDE_B]);
    g_free(freed);
}

/* The first row to differ in something speaks for the others. */
static void note_if_different(Comparisons *comparisons, const char *what, const char *a, const char *b)
{
    if (!a || !b || g_str_equal(a, b))
        return;
    for (guint i = 0; i < comparisons->differences->len; i++)
        if (g_str_equal(((const Difference *)comparisons->differences->pdata[i])->what, what))
            return;
    const Difference difference = {g_strdup(what), {g_strdup(a), g_strdup(b)}};
    g_ptr_array_add(comparisons->differences, g_memdup2(&difference, sizeof difference));
}

static void note_machines(Comparisons *comparisons, const char *record_a, const char *record_b)
{
    g_autoptr(GPtrArray) rows_a = machine_record_rows(record_a);
    g_autoptr(GPtrArray) rows_b = machine_record_rows(record_b);
    for (guint i = 0; i < rows_a->len; i++) {
        for (guint j = 0; j < rows_b->len; j++) {
            const MachineRow *a = rows_a->pdata[i], *b = rows_b->pdata[j];
            const bool trifling =
                g_str_equal(a->label, _("Load")) &&
                fabs(g_ascii_strtod(a->value, NULL) - g_ascii_strtod(b->value, NULL)) < LOAD_WORTH_TELLING;
            if (g_str_equal(a->label, b->label) && !trifling)
                note_if_different(comparisons, a->label, a->value, b->value);
        }
    }
}

static char *describe_start(const RunTable *runs)
{
    g_autoptr(GDateTime) start = runs->started_us[0] > 0
                                     ? g_date_time_new_from_unix_local(runs->started_us[0] / G_USEC_PER_SEC)
                                     : NULL;
    return start ? g_date_time_format(start, "%F %T") : NULL;
}

static const char *describe_output(const Contender *contender)
{
    static const char *const sinks[] = {
        [OUTPUT_DISCARD] = N_("discarded"), [OUTPUT_PIPE] = N_("a pipe"), [OUTPUT_FILE] = N_("a file")};
    if (!contender->spec || contender->benchmark->entry >= contender->spec->benchmarks->len)
        return NULL;
    return _(sinks[((const BenchmarkSpec *)contender->spec->benchmarks->pdata[contender->benchmark->entry])
                       ->output]);
}

static bool shares_few_processes(const Contender *contender, size_t counted)
{
    const RunTable *runs = contender->runs;
    return !counted && runs->count > 1 && runs->processes[0] > 0 && runs->processes[0] == runs->processes[1];
}

void context_note(Comparisons *comparisons, const Contender *a, const Contender *b,
                  const Comparison *comparison)
{
    if (comparison->method == METHOD_APART) {
        context_warn(comparisons,
                     g_strdup(_("A and B were not measured together. The intervals allow for the drift "
                                "within each side, but not for a change of the machine between them.")));
        g_autofree char *start_a = describe_start(a->runs), *start_b = describe_start(b->runs);
        note_if_different(comparisons, _("Started"), start_a, start_b);
        note_if_different(comparisons, _("System"), a->benchmark->system, b->benchmark->system);
        note_machines(comparisons, a->machine, b->machine);
    }
    note_if_different(comparisons, _("Output"), describe_output(a), describe_output(b));
    if (comparison->method == METHOD_APART && (shares_few_processes(a, comparison->processes[SIDE_A]) ||
                                               shares_few_processes(b, comparison->processes[SIDE_B])))
        context_warn(comparisons,
                     g_strdup(_("Some values come from only one or two processes, so the intervals "
                                "leave out how processes differ. Use three or more.")));
}

char *comparisons_describe_differences(const Comparisons *comparisons)
{
    if (comparisons->differences->len == 0)
        return NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < comparisons->differences->len; i++) {
        const Difference *difference = comparisons->differences->pdata[i];
        g_string_append_printf(list, "%s%s: %s → %s", i ? "; " : "", difference->what,
                               difference->values[SIDE_A], difference->values[SIDE_B]);
    }
    return g_strdup_printf(_("What differed, from A to B. %s."), list->str);
}
