/* Chooses the sides that a request means, and says why where they have nothing to compare. */
#include "results/comparisons.h"

#include "base/error.h"
#include "base/text.h"

static const ComparisonsRequest default_request = {0};

/* For a single selection. */
static void choose_pairing(Comparisons *comparisons, const ComparisonsRequest *request)
{
    const Selection *selection = comparisons->selections[SIDE_A];
    const Campaign *campaign =
        selection->campaigns->len ? selection->campaigns->pdata[selection->campaigns->len - 1] : NULL;
    if (request->by) {
        comparisons->pairing = PAIRING_PARAMETER;
        comparisons->by = g_strdup(request->by);
    } else if (campaign) {
        comparisons->pairing = pairs_default(campaign, selection->series);
        comparisons->by = comparisons->pairing == PAIRING_PARAMETER ? g_strdup(campaign->by) : NULL;
    }
}

Comparisons *comparisons_of_campaign(Store *store, StoreId campaign, const ComparisonsRequest *request,
                                     Progress *progress, GError **error)
{
    request = request ? request : &default_request;
    g_autoptr(Comparisons) comparisons = comparisons_new();
    comparisons->selections[SIDE_A] = selection_of_campaign(store, campaign, NULL, error);
    if (!comparisons->selections[SIDE_A])
        return NULL;
    choose_pairing(comparisons, request);
    return comparisons_make_rows(comparisons, request, progress, error) ? g_steal_pointer(&comparisons)
                                                                        : NULL;
}

static Selection *select_newest_with_several(const SelectionScope *scope, GError **error)
{
    Store *store = scope->within ? scope->within->store : scope->store;
    if (scope->within && scope->within->kind == SELECT_CAMPAIGN)
        return selection_of_campaign(store, ((const Campaign *)scope->within->campaigns->pdata[0])->id, NULL,
                                     error);
    for (StoreId id = STORE_ID_MAX; store_newest_campaign(store, NULL, 0, id, &id, error); id--) {
        if (!id) {
            error_set(error, ERROR_INPUT,
                      _("no campaign has two benchmarks; name two campaigns, systems or files to compare"));
            break;
        }
        Selection *selection = selection_of_campaign(store, id, NULL, error);
        if (!selection || selection->series->len > 1)
            return selection;
        selection_free(selection);
    }
    return NULL;
}

static bool select_sides(Comparisons *comparisons, Store *store, const ComparisonsRequest *request,
                         Progress *progress, GError **error)
{
    SelectionScope scope = {.store = store, .import = request->import, .progress = progress};
    if (request->within &&
        !(scope.within = comparisons->within = selection_find_within(&scope, request->within, error)))
        return false;
    if (request->names[SIDE_B] && request->by)
        return error_set(error, ERROR_INPUT,
                         _("--by compares within one campaign or file; name only that one"));
    if (request->names[SIDE_B]) {
        comparisons->pairing = PAIRING_SIDES;
        return selection_find_pair(&scope, request->names, comparisons->selections, error);
    }
    const Selection *only = comparisons->selections[SIDE_A] =
        request->names[SIDE_A] ? selection_find(&scope, request->names[SIDE_A], error)
                               : select_newest_with_several(&scope, error);
    if (!only)
        return false;
    choose_pairing(comparisons, request);
    if (comparisons->pairing == PAIRING_NONE) {
        g_autoptr(GArray) pairs = pairs_within(only->series, PAIRING_FIRST, NULL);
        comparisons->pairing = pairs->len ? PAIRING_FIRST : PAIRING_SYSTEMS;
    }
    return true;
}

static bool fail_without_parameter(const Comparisons *comparisons, GError **error)
{
    const Selection *selection = comparisons->selections[SIDE_A];
    if (pairs_first_value(selection->series, comparisons->by))
        return error_set(error, ERROR_INPUT, _("no benchmark of \"%s\" has two values of \"%s\""),
                         selection->name, comparisons->by);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < selection->series->len; i++) {
        const Parameters *parameters = &((const Series *)selection->series->pdata[i])->parameters;
        for (size_t j = 0; j < parameters->count; j++)
            g_ptr_array_add(names, parameters->items[j].name);
    }
    if (names->len == 0)
        return error_set(error, ERROR_INPUT, _("\"%s\" has no parameters to compare by"), selection->name);
    g_autofree char *list = text_list(names, G_MAXSIZE);
    return error_set(error, ERROR_INPUT, _("\"%s\" has no parameter \"%s\"; there are: %s"), selection->name,
                     comparisons->by, list);
}

static bool fail_without_pairs(const Comparisons *comparisons, const ComparisonsRequest *request,
                               GError **error)
{
    const Selection *a = comparisons->selections[SIDE_A], *b = comparisons->selections[SIDE_B];
    if (request->benchmark)
        return error_set(error, ERROR_INPUT, _("neither side has a benchmark \"%s\" that the other has too"),
                         request->benchmark);
    if (comparisons->by)
        return fail_without_parameter(comparisons, error);
    if (!b)
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" has only one benchmark; name a second thing to compare it with"), a->name);
    g_autoptr(GPtrArray) names_a = g_ptr_array_new(), names_b = g_ptr_array_new();
    for (guint i = 0; i < a->series->len; i++)
        g_ptr_array_add(names_a, ((Series *)a->series->pdata[i])->name);
    for (guint i = 0; i < b->series->len; i++)
        g_ptr_array_add(names_b, ((Series *)b->series->pdata[i])->name);
    g_autofree char *list_a = text_list(names_a, COMPARISONS_NAMES_LISTED);
    g_autofree char *list_b = text_list(names_b, COMPARISONS_NAMES_LISTED);
    return error_set(error, ERROR_INPUT,
                     _("\"%s\" and \"%s\" have no benchmark in common. The first has %s; the second has %s. "
                       "Compare two benchmarks by their names, or two systems with system:NAME"),
                     a->name, b->name, list_a, list_b);
}

/* Says why no row could be compared, unless that is for the caller to judge. */
static bool explain_emptiness(const Comparisons *comparisons, const ComparisonsRequest *request,
                              GError **error)
{
    bool paired = false;
    const Result *failed = NULL; /* or it has no runs */
    g_autoptr(GPtrArray) metrics = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        paired |= row->sides[SIDE_A] && row->sides[SIDE_B];
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            const Result *result = row->sides[side];
            if (result && (result->series->stop == STOP_FAILED || result->series->good_runs == 0))
                failed = result;
            g_autoptr(GPtrArray) columns = result ? run_table_columns(result->runs) : NULL;
            for (guint j = 0; columns && j < columns->len; j++)
                g_ptr_array_add(metrics, ((MetricColumn *)columns->pdata[j])->name);
        }
    }
    if (failed && request->keeps_failures)
        return true;
    if (!paired)
        return fail_without_pairs(comparisons, request, error);
    if (failed)
        return error_set(error, ERROR_INPUT,
                         failed->series->failed_runs ? _("nothing can be compared: \"%s\" in %s failed")
                                                     : _("nothing can be compared: \"%s\" in %s has no runs"),
                         failed->series->name, failed->campaign->name);
    if (g_ptr_array_find_with_equal_func(metrics, comparisons->metric, g_str_equal, NULL))
        return request->keeps_failures ||
               error_set(
                   error, ERROR_INPUT,
                   _("no benchmark has good runs of \"%s\", in one unit, on both sides; \"varscope report\" "
                     "shows what each has"),
                   comparisons->metric);
    g_autofree char *list = text_list(metrics, G_MAXSIZE);
    return error_set(error, ERROR_INPUT, _("no run has the metric \"%s\"; there are: %s"),
                     comparisons->metric, list);
}

Comparisons *comparisons_find(Store *store, const ComparisonsRequest *request, Progress *progress,
                              GError **error)
{
    g_autoptr(Comparisons) comparisons = comparisons_new();
    if (!select_sides(comparisons, store, request, progress, error) ||
        !comparisons_make_rows(comparisons, request, progress, error) ||
        (comparisons->rows->len == 0 && !explain_emptiness(comparisons, request, error)))
        return NULL;
    return g_steal_pointer(&comparisons);
}

bool comparisons_need_store(const ComparisonsRequest *request)
{
    if (request->within)
        return !selection_is_file(request->within);
    const char *a = request->names[SIDE_A], *b = request->names[SIDE_B];
    return !a || !selection_is_file(a) || (b && !selection_is_file(b));
}
