#include "measure/round.h"

#include "base/random.h"
#include "measure/budget.h"

#include <math.h>

enum {
    USUAL_BLOCK_ROUNDS = 5,
    FEWEST_BLOCKS = 4, /* within the maximum of runs */
    BLOCK_GROWTH =
        3, /* a block has at most this many times the rounds before it, so that answers come early */
};

typedef struct {
    Entry *entry;
    gint64 round;
    guint stretch; /* its place in the block; runs that need the same setup have the same */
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
static size_t count_block_rounds(const Schedule *schedule, const Setups *setups, const GPtrArray *entries)
{
    g_autoptr(GHashTable) rivals = g_hash_table_new(NULL, NULL);
    double setups_s = 0, round_s = 0;
    size_t runs = G_MAXSIZE, max_runs = G_MAXSIZE;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const Setup *setup = rival_setup(setups, entry);
        if (setup && g_hash_table_add(rivals, (void *)setup))
            setups_s += setup->cost_s;
        round_s += entry->turn_cost_s;
        runs = MIN(runs, entry->benchmark->good_runs);
        max_runs = MIN(max_runs, entry->benchmark->max_runs);
    }
    if (g_hash_table_size(rivals) < 2)
        return 1;
    double rounds = fmax(USUAL_BLOCK_ROUNDS, fmin(setups_s / round_s, (double)(BLOCK_GROWTH * runs)));
    rounds = fmin(rounds, ceil((double)max_runs / FEWEST_BLOCKS));
    return (size_t)fmax(1, fmin(rounds, budget_rounds_left(schedule, round_s)));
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
    return a->stretch != b->stretch ? (a->stretch < b->stretch) - (a->stretch > b->stretch)
                                    : (a->round < b->round) - (a->round > b->round);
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
    for (size_t left = count_block_rounds(schedule, setups, entries); left > 0; left--) {
        Random random = random_stream(schedule->spec->seed, (uint64_t)++schedule->round);
        random_permutation(&random, order, entries->len);
        for (guint i = 0; i < entries->len; i++) {
            Entry *entry = entries->pdata[order[i]];
            const DueRun run = {entry, schedule->round, stretch_of(setups, entry)};
            g_array_append_val(round->due, run);
        }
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
            round->number = run.round;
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
