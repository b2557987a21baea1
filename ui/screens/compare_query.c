#include "ui/screens/compare_query.h"

#include "results/pairs.h"

enum { EARLIER_CAMPAIGNS_TRIED = 8 };

Question contrast_question(const ContrastRequest *request, StoreId campaign)
{
    return (Question){.names = {request->names[SIDE_A], request->names[SIDE_B], request->within},
                      .metric = request->metric,
                      .option = request->margin_permille,
                      .version = campaign};
}

static ContrastRequest request_of(const Question *question)
{
    return (ContrastRequest){{question->names[0], question->names[1]},
                             question->names[2],
                             question->metric,
                             (int)question->option};
}

const char *contrast_name(SideKind kind, const char *name)
{
    g_autofree char *prefixed = g_strconcat(side_prefixes[kind], name, NULL);
    return g_intern_string(prefixed);
}

static Contrast *contrast_new(const Inquiry *inquiry, const ContrastRequest *request, GError **error)
{
    const double margin_percent = request->margin_permille / 10.0;
    const ComparisonsRequest wanted = {
        .sides = {{request->names[SIDE_A], request->names[SIDE_B]}, request->within, NULL},
        .metric = request->metric,
        .margin_percent = request->margin_permille ? &margin_percent : NULL,
    };
    Comparisons *comparisons = comparisons_new(inquiry->store, &wanted, inquiry->progress, error);
    if (!comparisons)
        return NULL;
    Contrast *contrast = g_new(Contrast, 1);
    *contrast = (Contrast){comparisons,
                           {request->names[SIDE_A], request->names[SIDE_B]},
                           g_ptr_array_new_with_free_func((GDestroyNotify)shape_free)};
    for (guint i = 0; i < comparisons->rows->len; i++)
        for (SideName side = 0; side < SIDE_COUNT; side++)
            g_ptr_array_add(
                contrast->shapes,
                shape_new(((const ComparisonRow *)comparisons->rows->pdata[i])->comparison->samples[side]));
    return contrast;
}

/* The newest earlier campaign that has something in common with the one on show, or NULL. */
static Contrast *contrast_with_earlier(const Inquiry *inquiry, ContrastRequest request)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns(inquiry->store, NULL);
    Contrast *contrast = NULL;
    request.names[SIDE_B] = contrast_name(SIDE_CAMPAIGN, inquiry->campaign->name);
    for (guint i = campaigns ? campaigns->len : 0, tried = 0;
         i-- > 0 && !contrast && tried < EARLIER_CAMPAIGNS_TRIED;) {
        const Campaign *earlier = campaigns->pdata[i];
        if (earlier->id >= inquiry->campaign->id)
            continue;
        request.names[SIDE_A] = contrast_name(SIDE_CAMPAIGN, earlier->name);
        contrast = contrast_new(inquiry, &request, NULL);
        tried++;
    }
    return contrast;
}

/* The first two systems of a campaign that ran on several, or NULL. */
static Contrast *contrast_of_systems(const Inquiry *inquiry, const GPtrArray *benchmarks,
                                     ContrastRequest request)
{
    for (guint i = 1; inquiry->campaign->host && i < benchmarks->len; i++) {
        const Series *first = benchmarks->pdata[0], *other = benchmarks->pdata[i];
        if (other->good_runs == 0 || g_str_equal(other->system, first->system))
            continue;
        request.names[SIDE_A] = contrast_name(SIDE_SYSTEM, first->system);
        request.names[SIDE_B] = contrast_name(SIDE_SYSTEM, other->system);
        request.within = contrast_name(SIDE_CAMPAIGN, inquiry->campaign->name);
        return contrast_new(inquiry, &request, NULL);
    }
    return NULL;
}

static void *answer_contrast(const Inquiry *inquiry, GError **error)
{
    ContrastRequest request = request_of(&inquiry->question);
    if (request.names[SIDE_A])
        return contrast_new(inquiry, &request, error);
    g_autoptr(GPtrArray) benchmarks = store_series(inquiry->store, inquiry->campaign->id, error);
    if (!benchmarks)
        return NULL;
    Contrast *contrast = contrast_of_systems(inquiry, benchmarks, request);
    if (!contrast && !(pairs_default(inquiry->campaign, benchmarks) == PAIRING_FIRST))
        contrast = contrast_with_earlier(inquiry, request);
    request.names[SIDE_A] = contrast_name(SIDE_CAMPAIGN, inquiry->campaign->name);
    return contrast ? contrast : contrast_new(inquiry, &request, error);
}

static void free_contrast(void *data)
{
    Contrast *contrast = data;
    g_ptr_array_unref(contrast->shapes);
    comparisons_free(contrast->comparisons);
    g_free(contrast);
}

static void add_once(GPtrArray *names, GHashTable *seen, const char *name)
{
    if (g_hash_table_contains(seen, name))
        return;
    g_ptr_array_add(names, g_strdup(name));
    g_hash_table_add(seen, names->pdata[names->len - 1]);
}

static void free_roster(void *data)
{
    Roster *roster = data;
    g_ptr_array_unref(roster->benchmarks);
    g_ptr_array_unref(roster->systems);
    g_ptr_array_unref(roster->metrics);
    g_free(roster);
}

/* What cannot be read is left out: the comparison itself reports a broken store. */
static void *answer_roster(const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){g_ptr_array_new_with_free_func(g_free), g_ptr_array_new_with_free_func(g_free),
                       g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) seen_benchmarks = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) seen_systems = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) campaigns = store_campaigns(inquiry->store, NULL);
    for (guint i = campaigns ? campaigns->len : 0; i-- > 0;) {
        g_autoptr(GPtrArray) benchmarks =
            store_series(inquiry->store, ((const Campaign *)campaigns->pdata[i])->id, NULL);
        for (guint j = 0; benchmarks && j < benchmarks->len; j++) {
            add_once(roster->benchmarks, seen_benchmarks, ((const Series *)benchmarks->pdata[j])->name);
            add_once(roster->systems, seen_systems, ((const Series *)benchmarks->pdata[j])->system);
        }
    }
    const Series *benchmark = inquiry->question.benchmark;
    g_autoptr(RunTable) runs =
        benchmark ? store_load_runs(inquiry->store, benchmark->id, LOAD_ALL_METRICS, NULL) : NULL;
    for (size_t i = 0; runs && i < runs->metric_count; i++)
        g_ptr_array_add(roster->metrics, g_strdup(runs->metrics[i].name));
    return roster;
}

const QueryType contrast_query = {answer_contrast, free_contrast, JOB_URGENT, .kept_frames = 20,
                                  .follows_campaign = true};
const QueryType roster_query = {answer_roster, free_roster, JOB_URGENT, .kept_frames = 0};
