#include "results/comparisons.h"

#include "base/error.h"
#include "results/comparisons_context.h"
#include "results/pairs.h"
#include "view/comparison_words.h"

#include <math.h>

enum { NAMES_LISTED = 4 };

typedef struct {
    const ComparisonsRequest *request;
    const Sides *sides;
    Comparisons *result;
    GHashTable *contenders; /* by Series */
    GHashTable *specs;      /* by Campaign */
    GPtrArray *usable;      /* of Contender: A and B of each pair that has runs, in turn */
} Builder;

static const Side *side_of(const Sides *sides, SideName name)
{
    return &sides->sides[sides->against_first ? SIDE_A : name];
}

static void contender_free(void *data)
{
    Contender *contender = data;
    g_clear_pointer(&contender->runs, run_table_unref);
    g_free(contender->machine);
    g_free(contender);
}

static bool load_spec(const Builder *builder, Contender *contender, GError **error)
{
    const Campaign *campaign = side_campaign(contender->side, contender->benchmark);
    contender->spec = g_hash_table_lookup(builder->specs, campaign);
    if (contender->spec || !campaign->host)
        return true;
    g_autofree char *definition =
        store_campaign_definition(contender->side->source->store, campaign->id, error);
    CampaignSpec *spec = definition && *definition ? spec_from_text(definition, NULL) : NULL;
    if (spec)
        g_hash_table_insert(builder->specs, (void *)campaign, spec);
    contender->spec = spec;
    return definition != NULL;
}

static Contender *load_contender(const Builder *builder, const Side *side, const Series *benchmark,
                                 GError **error)
{
    Contender *contender = g_hash_table_lookup(builder->contenders, benchmark);
    if (contender)
        return contender;
    contender = g_new(Contender, 1);
    *contender = (Contender){.side = side, .benchmark = benchmark};
    g_hash_table_insert(builder->contenders, (void *)benchmark, contender);
    Store *store = side->source->store;
    const char *metric = builder->result->metric;
    contender->runs = store_load_runs(
        store, benchmark->id, g_str_equal(metric, METRIC_TIME) ? LOAD_TIME_ONLY : LOAD_ALL_METRICS, error);
    contender->machine =
        contender->runs ? store_machine_record(store, benchmark->campaign, benchmark->system, error) : NULL;
    if (!contender->machine || !load_spec(builder, contender, error))
        return NULL;

    const Campaign *campaign = side_campaign(side, benchmark);
    const MetricColumn *series = run_table_metric(contender->runs, metric);
    g_autoptr(Summary) summary = summary_new(
        series ? series->values : NULL, series ? contender->runs->count : 0,
        &(SummaryOptions){.rule = campaign->rule,
                          .seed = builder->request->seed ? *builder->request->seed : campaign->seed,
                          .processes = contender->runs->processes});
    contender->stability = verdict_of_benchmark(benchmark, summary);
    contender->series = summary->n > 0 && benchmark->stop != STOP_FAILED ? series : NULL;
    return contender;
}

/* "a, b, c and 4 others". */
static char *list_names(const GPtrArray *names)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < MIN(names->len, NAMES_LISTED); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    const size_t others = names->len - MIN(names->len, NAMES_LISTED);
    return others
               ? g_strdup_printf(ngettext("%s and %zu other", "%s and %zu others", others), list->str, others)
               : g_strdup(list->str);
}

/* The names of a side's members that are in none of `pairs`, or NULL. */
static char *list_unmatched(const Side *side, SideName name, const GArray *pairs)
{
    g_autoptr(GHashTable) matched = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pairs->len; i++)
        g_hash_table_add(matched, (void *)g_array_index(pairs, SeriesPair, i).members[name]);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < side->members->len; i++) {
        const Series *member = side->members->pdata[i];
        if (!g_hash_table_contains(matched, member) && g_hash_table_add(listed, member->name))
            g_ptr_array_add(names, member->name);
    }
    return names->len ? list_names(names) : NULL;
}

static bool check_matches(const Builder *builder, const GArray *pairs, GError **error)
{
    const Side *a = &builder->sides->sides[SIDE_A], *b = &builder->sides->sides[SIDE_B];
    if (builder->sides->against_first)
        return pairs->len || builder->request->may_be_empty ||
               error_set(error, ERROR_INPUT,
                         _("\"%s\" has only one benchmark; name a second thing to compare it with"), a->name);
    g_autofree char *only_a = list_unmatched(a, SIDE_A, pairs), *only_b = list_unmatched(b, SIDE_B, pairs);
    if (pairs->len == 0)
        return error_set(
            error, ERROR_INPUT,
            _("\"%s\" and \"%s\" have no benchmark in common. The first has %s; the second has %s. "
              "Compare two benchmarks by their names, or two systems with system:NAME"),
            a->name, b->name, only_a, only_b);
    if (only_a && !builder->request->benchmark && b->kind != SIDE_BENCHMARK)
        context_warn(builder->result, g_strdup_printf(_("Only in A: %s."), only_a));
    if (only_b && !builder->request->benchmark && a->kind != SIDE_BENCHMARK)
        context_warn(builder->result, g_strdup_printf(_("Only in B: %s."), only_b));
    return true;
}

static bool fail_without_runs(const Builder *builder, GError **error)
{
    if (g_hash_table_size(builder->contenders) == 0)
        return error_set(error, ERROR_INPUT, _("neither side has a benchmark \"%s\" that the other has too"),
                         builder->request->benchmark);
    g_autoptr(GList) contenders = g_hash_table_get_values(builder->contenders);
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const GList *item = contenders; item; item = item->next) {
        const RunTable *runs = ((const Contender *)item->data)->runs;
        for (size_t i = 0; i < runs->metric_count; i++)
            if (!g_ptr_array_find_with_equal_func(names, runs->metrics[i].name, g_str_equal, NULL))
                g_ptr_array_add(names, runs->metrics[i].name);
    }
    if (g_ptr_array_find_with_equal_func(names, builder->result->metric, g_str_equal, NULL))
        return error_set(
            error, ERROR_INPUT,
            _("no benchmark has good runs of \"%s\", in one unit, on both sides; \"varscope report\" "
              "shows what each has"),
            builder->result->metric);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    return error_set(error, ERROR_INPUT, _("no run has the metric \"%s\"; there are: %s"),
                     builder->result->metric, list);
}

static bool load_pairs(const Builder *builder, const GArray *pairs, Progress *progress, GError **error)
{
    const char *wanted = builder->request->benchmark;
    g_autoptr(GPtrArray) left_out = g_ptr_array_new();
    for (guint i = 0; i < pairs->len; i++) {
        const Series *const *members = g_array_index(pairs, SeriesPair, i).members;
        if (wanted && !g_str_equal(wanted, members[SIDE_A]->name) &&
            !g_str_equal(wanted, members[SIDE_B]->name))
            continue;
        Contender *a = load_contender(builder, side_of(builder->sides, SIDE_A), members[SIDE_A], error);
        Contender *b =
            a ? load_contender(builder, side_of(builder->sides, SIDE_B), members[SIDE_B], error) : NULL;
        if (!b || progress_cancelled(progress, error))
            return false;
        if (a->series && b->series && g_str_equal(a->series->unit, b->series->unit)) {
            g_ptr_array_add(builder->usable, a);
            g_ptr_array_add(builder->usable, b);
        } else {
            g_ptr_array_add(left_out, members[SIDE_B]->name);
        }
    }
    g_autofree char *names = list_names(left_out);
    if (left_out->len)
        context_warn(builder->result,
                     g_strdup_printf(_("Left out, because one side failed or lacks the metric: %s."), names));
    return builder->usable->len || builder->request->may_be_empty || fail_without_runs(builder, error);
}

static void row_free(void *data)
{
    ComparisonRow *row = data;
    for (SideName name = 0; name < SIDE_COUNT; name++) {
        g_free(row->sides[name].campaign);
        g_free(row->sides[name].benchmark);
        g_free(row->sides[name].system);
    }
    g_free(row->title);
    g_free(row->unit);
    comparison_free(row->comparison);
    g_free(row);
}

static ComparedSeries describe_series(const Contender *contender)
{
    const Series *benchmark = contender->benchmark;
    return (ComparedSeries){g_strdup(side_campaign(contender->side, benchmark)->name),
                            g_strdup(benchmark->name), g_strdup(benchmark->system), contender->stability};
}

static bool systems_vary(const Builder *builder)
{
    const Contender *first = builder->usable->pdata[builder->sides->against_first ? SIDE_A : SIDE_B];
    for (guint i = SIDE_B; i < builder->usable->len; i += SIDE_COUNT)
        if (!g_str_equal(((const Contender *)builder->usable->pdata[i])->benchmark->system,
                         first->benchmark->system))
            return true;
    return false;
}

static void add_row(const Builder *builder, const Contender *a, const Contender *b, bool with_system)
{
    Comparisons *result = builder->result;
    const bool together = a->side->source == b->side->source &&
                          a->benchmark->campaign == b->benchmark->campaign &&
                          g_str_equal(a->benchmark->system, b->benchmark->system);
    const ComparisonOptions options = {.margin_percent = result->margin_percent,
                                       .metric = result->metric,
                                       .together = together,
                                       .sequential = together && b->spec && b->spec->until_decided,
                                       .tests = builder->usable->len / SIDE_COUNT};
    const ComparisonRow row = {
        .title = with_system ? g_strdup_printf(_("%s on %s"), b->benchmark->name, b->benchmark->system)
                             : g_strdup(b->benchmark->name),
        .sides = {describe_series(a), describe_series(b)},
        .unit = g_strdup(b->series->unit),
        .timed = g_str_equal(b->series->unit, UNIT_SECONDS),
        .comparison = comparison_new(a->runs, b->runs, &options),
    };
    g_ptr_array_add(result->rows, g_memdup2(&row, sizeof row));
    result->counts[row.comparison->outcome]++;
    result->rivals |= options.sequential;
    context_note(result, a, b, row.comparison);
}

static void find_geometric_mean(Comparisons *result)
{
    double sum = 0;
    for (guint i = 0; i < result->rows->len && !result->against_first; i++) {
        const double ratio = ((const ComparisonRow *)result->rows->pdata[i])->comparison->ratio;
        sum += ratio > 0 ? log(ratio) : 0;
        result->geometric_count += ratio > 0;
    }
    result->geometric_mean = result->geometric_count > 1 ? exp(sum / (double)result->geometric_count) : NAN;
}

static char *describe_side(const Builder *builder, SideName name)
{
    const Side *side = side_of(builder->sides, name);
    const Series *first = ((const Contender *)builder->usable->pdata[name])->benchmark;
    const bool single = builder->usable->len == SIDE_COUNT;
    if (builder->sides->against_first && name == SIDE_B && !single)
        return g_strdup(_("each of the others"));
    if (builder->sides->against_first)
        return single && systems_vary(builder) ? g_strdup_printf(_("%s on %s"), first->name, first->system)
                                               : g_strdup(first->name);
    if (side->kind == SIDE_SYSTEM)
        return g_strdup_printf(_("the system %s"), side->name);
    /* A benchmark that only has its campaign's or its file's name adds nothing to that. */
    if ((side->kind == SIDE_BENCHMARK || single) &&
        !g_str_equal(first->name, side_campaign(side, first)->name))
        return g_strdup_printf(_("%s, in %s"), first->name,
                               side->kind == SIDE_FILE ? side->name : side_campaign(side, first)->name);
    return g_strdup(side->name);
}

static bool compare_pairs(const Builder *builder, Progress *progress, GError **error)
{
    Comparisons *result = builder->result;
    const CampaignSpec *spec = ((const Contender *)builder->usable->pdata[SIDE_B])->spec;
    if (spec && !builder->request->margin_percent)
        result->margin_percent = spec->margin_percent;
    for (SideName name = 0; name < SIDE_COUNT; name++)
        result->labels[name] = describe_side(builder, name);
    const bool with_system = systems_vary(builder);
    for (guint i = 0; i < builder->usable->len; i += SIDE_COUNT) {
        if (progress_cancelled(progress, error))
            return false;
        add_row(builder, builder->usable->pdata[i + SIDE_A], builder->usable->pdata[i + SIDE_B], with_system);
    }
    find_geometric_mean(result);
    return true;
}

Comparisons *comparisons_new(Store *store, const ComparisonsRequest *request, Progress *progress,
                             GError **error)
{
    g_autoptr(Sides) sides = sides_find(store, &request->sides, progress, error);
    if (!sides)
        return NULL;
    g_autoptr(Comparisons) result = g_new(Comparisons, 1);
    *result = (Comparisons){
        .against_first = sides->against_first,
        .rivals = sides->against_first && sides->sides[SIDE_A].members->len > 1 &&
                  pairs_default(side_campaign(&sides->sides[SIDE_A], sides->sides[SIDE_A].members->pdata[0]),
                                sides->sides[SIDE_A].members) == PAIRING_FIRST,
        .metric = g_strdup(request->metric ? request->metric : METRIC_TIME),
        .margin_percent = request->margin_percent ? *request->margin_percent : COMPARISON_MARGIN_PERCENT,
        .rows = g_ptr_array_new_with_free_func(row_free),
        .geometric_mean = NAN,
        .warnings = g_ptr_array_ref(sides->notices),
        .differences = g_ptr_array_new_with_free_func(difference_free),
    };
    g_autoptr(GHashTable) contenders = g_hash_table_new_full(NULL, NULL, NULL, contender_free);
    g_autoptr(GHashTable) specs = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)spec_free);
    g_autoptr(GPtrArray) usable = g_ptr_array_new();
    g_autoptr(GArray) pairs =
        !sides->against_first ? pairs_match(sides->sides[SIDE_A].members, sides->sides[SIDE_B].members, NULL)
                              : pairs_within(sides->sides[SIDE_A].members, PAIRING_FIRST, NULL);
    const Builder builder = {request, sides, result, contenders, specs, usable};
    if (!check_matches(&builder, pairs, error) || !load_pairs(&builder, pairs, progress, error) ||
        (usable->len && !compare_pairs(&builder, progress, error)))
        return NULL;
    return g_steal_pointer(&result);
}

void comparisons_free(Comparisons *comparisons)
{
    g_free(comparisons->labels[SIDE_A]);
    g_free(comparisons->labels[SIDE_B]);
    g_free(comparisons->metric);
    g_ptr_array_unref(comparisons->rows);
    g_ptr_array_unref(comparisons->warnings);
    g_ptr_array_unref(comparisons->differences);
    g_free(comparisons);
}

char *comparisons_overview(const Comparisons *comparisons)
{
    if (comparisons->rows->len < 2)
        return NULL;
    const bool timed = ((const ComparisonRow *)comparisons->rows->pdata[0])->timed;
    GString *text = g_string_new(NULL);
    for (Outcome outcome = OUTCOME_COUNT; outcome-- > 0;)
        if (comparisons->counts[outcome])
            g_string_append_printf(text, "%s%zu %s", text->len ? ", " : "", comparisons->counts[outcome],
                                   outcome_label(outcome, timed));
    g_string_append(text, ". ");
    if (!isnan(comparisons->geometric_mean))
        g_string_append_printf(text, _("The geometric mean of %zu ratios is %s (%s). "),
                               comparisons->geometric_count, ratio_format(comparisons->geometric_mean).text,
                               ratio_format_change(comparisons->geometric_mean).text);
    g_string_append_printf(text, _("The %u intervals are widened to hold together at 99%% (Bonferroni)."),
                           comparisons->rows->len);
    return g_string_free(text, FALSE);
}
