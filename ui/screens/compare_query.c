#include "ui/screens/compare_query.h"

#include "base/text.h"
#include "view/shape.h"

/* Of each kind, in the list to choose from. */
enum { MOST_NAMES = 20000, NEWEST_CAMPAIGNS = 20 };

Question contrast_question(const ContrastRequest *request, StoreId campaign)
{
    return (Question){.names = {request->names[SIDE_A], request->names[SIDE_B], request->within, request->by,
                                request->better},
                      .metric = request->metric,
                      .option = request->margin_permille,
                      .version = campaign};
}

const char *contrast_name(SelectionKind kind, const char *name)
{
    g_autofree char *prefixed = g_strconcat(selection_prefixes[kind], name, NULL);
    return g_intern_string(prefixed);
}

static void *answer_contrast(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const double margin_percent = (double)question->option / 10;
    const Direction better =
        g_strcmp0(question->names[4], direction_names[BETTER_HIGHER]) == 0 ? BETTER_HIGHER : BETTER_LOWER;
    ComparisonsRequest request = {.names = {question->names[0], question->names[1]},
                                  .within = question->names[2],
                                  .by = question->names[3],
                                  .metric = question->metric,
                                  .better = question->names[4] ? &better : NULL,
                                  .margin_percent = question->option ? &margin_percent : NULL};
    const Sources *sources = inquiry->sources;
    const bool opened_as_pair =
        !request.names[SIDE_A] && sources->baseline && inquiry->campaign->id == sources->candidate;
    g_autoptr(Campaign) baseline =
        opened_as_pair ? store_campaign(inquiry->store, sources->baseline, NULL) : NULL;
    if (baseline) {
        request.names[SIDE_A] = contrast_name(SELECT_CAMPAIGN, baseline->name);
        request.names[SIDE_B] = contrast_name(SELECT_CAMPAIGN, inquiry->campaign->name);
    }
    Comparisons *comparisons = request.names[SIDE_A]
                                   ? comparisons_find(inquiry->store, &request, inquiry->progress, error)
                                   : comparisons_of_campaign(inquiry->store, inquiry->campaign->id, &request,
                                                             inquiry->progress, error);
    if (!comparisons)
        return NULL;
    Contrast *contrast = g_new(Contrast, 1);
    *contrast = (Contrast){comparisons, g_ptr_array_new_with_free_func((GDestroyNotify)shape_free)};
    for (guint i = 0; i < comparisons->rows->len; i++)
        for (SideName side = 0; side < SIDE_COUNT; side++)
            g_ptr_array_add(contrast->shapes,
                            shape_new(comparisons_row(comparisons, i)->comparison->samples[side]));
    return contrast;
}

static void free_contrast(void *data)
{
    Contrast *contrast = data;
    g_ptr_array_unref(contrast->shapes);
    comparisons_free(contrast->comparisons);
    g_free(contrast);
}

static void put_newest_first(Store *store, GPtrArray *names)
{
    StoreId id = STORE_ID_MAX;
    for (gint moved = 0;
         moved < NEWEST_CAMPAIGNS && store_newest_campaign(store, NULL, 0, id - 1, &id, NULL) && id;
         moved++) {
        g_autoptr(Campaign) campaign = store_campaign(store, id, NULL);
        guint index;
        if (!campaign || !g_ptr_array_find_with_equal_func(names, campaign->name, g_str_equal, &index))
            return;
        g_ptr_array_insert(names, moved, g_ptr_array_steal_index(names, index));
    }
}

/* What cannot be read is left out: the comparison itself reports a broken store. */
static void *answer_roster(const Inquiry *inquiry, G_GNUC_UNUSED GError **error)
{
    Roster *roster = g_new(Roster, 1);
    for (SelectionKind kind = 0; kind < SELECT_FILE; kind++) {
        GPtrArray *names = store_names(inquiry->store, (SeriesField)kind, MOST_NAMES, NULL);
        roster->names[kind] = names ? names : g_ptr_array_new();
        text_sort(roster->names[kind]);
    }
    put_newest_first(inquiry->store, roster->names[SELECT_CAMPAIGN]);
    roster->metrics = g_ptr_array_new_with_free_func(g_free);
    const Series *benchmark = inquiry->question.benchmark;
    g_autoptr(RunTable) runs = run_table_new(LOAD_ALL_METRICS);
    if (benchmark)
        store_read_runs(inquiry->store, benchmark->id, runs, inquiry->progress, NULL);
    g_autoptr(GPtrArray) columns = run_table_columns(runs);
    for (guint i = 0; i < columns->len; i++)
        if (((const MetricColumn *)columns->pdata[i])->name)
            g_ptr_array_add(roster->metrics, g_strdup(((const MetricColumn *)columns->pdata[i])->name));
    return roster;
}

static void free_roster(void *data)
{
    Roster *roster = data;
    for (SelectionKind kind = 0; kind < SELECT_FILE; kind++)
        g_ptr_array_unref(roster->names[kind]);
    g_ptr_array_unref(roster->metrics);
    g_free(roster);
}

const QueryType contrast_query = {answer_contrast, free_contrast, JOB_URGENT, .kept_frames = 20,
                                  .follows_campaign = true};
const QueryType roster_query = {answer_roster, free_roster, JOB_URGENT, .kept_frames = 0};
