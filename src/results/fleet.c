#include "results/fleet.h"

#include "stats/hypothesis.h"
#include "store/raw.h"

#include <math.h>

/* A node stands apart if its median differs by this much, and its ranks at this level, which is shared among
 * all of the system's nodes and benchmarks (Bonferroni). */
#define APART_PERCENT 5.0
#define APART_LEVEL 0.01
enum { FEWEST_RUNS = 5 };

/* One node's runs of one benchmark. */
typedef struct {
    guint machine;
    SortedSample *sample;
    double median_s;
} Share;

/* One system, while it is read. */
typedef struct {
    Fleet *fleet;
    const char *system;
    guint first;        /* of its machines */
    GPtrArray *spreads; /* for each of those, a GArray with each benchmark's noise */
    size_t benchmark_count, finished;
    GHashTable *node_names; /* by the id of each of the campaign's machine records */
} Survey;

static FleetMachine *machine_at(const Fleet *fleet, guint index)
{
    return &g_array_index(fleet->machines, FleetMachine, index);
}

/* Takes over the texts of `status`. */
static void add_machine(Survey *survey, NodeStatus *status)
{
    const FleetMachine machine = {.status = *status, .noise_percent = NAN};
    *status = (NodeStatus){0};
    g_array_append_val(survey->fleet->machines, machine);
    g_ptr_array_add(survey->spreads, g_array_new(FALSE, FALSE, sizeof(double)));
}

static guint find_machine(Survey *survey, const char *name)
{
    guint index = survey->first;
    while (index < survey->fleet->machines->len &&
           g_strcmp0(machine_at(survey->fleet, index)->status.name, name) != 0)
        index++;
    if (index == survey->fleet->machines->len)
        add_machine(
            survey,
            &(NodeStatus){.system = g_strdup(survey->system), .name = g_strdup(name), .state = NODE_ENDED});
    return index;
}

static int compare_medians(const void *a, const void *b)
{
    const double first = ((const Share *)a)->median_s, second = ((const Share *)b)->median_s;
    return (first > second) - (first < second);
}

/* The typical node is the middle one, or the faster of two in the middle. */
static void judge_shares(const Survey *survey, GArray *shares, const char *benchmark)
{
    Fleet *fleet = survey->fleet;
    g_array_sort(shares, compare_medians);
    const Share *typical = &g_array_index(shares, Share, (shares->len - 1) / 2);
    const double level = APART_LEVEL / (double)(survey->benchmark_count * (shares->len - 1));
    for (guint i = 0; i < shares->len; i++) {
        const Share *share = &g_array_index(shares, Share, i);
        const double shift_percent = 100 * (share->median_s / typical->median_s - 1);
        const SortedSample *const pair[] = {share->sample, typical->sample};
        if (!(fabs(shift_percent) >= APART_PERCENT && hypothesis_kruskal_wallis(pair, 2).p < level))
            continue;
        Apartness *apart = &machine_at(fleet, share->machine)->apart;
        apart->benchmarks++;
        if (fabs(shift_percent) > fabs(apart->shift_percent))
            *apart = (Apartness){apart->benchmarks, g_string_chunk_insert_const(fleet->texts, benchmark),
                                 machine_at(fleet, typical->machine)->status.name, shift_percent};
    }
}

static void clear_share(void *share)
{
    g_free(((Share *)share)->sample);
}

static SortedSample *sort_array(const GArray *values)
{
    return sample_sort((const void *)values->data, values->len);
}

/* A GArray of times for the name of each node that took some of the runs. */
static GHashTable *times_by_node(const Survey *survey, const RunTable *runs)
{
    GHashTable *nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < runs->count; i++) {
        char *name = g_hash_table_lookup(survey->node_names, &runs->machines[i]);
        if (!name)
            continue;
        if (!g_hash_table_contains(nodes, name))
            g_hash_table_insert(nodes, name, g_array_new(FALSE, FALSE, sizeof(double)));
        g_array_append_val(g_hash_table_lookup(nodes, name), runs->metrics[0].values[i]);
    }
    return nodes;
}

static bool add_benchmark(Survey *survey, Store *store, const Series *benchmark, GError **error)
{
    g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_TIME_ONLY, error);
    if (!runs)
        return false;
    g_autoptr(GHashTable) nodes = times_by_node(survey, runs);
    g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(Share));
    g_array_set_clear_func(shares, clear_share);
    GHashTableIter each;
    g_hash_table_iter_init(&each, nodes);
    for (void *name, *times_s; g_hash_table_iter_next(&each, &name, &times_s);) {
        const guint index = find_machine(survey, name);
        machine_at(survey->fleet, index)->runs += ((const GArray *)times_s)->len;
        g_autoptr(SortedSample) sample = sort_array(times_s);
        if (sample->count < FEWEST_RUNS)
            continue;
        const double median_s = sample_quantile(sample, 0.5);
        const double spread =
            100 * (sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25)) / median_s;
        g_array_append_val(survey->spreads->pdata[index - survey->first], spread);
        const Share share = {index, g_steal_pointer(&sample), median_s};
        g_array_append_val(shares, share);
    }
    if (shares->len > 1)
        judge_shares(survey, shares, benchmark->name);
    return true;
}

static bool read_system(Survey *survey, Store *store, const GPtrArray *benchmarks, GError **error)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (guint i = 0; i < benchmarks->len; i++) {
        Series *benchmark = benchmarks->pdata[i];
        if (!g_str_equal(benchmark->system, survey->system))
            continue;
        g_ptr_array_add(own, benchmark);
        survey->finished += benchmark->stop != STOP_NONE && benchmark->stop != STOP_USER;
    }
    survey->benchmark_count = own->len;
    for (guint i = 0; i < own->len; i++)
        if (!add_benchmark(survey, store, own->pdata[i], error))
            return false;
    for (guint i = 0; i < survey->spreads->len; i++) {
        FleetMachine *machine = machine_at(survey->fleet, survey->first + i);
        g_autoptr(SortedSample) spreads = sort_array(survey->spreads->pdata[i]);
        machine->noise_percent = spreads->count ? sample_quantile(spreads, 0.5) : NAN;
        machine->system_finished = survey->finished;
        machine->system_benchmarks = survey->benchmark_count;
    }
    return true;
}

static void clear_machine(void *machine)
{
    node_status_clear(&((FleetMachine *)machine)->status);
}

Fleet *fleet_load(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(Fleet) fleet = g_new(Fleet, 1);
    *fleet = (Fleet){g_array_new(FALSE, FALSE, sizeof(FleetMachine)), g_string_chunk_new(256)};
    g_array_set_clear_func(fleet->machines, clear_machine);
    g_autoptr(GPtrArray) nodes = store_nodes(store, campaign, error);
    if (!nodes)
        return NULL;
    if (nodes->len == 0 || (nodes->len == 1 && node_is_local(nodes->pdata[0])))
        return g_steal_pointer(&fleet);
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    g_autoptr(GPtrArray) records = benchmarks ? store_machines(store, campaign->id, error) : NULL;
    if (!records)
        return NULL;
    g_autoptr(GHashTable) node_names = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < records->len; i++) {
        StoredMachine *record = records->pdata[i];
        g_hash_table_insert(node_names, &record->id, record->node);
    }
    for (guint i = 0; i < nodes->len;) {
        g_autoptr(GPtrArray) spreads = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
        Survey survey = {fleet, ((const NodeStatus *)nodes->pdata[i])->system, fleet->machines->len,
                         .spreads = spreads, .node_names = node_names};
        while (i < nodes->len && g_str_equal(((const NodeStatus *)nodes->pdata[i])->system, survey.system))
            add_machine(&survey, nodes->pdata[i++]);
        if (!read_system(&survey, store, benchmarks, error))
            return NULL;
    }
    return g_steal_pointer(&fleet);
}

void fleet_free(Fleet *fleet)
{
    g_array_unref(fleet->machines);
    g_string_chunk_free(fleet->texts);
    g_free(fleet);
}
