#include "machine/counters.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

enum {
    NAMES_SHOWN = 3,
    /* Levels of kernel.perf_event_paranoid, for ordinary users. */
    PARANOID_WITH_KERNEL = 1,
    PARANOID_USER_ONLY = 2,
};

Counters *counters_new(size_t count)
{
    Counters *counters = g_new(Counters, 1);
    *counters = (Counters){.items = g_new0(Counter, count), .count = count, .turns = 1};
    return counters;
}

Counters *counters_copy(const Counters *counters)
{
    Counters *copy = memory_copy(counters, sizeof *counters);
    copy->items = memory_copy(counters->items, counters->count * sizeof *counters->items);
    for (size_t i = 0; i < copy->count; i++)
        copy->items[i].name = g_strdup(counters->items[i].name);
    return copy;
}

void counters_free(Counters *counters)
{
    if (!counters)
        return;
    for (size_t i = 0; i < counters->count; i++)
        g_free(counters->items[i].name);
    g_free(counters->items);
    g_free(counters);
}

const char *counter_describe(const Counter *counter)
{
    static const char *const states[] = {
        [COUNTER_ABSENT] = N_("not on this machine"),
        [COUNTER_DENIED] = N_("not permitted"),
        [COUNTER_UNKNOWN] = N_("unknown on this CPU"),
        [COUNTER_OTHER_CPU] = N_("for another CPU model"),
    };
    static const char *const scopes[] = {
        [SCOPE_WITH_KERNEL] = N_("counted"),
        [SCOPE_USER_ONLY] = N_("counted in user code only"),
        [SCOPE_FROM_USAGE] = N_("taken from resource usage"),
    };
    return _(counter->state == COUNTER_AVAILABLE ? scopes[counter->scope] : states[counter->state]);
}

bool counters_need_arming(const Counters *counters)
{
    for (size_t i = 0; i < counters->count; i++)
        if (counters->items[i].state == COUNTER_AVAILABLE && counters->items[i].scope != SCOPE_FROM_USAGE)
            return true;
    return false;
}

const char *counters_scope(const Counters *counters)
{
    static const char *const scopes[] = {
        [PERMIT_NOTHING] = "none", [PERMIT_USER_CODE] = "user", [PERMIT_EVERYTHING] = "user and kernel"};
    return scopes[counters->count ? counters->permit : PERMIT_NOTHING];
}

/* The first few events in a state (if available: those limited to user code); NULL if there are none. */
static char *list_names(const Counters *counters, CounterState state)
{
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (const Counter *counter = counters->items; counter < counters->items + counters->count; counter++) {
        if (counter->state != state || (state == COUNTER_AVAILABLE && counter->scope != SCOPE_USER_ONLY))
            continue;
        if (count++ < NAMES_SHOWN)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", counter->name);
    }
    g_autofree char *safe = text_safe(names->str);
    if (count <= NAMES_SHOWN)
        return count ? g_steal_pointer(&safe) : NULL;
    return g_strdup_printf(ngettext("%s and %zu more", "%s and %zu more", count - NAMES_SHOWN), safe,
                           count - NAMES_SHOWN);
}

static void explain_absence(const Counters *counters, GPtrArray *sentences)
{
    g_autofree char *absent = list_names(counters, COUNTER_ABSENT);
    g_autofree char *unknown = list_names(counters, COUNTER_UNKNOWN);
    g_autofree char *foreign = list_names(counters, COUNTER_OTHER_CPU);
    if (absent)
        g_ptr_array_add(sentences,
                        g_strdup_printf(_("This machine has no counter for %s. A virtual machine has "
                                          "hardware counters only if its host passes them on."),
                                        absent));
    if (unknown)
        g_ptr_array_add(
            sentences,
            g_strdup_printf(_("libpfm4 does not know %s on this CPU; the set \"default\" suits any."),
                            unknown));
    if (foreign)
        g_ptr_array_add(sentences,
                        g_strdup_printf(_("Skipped, because their codes would count something else on "
                                          "this CPU model: %s."),
                                        foreign));
}

static void explain_permission(const Counters *counters, GPtrArray *sentences)
{
    g_autofree char *denied = list_names(counters, COUNTER_DENIED);
    g_autofree char *limited = list_names(counters, COUNTER_AVAILABLE);
    if (denied)
        g_ptr_array_add(sentences, g_strdup_printf(_("You are not permitted to count %s."), denied));
    if (limited)
        g_ptr_array_add(sentences, g_strdup_printf(_("The kernel's share is left out of %s."), limited));

    if (denied && (counters->paranoid <= PARANOID_WITH_KERNEL ||
                   (counters->paranoid == PARANOID_USER_ONLY && counters->permit == PERMIT_NOTHING)))
        g_ptr_array_add(sentences,
                        g_strdup(_("A container or a security policy may forbid perf_event_open; in "
                                   "Docker, add --cap-add PERFMON.")));
    if ((denied || limited) && counters->paranoid > PARANOID_WITH_KERNEL)
        g_ptr_array_add(sentences, g_strdup_printf(_("kernel.perf_event_paranoid is %d; to count everything, "
                                                     "run: sudo sysctl kernel.perf_event_paranoid=1"),
                                                   counters->paranoid));
}

char *counters_explain(const Counters *counters)
{
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    explain_absence(counters, sentences);
    explain_permission(counters, sentences);
    if (sentences->len == 0)
        return NULL;
    g_ptr_array_add(sentences, NULL);
    return g_strjoinv(" ", (char **)sentences->pdata);
}
