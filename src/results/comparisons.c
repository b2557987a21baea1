#include "results/comparisons.h"

#include "base/error.h"
#include "base/go_name.h"
#include "results/bisection.h"
#include "spec/collisions.h"

#include <math.h>

static void row_free(void *data)
{
    ComparisonRow *row = data;
    g_clear_pointer(&row->comparison, comparison_free);
    g_free(row->title);
    g_free(row);
}

Comparisons *comparisons_new(void)
{
    Comparisons *comparisons = g_new(Comparisons, 1);
    *comparisons = (Comparisons){
        .rows = g_ptr_array_new_with_free_func(row_free),
        .left_out = g_ptr_array_new_with_free_func(row_free),
        .geometric_mean = NAN,
        .results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free),
    };
    return comparisons;
}

void comparisons_free(Comparisons *comparisons)
{
    g_ptr_array_unref(comparisons->rows);
    g_ptr_array_unref(comparisons->left_out);
    g_ptr_array_unref(comparisons->results);
    g_clear_pointer(&comparisons->revisions, g_ptr_array_unref);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        g_clear_pointer(&comparisons->selections[side], selection_free);
        g_free(comparisons->machines[side]);
    }
    g_clear_pointer(&comparisons->within, selection_free);
    g_free(comparisons->by);
    g_strfreev(comparisons->metrics);
    g_free(comparisons);
}

const Selection *comparisons_selection(const Comparisons *comparisons, SideName side)
{
    const Selection *selection = comparisons->selections[comparisons->selections[side] ? side : SIDE_A];
    g_assert(selection);
    return selection;
}

SelectionKind comparisons_side_kind(const Comparisons *comparisons, SideName side)
{
    if (comparisons->pairing == PAIRING_SIDES)
        return comparisons->selections[side]->kind;
    if (comparisons->pairing == PAIRING_PARAMETER)
        return SELECT_PARAMETER;
    return comparisons->pairing == PAIRING_SYSTEMS ? SELECT_SYSTEM : SELECT_BENCHMARK;
}

bool comparisons_can_use(const Result *result)
{
    return result && result->series->stop != STOP_FAILED && result->summary->sample->count > 0;
}

/* The first revision is the baseline even if it has no benchmark. */
static const char *baseline_value(const Comparisons *comparisons, const GPtrArray *series)
{
    if (comparisons->revisions)
        return ((const Revision *)comparisons->revisions->pdata[0])->name;
    return comparisons->by ? pairs_first_value(series, comparisons->by) : NULL;
}

/* Adds a pair with one member for each series that should have had a partner. */
static void add_unmatched(const Comparisons *comparisons, GArray *pairs)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pairs->len; i++)
        for (SideName side = 0; side < SIDE_COUNT; side++)
            g_hash_table_add(matched, (void *)g_array_index(pairs, SeriesPair, i).members[side]);
    const char *by = comparisons->by;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const GPtrArray *series = comparisons_selection(comparisons, side)->series;
        const Selection *other = comparisons_selection(comparisons, SIDE_B - side);
        const char *first_value = baseline_value(comparisons, series);
        for (guint i = 0; i < series->len; i++) {
            const Series *member = series->pdata[i];
            const char *value = by ? parameters_get(&member->parameters, by) : NULL;
            const bool expected = comparisons->pairing == PAIRING_SIDES
                                      ? other->kind != SELECT_BENCHMARK
                                      : value && g_str_equal(value, first_value) == (side == SIDE_A);
            SeriesPair alone = {0};
            alone.members[side] = member;
            if (expected && !g_hash_table_contains(matched, member))
                g_array_append_val(pairs, alone);
        }
    }
}

/* Most of a bisection's commits never ran beside its first, so it compares the two that its answer rests on.
 * NULL for anything else. */
static GArray *find_bisected_pair(const Comparisons *comparisons)
{
    const Selection *selection = comparisons_selection(comparisons, SIDE_A);
    const Campaign *campaign = comparisons->revisions ? selection->campaigns->pdata[0] : NULL;
    g_autoptr(Bisection) bisection =
        campaign && campaign->is_bisection ? bisection_load(selection->store, campaign, NULL) : NULL;
    StoreId ids[SIDE_COUNT];
    if (!bisection || !bisection_evidence_sides(bisection, ids))
        return NULL;
    const SeriesPair pair = {.members = {series_find(selection->series, ids[SIDE_A]),
                                         series_find(selection->series, ids[SIDE_B])}};
    if (!pair.members[SIDE_A] || !pair.members[SIDE_B])
        return NULL;
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(SeriesPair)), pair);
}

static GArray *find_pairs(const Comparisons *comparisons)
{
    GArray *bisected = find_bisected_pair(comparisons);
    if (bisected)
        return bisected;
    const Selection *a = comparisons_selection(comparisons, SIDE_A), *b = comparisons->selections[SIDE_B];
    const Selection *by_value = a->kind == SELECT_PARAMETER ? a : b;
    g_autofree char *ignored = b && by_value->kind == SELECT_PARAMETER
                                   ? g_strndup(by_value->name, strcspn(by_value->name, "="))
                                   : NULL;
    GArray *pairs = b ? pairs_match(a->series, b->series, ignored)
                      : pairs_within(a->series, comparisons->pairing, comparisons->by);
    add_unmatched(comparisons, pairs);
    return pairs;
}

static bool is_wanted(const SeriesPair *pair, const char *name)
{
    for (SideName side = 0; name && side < SIDE_COUNT; side++) {
        const Series *member = pair->members[side];
        if (member && (g_str_equal(member->name, name) || g_str_equal(member->base_name, name) ||
                       go_name_matches(member->name, name, false)))
            return true;
    }
    return !name;
}

/* A baseline is in many rows, so `loaded` has the metric's Results by their Series. */
static bool load_sides(Comparisons *comparisons, const SeriesPair *pair, const ResultOptions *options,
                       GHashTable *loaded, ComparisonRow *row, Progress *progress, GError **error)
{
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Series *series = pair->members[side];
        const Selection *selection = comparisons_selection(comparisons, side);
        row->sides[side] = g_hash_table_lookup(loaded, series);
        if (!series || row->sides[side])
            continue;
        row->sides[side] = result_load(selection->store, selection_campaign(selection, series), series,
                                       options, progress, error);
        if (!row->sides[side])
            return false;
        g_hash_table_insert(loaded, (void *)series, (void *)row->sides[side]);
        g_ptr_array_add(comparisons->results, (void *)row->sides[side]);
    }
    return true;
}

static char *title_row(const Comparisons *comparisons, const ComparisonRow *row,
                       const bool among_systems[SIDE_COUNT])
{
    const SideName side = row->sides[SIDE_B] ? SIDE_B : SIDE_A;
    const Series *series = row->sides[side]->series;
    g_autofree char *name = comparisons->revisions && comparisons->revisions->len == 2
                                ? revisions_strip_name(series->name)
                                : g_strdup(series->name);
    g_autofree char *placed =
        among_systems[side] ? g_strdup_printf(_("%s on %s"), name, series->system) : g_strdup(name);
    return row->metric == comparisons->metric ? g_steal_pointer(&placed)
                                              : g_strdup_printf("%s [%s]", placed, row->metric);
}

/* Sorts the pairs into `rows` and `left_out`, with their results. The first metric's row alone tells of a
 * side that is missing or has failed. */
static bool load_rows(Comparisons *comparisons, const ComparisonsRequest *request, Progress *progress,
                      GError **error)
{
    ResultOptions options = {.warmup = request->warmup, .seed = request->seed, .without_modes = true};
    g_autoptr(GArray) pairs = find_pairs(comparisons);
    const bool among_systems[SIDE_COUNT] = {
        series_span_systems(comparisons_selection(comparisons, SIDE_A)->series),
        series_span_systems(comparisons_selection(comparisons, SIDE_B)->series)};
    g_autoptr(GPtrArray) loaded = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    for (char **metric = comparisons->metrics; *metric; metric++)
        g_ptr_array_add(loaded, g_hash_table_new(NULL, NULL));
    for (guint i = 0; i < pairs->len; i++) {
        const SeriesPair *pair = &g_array_index(pairs, SeriesPair, i);
        for (guint j = 0; j < loaded->len && is_wanted(pair, request->benchmark); j++) {
            ComparisonRow row = {.metric = options.metric = comparisons->metrics[j]};
            if (!load_sides(comparisons, pair, &options, loaded->pdata[j], &row, progress, error))
                return false;
            const Result *a = row.sides[SIDE_A], *b = row.sides[SIDE_B];
            if (j > 0 && (!a || !b || a->series->stop == STOP_FAILED || b->series->stop == STOP_FAILED ||
                          (!a->metric && !b->metric)))
                continue;
            const bool usable = comparisons_can_use(a) && comparisons_can_use(b) &&
                                g_str_equal(a->metric->unit, b->metric->unit);
            ComparisonRow *kept = g_new(ComparisonRow, 1);
            *kept = row;
            kept->title = title_row(comparisons, &row, among_systems);
            g_ptr_array_add(usable ? comparisons->rows : comparisons->left_out, kept);
        }
    }
    return true;
}

/* Where output went is known only from a campaign's definition. Each side's is that of its first row. */
static void note_outputs(Comparisons *comparisons)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func((GDestroyNotify)spec_free);
    const CampaignSpec *specs[SIDE_COUNT];
    const ComparisonRow *first = comparisons_row(comparisons, 0);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Campaign *campaign = first->sides[side]->campaign;
        if (side == SIDE_B && campaign == first->sides[SIDE_A]->campaign) {
            specs[SIDE_B] = specs[SIDE_A];
            continue;
        }
        Store *store = comparisons_selection(comparisons, side)->store;
        specs[side] = campaign->imported ? NULL : spec_from_store(store, campaign->id, NULL);
        if (!specs[side])
            return;
        g_ptr_array_add(owned, (void *)specs[side]);
    }
    for (guint i = 0; i < comparisons->rows->len; i++) {
        OutputSink outputs[SIDE_COUNT];
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            const Result *result = comparisons_row(comparisons, i)->sides[side];
            if (result->campaign != first->sides[side]->campaign ||
                result->series->entry >= specs[side]->benchmarks->len)
                return;
            outputs[side] =
                ((const BenchmarkSpec *)specs[side]->benchmarks->pdata[result->series->entry])->output;
        }
        if (outputs[SIDE_A] != outputs[SIDE_B]) {
            memcpy(comparisons->outputs, outputs, sizeof outputs);
            return;
        }
    }
}

static bool is_planned(const ComparisonRow *row, const GArray *pairs)
{
    for (guint i = 0; i < pairs->len; i++) {
        const Series *const *members = g_array_index(pairs, SeriesPair, i).members;
        const StoreId a = row->sides[SIDE_A]->series->id, b = row->sides[SIDE_B]->series->id;
        if ((members[SIDE_A]->id == a && members[SIDE_B]->id == b) ||
            (members[SIDE_A]->id == b && members[SIDE_B]->id == a))
            return true;
    }
    return false;
}

static bool qualifies_for_lockstep(Store *store, const CampaignSpec *spec, const ComparisonRow *row)
{
    const BenchmarkSpec *sides[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Series *series = row->sides[side]->series;
        g_autoptr(RunTable) runs = store_load_runs(store, series->id, LOAD_ALL_METRICS, NULL);
        if (!runs || !lockstep_suits(runs) || series->entry >= spec->benchmarks->len)
            return false;
        sides[side] = spec->benchmarks->pdata[series->entry];
    }
    const bool setups_may_be_rivals = g_strcmp0(sides[SIDE_A]->setup, sides[SIDE_B]->setup) != 0 &&
                                      g_strcmp0(sides[SIDE_A]->cwd, sides[SIDE_B]->cwd) == 0;
    g_autofree char *collision = collision_between(sides[SIDE_A], sides[SIDE_B]);
    return !collision && !setups_may_be_rivals;
}

/* It reads all the metrics of a row, so it looks at the first few that are undecided. */
static void find_lockstep_offer(Comparisons *comparisons)
{
    enum { MOST_LOOKS = 4 };
    Store *store = comparisons_selection(comparisons, SIDE_A)->store;
    for (guint i = 0, looks = 0; i < comparisons->rows->len && looks < MOST_LOOKS; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        const Campaign *campaign = row->sides[SIDE_B]->campaign;
        if (row->comparison->outcome != OUTCOME_UNDECIDED || !row->comparison->options.together ||
            campaign->imported || !g_str_equal(row->metric, METRIC_TIME))
            continue;
        looks++;
        g_autoptr(CampaignSpec) spec = spec_from_store(store, campaign->id, NULL);
        g_autoptr(GPtrArray) series = store_series(store, campaign->id, NULL);
        if (!spec || spec->lockstep || !series)
            return;
        g_autoptr(GArray) pairs = pairs_planned(campaign, series);
        if (is_planned(row, pairs) && qualifies_for_lockstep(store, spec, row)) {
            comparisons->lockstep_offer = campaign;
            return;
        }
    }
}

/* The metric that all the campaigns show by default; `time` if they differ. */
static const char *shared_metric(const Comparisons *comparisons)
{
    const char *shared = NULL;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const GPtrArray *campaigns = comparisons_selection(comparisons, side)->campaigns;
        for (guint i = 0; i < campaigns->len; i++) {
            const char *metric = ((const Campaign *)campaigns->pdata[i])->metric;
            if (!metric || (shared && !g_str_equal(metric, shared)))
                return METRIC_TIME;
            shared = metric;
        }
    }
    return shared ? shared : METRIC_TIME;
}

/* Go counts allocations exactly, so a change to the code can be judged by those too. */
static const char *usual_metrics(const Comparisons *comparisons)
{
    const GPtrArray *series = comparisons_selection(comparisons, SIDE_A)->series;
    for (guint i = 0; comparisons->revisions && i < series->len; i++)
        if (((const Series *)series->pdata[i])->kind == SERIES_GO)
            return METRIC_TIME ",B/op,allocs/op";
    return shared_metric(comparisons);
}

static bool find_revisions(Comparisons *comparisons, GError **error)
{
    const Selection *selection = comparisons_selection(comparisons, SIDE_A);
    if (g_strcmp0(comparisons->by, REVISION_PARAMETER) != 0 || selection->campaigns->len != 1)
        return true;
    const Campaign *campaign = selection->campaigns->pdata[0];
    g_autoptr(GPtrArray) revisions = store_revisions(selection->store, campaign->id, error);
    if (!revisions)
        return false;
    if (revisions->len > 1)
        comparisons->revisions = g_steal_pointer(&revisions);
    return true;
}

/* Whether a bisection's row has a commit other than the two that it started from, which alone run until
 * decided. */
static bool is_between_ends(const Comparisons *comparisons, const ComparisonRow *row)
{
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Revision *end = comparisons->revisions->pdata[side == SIDE_A ? BISECT_GOOD : BISECT_BAD];
        if (g_strcmp0(parameters_get(&row->sides[side]->series->parameters, REVISION_PARAMETER), end->name) !=
            0)
            return true;
    }
    return false;
}

bool comparisons_make_rows(Comparisons *comparisons, const ComparisonsRequest *request, Progress *progress,
                           GError **error)
{
    if (!find_revisions(comparisons, error))
        return false;
    comparisons->metrics =
        results_split_metrics(request->metric ? request->metric : usual_metrics(comparisons));
    comparisons->metric = comparisons->metrics[0];
    if (!load_rows(comparisons, request, progress, error))
        return false;
    if (comparisons->rows->len == 0)
        return true;
    /* Each metric's rows share a risk of their own, as they do while a campaign runs until decided. */
    g_autoptr(GHashTable) tests = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < comparisons->rows->len; i++) {
        void *metric = (void *)comparisons_row(comparisons, i)->metric;
        g_hash_table_insert(tests, metric,
                            GSIZE_TO_POINTER(GPOINTER_TO_SIZE(g_hash_table_lookup(tests, metric)) + 1));
    }
    for (char **metric = comparisons->metrics + 1; request->metric && *metric; metric++)
        if (!g_hash_table_contains(tests, *metric))
            return error_set(error, ERROR_INPUT,
                             _("no benchmark has the metric \"%s\" on both sides; \"varscope report "
                               "--details\" lists them"),
                             *metric);
    comparisons->margin_percent =
        request->margin_percent ? *request->margin_percent
                                : comparisons_row(comparisons, 0)->sides[SIDE_B]->campaign->margin_percent;
    const bool one_store = comparisons_selection(comparisons, SIDE_A)->store ==
                           comparisons_selection(comparisons, SIDE_B)->store;
    double log_sum = 0;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        if (progress_cancelled(progress, error))
            return false;
        ComparisonRow *row = comparisons->rows->pdata[i];
        const Result *a = row->sides[SIDE_A], *b = row->sides[SIDE_B];
        const bool together = one_store && a->series->campaign == b->series->campaign &&
                              g_str_equal(a->series->system, b->series->system);
        g_autoptr(GArray) lockstep = NULL;
        if (together && g_str_equal(row->metric, METRIC_TIME) &&
            !(lockstep = store_lockstep_rounds(comparisons_selection(comparisons, SIDE_A)->store,
                                               a->series->id, b->series->id, error)))
            return false;
        const bool is_bisected = b->campaign->is_bisection && comparisons->revisions &&
                                 comparisons->rows->len == 1 && g_str_equal(row->metric, METRIC_TIME);
        row->comparison = (is_bisected ? bisect_compare : comparison_new)(
            a->runs, b->runs,
            &(ComparisonOptions){.metric = row->metric,
                                 .better = request->better,
                                 .margin_percent = comparisons->margin_percent,
                                 .together = together,
                                 .lockstep = lockstep,
                                 .sequential = together && b->campaign->until_decided &&
                                               !(is_bisected && is_between_ends(comparisons, row)),
                                 .tests = GPOINTER_TO_SIZE(g_hash_table_lookup(tests, row->metric))});
        if (row->comparison->ratio > 0 && comparisons->pairing != PAIRING_FIRST &&
            row->metric == comparisons->metric) {
            log_sum += log(row->comparison->ratio);
            comparisons->geometric_count++;
        }
        if (!comparisons->apart && row->comparison->method == METHOD_APART)
            comparisons->apart = row;
    }
    if (comparisons->geometric_count > 1)
        comparisons->geometric_mean = exp(log_sum / (double)comparisons->geometric_count);
    note_outputs(comparisons);
    find_lockstep_offer(comparisons);
    for (SideName side = 0; comparisons->apart && side < SIDE_COUNT; side++) {
        const Series *series = comparisons->apart->sides[side]->series;
        comparisons->machines[side] = store_machine_record(comparisons_selection(comparisons, side)->store,
                                                           series->campaign, series->system, error);
        if (!comparisons->machines[side])
            return false;
    }
    return true;
}

bool comparisons_same_programs(const ComparisonRow *row)
{
    const char *program = row->sides[SIDE_A]->series->program;
    return program && g_strcmp0(program, row->sides[SIDE_B]->series->program) == 0;
}

bool comparisons_same_memory(const Comparisons *comparisons, const ComparisonRow *row)
{
    const bool is_memory = g_str_equal(row->metric, "B/op") || g_str_equal(row->metric, "allocs/op");
    return is_memory && row->metric != comparisons->metric &&
           row->comparison->outcome == OUTCOME_EQUIVALENT && row->comparison->tail == OUTCOME_UNDECIDED &&
           row->comparison->failures != FAILURES_MORE;
}
