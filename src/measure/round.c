#include "measure/round.h"

#include "base/random.h"
#include "measure/budget.h"

#include <math.h>

/* With fewer blocks within the maximum of runs, a comparison has too few observations. */
enum { USUAL_BLOCK_RUNS = 5, FEWEST_BLOCKS = 8 };

typedef struct {
    Entry *entry;
    guint stretch; /* its place in the round; runs that need the same setup have the same */
} DueRun;

void round_init(Round *round)
{
    *round = (Round){.due = g_array_new(FALSE, FALSE, sizeof(DueRun))};
}

void round_clear(Round *round)
{
    g_array_unref(round->due);
}

void round_abandon(Round *round)
{
    g_array_set_size(round->due, 0);
}

static bool wants_run(const Entry *entry)
{
    const Series *benchmark = entry->benchmark;
    return benchmark->stop == STOP_NONE && !entry->is_set_aside &&
           (entry->claims == 0 ||
            benchmark->good_runs + benchmark->failed_runs + entry->claims < benchmark->max_runs);
}

/* NULL unless it has rivals. */
static const Setup *rival_setup(const Setups *setups, const Entry *entry)
{
    const Setup *setup = setups_find(setups, entry->spec);
    return setup && setup->family ? setup : NULL;
}

/* Long enough for the runs to take as long as the setups between them, if the limits allow. */
static size_t count_block_runs(const Schedule *schedule, const Setups *setups, const GPtrArray *entries)
{
    g_autoptr(GHashTable) rivals = g_hash_table_new(NULL, NULL);
    double setups_s = 0, round_s = 0;
    double longest = INFINITY;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const Setup *setup = rival_setup(setups, entry);
        if (setup && g_hash_table_add(rivals, (void *)setup))
            setups_s += setup->cost_s;
        round_s += entry->turn_cost_s;
        /* Blocks grow with the runs so far, so that there are several whenever the benchmark stops. */
        const Series *benchmark = entry->benchmark;
        longest =
            fmin(longest, fmax((double)benchmark->good_runs, (double)benchmark->min_runs / FEWEST_BLOCKS));
        longest = fmin(longest, (double)benchmark->max_runs / FEWEST_BLOCKS);
    }
    if (g_hash_table_size(rivals) < 2)
        return 1;
    longest = fmin(ceil(longest), budget_rounds_left(schedule, round_s) / 2);
    const double wanted = fmax(USUAL_BLOCK_RUNS, round_s > 0 ? setups_s / round_s : 0);
    return (size_t)fmax(1, fmin(wanted, longest));
}

/* The setups that are in effect go first, so the blocks run A B, B A: that spares setups, and cancels a
 * trend. */
static guint stretch_of(const Setups *setups, const Entry *entry)
{
    const Setup *setup = rival_setup(setups, entry);
    return setup && !setup->in_effect ? setup->number : 0;
}

static int compare_latest_first(const void *first, const void *second)
{
    const DueRun *a = first, *b = second;
    return (a->stretch < b->stretch) - (a->stretch > b->stretch);
}

static int compare_places(const void *first, const void *second, void *places)
{
    const size_t a = ((const size_t *)places)[((const DueRun *)first)->entry->group];
    const size_t b = ((const size_t *)places)[((const DueRun *)second)->entry->group];
    return (a > b) - (a < b);
}

/* Benchmarks that are compared follow one another, so that they meet the same machine however large the
 * suite. The groups, and the runs within each, stay shuffled. */
static void gather_groups(DueRun *runs, size_t count, const Schedule *schedule)
{
    g_autofree size_t *places = g_new(size_t, schedule->entries->len);
    for (size_t i = 0; i < count; i++)
        places[runs[i].entry->group] = i;
    g_qsort_with_data(runs, (int)count, sizeof *runs, compare_places, places); /* which is stable */
}

static void plan(Round *round, Schedule *schedule, const Setups *setups)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    for (guint i = 0; i < schedule->entries->len; i++)
        if (wants_run(schedule->entries->pdata[i]))
            g_ptr_array_add(entries, schedule->entries->pdata[i]);
    if (entries->len == 0)
        return;
    budget_plan_round(schedule, entries);
    g_autofree size_t *order = g_new(size_t, entries->len);
    round->number = ++schedule->round;
    Random random = random_stream(schedule->spec->seed, (uint64_t)round->number);
    for (size_t left = count_block_runs(schedule, setups, entries); left > 0; left--) {
        random_permutation(&random, order, entries->len);
        for (guint i = 0; i < entries->len; i++) {
            /* A hang is told by the time of the side that it is compared with, which is defined before it. */
            const bool in_order = round->number == 1 && schedule->spec->until_decided;
            Entry *entry = entries->pdata[in_order ? entries->len - 1 - i : order[i]];
            const DueRun run = {entry, stretch_of(setups, entry)};
            g_array_append_val(round->due, run);
        }
        gather_groups(&g_array_index(round->due, DueRun, round->due->len - entries->len), entries->len,
                      schedule);
    }
    g_array_sort(round->due, compare_latest_first); /* which is stable */
}

Entry *round_claim(Round *round, Schedule *schedule, const Setups *setups)
{
    for (;;) {
        if (round->due->len == 0)
            plan(round, schedule, setups);
        if (round->due->len == 0)
            return NULL;
        const DueRun run = g_array_index(round->due, DueRun, round->due->len - 1);
        g_array_set_size(round->due, round->due->len - 1);
        if (wants_run(run.entry)) {
            run.entry->claims++;
            return run.entry;
        }
    }
}

void round_release(Entry *entry)
{
    entry->claims--;
}

bool round_is_over(const Round *round)
{
    for (guint i = round->due->len; i-- > 0;)
        if (wants_run(g_array_index(round->due, DueRun, i).entry))
            return false;
    return true;
}
