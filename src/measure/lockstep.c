#include "measure/lockstep.h"

#include "base/error.h"
#include "base/random.h"
#include "results/pairs.h"
#include "spec/collisions.h"

#include <math.h>

enum {
    /* Lockstep rounds for each ordinary one. Until the ordinary ones have their minimum, the checks need them
     * and nothing can end, so they get a larger share. */
    ROUNDS_AT_FIRST = 3,
    ROUNDS_LATER = 9,
    RUNS_FOR_CHECKS = 8, /* counts as their minimum where that is lower */
    ROUNDS_TO_LIFT_DOUBT = 60,
    RUNS_ON_REQUEST = 100,
    LOOKS_PER_DOUBLING = 20, /* keeps the cost of looking proportional to the number of rounds */
    OVERHEAD_OPERATIONS = 2, /* with 1, Go calls the function once less */
    MOST_PADDING = 4096,     /* a page, so that the stack takes every alignment */
};

/* They alternate, so that a ratio which depends on the slice shows. */
static const double slices_s[] = {0.001, 0.004};

/* A side that takes this many times its longest ordinary run, and a second more, has failed. */
#define HANG_FACTOR 20.0

/* A benchmark that times less than this share of its operations stops its timer within them. */
#define LEAST_TIMED_SHARE 0.85

/* Sides that are expected to differ by less go at one pace. Otherwise the one that is thought faster would
 * always trail the other, find their common input in the cache, and so confirm the guess. An ordinary run is
 * too noisy to tell a small difference. */
#define ALIKE_IN_ROUNDS 0.05
#define ALIKE_IN_RUNS 0.25

/* Of the margin: an interval that reaches no further from the ratio needs no more rounds. */
#define NARROW_SHARE 0.1

static bool are_rivals(const Setups *setups, const BenchmarkSpec *a, const BenchmarkSpec *b)
{
    const Setup *one = setups_find(setups, a), *other = setups_find(setups, b);
    return one && other && one != other && one->family != 0 && one->family == other->family;
}

/* As collision_between. */
static char *find_obstacle(const Setups *setups, const BenchmarkSpec *a, const BenchmarkSpec *b)
{
    if (!a->argv != !b->argv)
        return g_strdup(_("one is a command and the other a Go benchmark"));
    return are_rivals(setups, a, b) ? g_strdup(_("their setups undo each other; build each in its own place"))
                                    : collision_between(a, b);
}

bool lockstep_check(Store *store, StoreId campaign, const CampaignSpec *spec, GError **error)
{
    g_autoptr(Campaign) stored = store_campaign(store, campaign, error);
    g_autoptr(GPtrArray) series = stored ? store_series(store, campaign, error) : NULL;
    if (!series)
        return false;
    g_autoptr(GArray) pairs = pairs_planned(stored, series);
    /* The benchmarks of a Go package may be yet to be found. */
    if (pairs->len == 0 && !(spec_has_go(spec) && (spec->by || spec->against_first)))
        return error_set(
            error, ERROR_INPUT,
            _("lockstep needs two benchmarks that are compared on one machine; give two commands, "
              "--by or --against-first"));
    g_autoptr(Setups) setups = setups_new(spec);
    for (guint i = 0; i < pairs->len; i++) {
        const Series *const *sides = g_array_index(pairs, SeriesPair, i).members;
        g_autofree char *obstacle = find_obstacle(setups, spec->benchmarks->pdata[sides[SIDE_A]->entry],
                                                  spec->benchmarks->pdata[sides[SIDE_B]->entry]);
        if (obstacle)
            return error_set(error, ERROR_INPUT,
                             _("\"%s\" and \"%s\" cannot run at once, as lockstep needs: %s"),
                             sides[SIDE_A]->name, sides[SIDE_B]->name, obstacle);
    }
    return true;
}

static Comparison *compare(const Schedule *schedule, const EntryPair *pair)
{
    ComparisonOptions options = schedule_comparison_options(schedule, pair);
    options.skip_shifts = true;
    return comparison_new(pair->a->runs, pair->b->runs, &options);
}

bool lockstep_take_up(Schedule *schedule, GError **error)
{
    for (guint i = 0; i < schedule->pairs->len; i++) {
        EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, i);
        g_autoptr(Comparison) comparison = compare(schedule, pair);
        if (comparison->outcome != OUTCOME_UNDECIDED || pair->a->benchmark->stop == STOP_FAILED ||
            pair->b->benchmark->stop == STOP_FAILED)
            continue;
        pair->is_decided = false;
        if (!schedule_reopen(schedule, pair->a, RUNS_ON_REQUEST, error) ||
            !schedule_reopen(schedule, pair->b, RUNS_ON_REQUEST, error))
            return false;
    }
    return true;
}

void lockstep_init(Lockstep *lockstep)
{
    *lockstep = (Lockstep){.due = g_array_new(FALSE, FALSE, sizeof(guint))};
}

void lockstep_clear(Lockstep *lockstep)
{
    g_array_unref(lockstep->due);
}

void lockstep_abandon(Lockstep *lockstep)
{
    g_array_set_size(lockstep->due, 0);
    lockstep->prepared = 0;
    lockstep->has_overhead = false;
}

static bool can_run(const Entry *entry)
{
    return entry->benchmark->stop == STOP_NONE && !entry->is_set_aside && entry->last_run.time_s > 0 &&
           entry->last_run.cpus > 0;
}

static size_t count_wanted(const Schedule *schedule, const EntryPair *pair)
{
    g_autoptr(Comparison) comparison = compare(schedule, pair);
    const LockstepState state = comparison->lockstep.state;
    if (state > LOCKSTEP_CONTRADICTED || pair->is_decided)
        return 0;
    if (state > LOCKSTEP_USED)
        return pair->lockstep->len < ROUNDS_TO_LIFT_DOUBT;
    const double reach = log(comparison->interval.high / comparison->interval.low) / 2;
    if (state == LOCKSTEP_USED && reach < NARROW_SHARE * schedule->spec->margin_percent / 100)
        return 0;
    if (state == LOCKSTEP_USED && reach < M_SQRT2 * comparison->lockstep.estimate.allowance)
        return 1; /* more would hardly narrow it */
    const Series *series = pair->b->benchmark;
    if (series->good_runs >= MAX(series->min_runs, RUNS_FOR_CHECKS))
        return ROUNDS_LATER;
    /* A verdict that only waits for the minimum of ordinary runs gets those sooner. */
    const bool has_winner = comparison->outcome == OUTCOME_SLOWER || comparison->outcome == OUTCOME_FASTER;
    return state == LOCKSTEP_USED && has_winner && schedule->spec->until_decided ? 1 : ROUNDS_AT_FIRST;
}

static bool add_round(Schedule *schedule, EntryPair *pair, const LockstepRound *round, GError **error)
{
    g_array_append_val(pair->lockstep, *round);
    return store_add_lockstep_round(schedule->store, pair->a->benchmark->id, pair->b->benchmark->id, round,
                                    error);
}

bool lockstep_plan(Lockstep *lockstep, Schedule *schedule, const Setups *setups, GError **error)
{
    static const LockstepRound impossible = {.sides = {{.time_s = NAN}, {.time_s = NAN}}};
    lockstep_abandon(lockstep);
    lockstep->revision = schedule->revision;
    for (guint i = schedule->pairs->len; schedule->spec->lockstep && i-- > 0;) {
        EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, i);
        if (!can_run(pair->a) || !can_run(pair->b))
            continue;
        if (schedule->round >= pair->next_share) {
            pair->next_share = schedule->round + 1 + schedule->round / LOOKS_PER_DOUBLING;
            pair->share = count_wanted(schedule, pair);
            /* Rival setups, and a Go package's pairs, may show only once the campaign runs. */
            g_autofree char *obstacle =
                pair->share ? find_obstacle(setups, pair->a->spec, pair->b->spec) : NULL;
            pair->share = obstacle ? 0 : pair->share;
            if (obstacle && !add_round(schedule, pair, &impossible, error))
                return false;
        }
        const Setup *one = setups_find(setups, pair->a->spec), *other = setups_find(setups, pair->b->spec);
        for (size_t n = 0; (!one || one->in_effect) && (!other || other->in_effect) && n < pair->share; n++)
            g_array_append_val(lockstep->due, i);
    }
    return true;
}

static void end_round(Lockstep *lockstep)
{
    g_array_set_size(lockstep->due, lockstep->due->len - 1);
    lockstep->prepared = 0;
    lockstep->has_overhead = false;
}

EntryPair *lockstep_next(Lockstep *lockstep, const Schedule *schedule)
{
    if (lockstep->revision != schedule->revision)
        lockstep_abandon(lockstep);
    for (; lockstep->due->len > 0; end_round(lockstep)) {
        const guint index = g_array_index(lockstep->due, guint, lockstep->due->len - 1);
        EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, index);
        if (pair->share > 0 && can_run(pair->a) && can_run(pair->b))
            return pair;
    }
    return NULL;
}

static double last_cpu_time_s(const Entry *entry)
{
    return entry->last_run.time_s * entry->last_run.cpus;
}

/* What each side is expected to take, in any unit. Ordinary runs are too noisy for that once there are
 * rounds.
 */
static void expect_times(const EntryPair *pair, double expected_s[SIDE_COUNT])
{
    enum { RECENT_ROUNDS = 8 };
    const GArray *rounds = pair->lockstep;
    const size_t count = MIN(rounds->len, RECENT_ROUNDS);
    double ratios[RECENT_ROUNDS] = {last_cpu_time_s(pair->b) / last_cpu_time_s(pair->a)};
    for (size_t i = 0; i < count; i++) {
        const LockstepSide *sides = g_array_index(rounds, LockstepRound, rounds->len - 1 - i).sides;
        ratios[i] = sides[SIDE_B].time_s / sides[SIDE_A].time_s;
    }
    const double ratio = quantile_of(ratios, MAX(count, 1), 0.5);
    expected_s[SIDE_A] = 1;
    expected_s[SIDE_B] = fabs(log(ratio)) < (count ? ALIKE_IN_ROUNDS : ALIKE_IN_RUNS) ? 1 : ratio;
}

/* A round then starts with a launch of almost no operations, which shows what all else costs. */
static bool wants_overhead(const Lockstep *lockstep)
{
    return lockstep->operations >= 10 * OVERHEAD_OPERATIONS && !lockstep->has_overhead;
}

void lockstep_launch(Lockstep *lockstep, const Schedule *schedule, const Launch launches[2],
                     Connection *connection)
{
    const EntryPair *pair = lockstep_next(lockstep, schedule);
    const Entry *const entries[] = {pair->a, pair->b};
    const size_t number = pair->lockstep->len;
    lockstep->slice_s = slices_s[number % G_N_ELEMENTS(slices_s)];
    lockstep->swapped = number / G_N_ELEMENTS(slices_s) % 2;
    Random random = random_stream(~schedule->spec->seed, number);
    g_autofree char *filler = g_strnfill(random_below(&random, MOST_PADDING), 'x');
    double expected_s[SIDE_COUNT];
    expect_times(pair, expected_s);
    const BenchmarkKind *kind = kind_of(pair->b->benchmark);
    const double slower_s = fmax(last_cpu_time_s(pair->a), last_cpu_time_s(pair->b));
    lockstep->operations = kind->fix_work ? kind->count_operations(pair->b->spec, slower_s) : 1;

    g_autoptr(GPtrArray) lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    Launch ordered[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        Launch *launch = &ordered[side != lockstep->swapped];
        *launch = launches[side];
        char **env = g_environ_setenv(g_strdupv(entries[side]->spec->env), "VARSCOPE_PADDING", filler, TRUE);
        char **words = g_strdupv((char **)launch->argv);
        if (kind->fix_work)
            words =
                kind->fix_work(words, wants_overhead(lockstep) ? OVERHEAD_OPERATIONS : lockstep->operations);
        g_ptr_array_add(lists, env);
        g_ptr_array_add(lists, words);
        launch->env = (const char *const *)env;
        launch->argv = (const char *const *)words;
        launch->expected_s = expected_s[side];
        if (launch->timeout_s == 0)
            launch->timeout_s = 1 + HANG_FACTOR * fmax(pair->a->longest_turn_s, pair->b->longest_turn_s);
    }
    connection_launch_lockstep(connection, ordered, lockstep->slice_s);
}

static double cpu_time_s(const LaunchResult *result)
{
    return result->usage.user_s + result->usage.system_s;
}

/* The CPU time of one operation, for a kind that times itself and says `reported_s`. That counts the other
 * side's slices too, and on a busy machine only roughly tells which share of the process was timed. */
static double operation_time_s(const Lockstep *lockstep, SideName side, const LaunchResult *result,
                               double reported_s)
{
    const double cpu_s = cpu_time_s(result);
    const double scaled_s = reported_s * cpu_s / result->time_s;
    const double added_s =
        (cpu_s - lockstep->overhead_s[side]) / (lockstep->operations - OVERHEAD_OPERATIONS);
    return lockstep->has_overhead && added_s > 0 && scaled_s > LEAST_TIMED_SHARE * added_s ? added_s
                                                                                           : scaled_s;
}

static bool read_side(const Lockstep *lockstep, const Schedule *schedule, const EntryPair *pair,
                      SideName name, const LaunchResult *result, LockstepSide *side, GError **error)
{
    const Entry *entry = name == SIDE_A ? pair->a : pair->b;
    Run run = {.outcome = launch_outcome(result, entry->spec->expect_exit), .time_s = result->time_s};
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    g_autofree char *note = NULL;
    const BenchmarkKind *kind = kind_of(entry->benchmark);
    if (kind->parse &&
        !kind->parse(entry->spec, entry->benchmark, result, schedule->store, &run, readings, &note, error))
        return false;
    const double cpu_s = cpu_time_s(result);
    const double time_s = kind->fix_work ? operation_time_s(lockstep, name, result, run.time_s) : cpu_s;
    *side = (LockstepSide){.time_s = run.outcome == RUN_GOOD ? time_s : NAN,
                           .asleep_share = result->asleep_s / cpu_s,
                           .io_share = result->in_io_s / cpu_s,
                           /* On a busy machine, ordinary runs get less than they could use. */
                           .cpus = fmax(entry->last_run.cpus, result->parallel_s > cpu_s / 2
                                                                  ? 1 + fmin(result->parallel_s / cpu_s, 1)
                                                                  : 0)};
    return true;
}

bool lockstep_take_result(Lockstep *lockstep, Schedule *schedule, const LaunchResult *result, GError **error)
{
    const LaunchResult *results[SIDE_COUNT];
    results[lockstep->swapped] = result->partner;
    results[!lockstep->swapped] = result;
    /* A pair that has finished meanwhile keeps the verdict that it finished with. */
    const guint before = lockstep->due->len;
    EntryPair *pair = lockstep_next(lockstep, schedule);
    if (!pair || lockstep->due->len != before)
        return true;
    if (wants_overhead(lockstep) && result->outcome == LAUNCH_EXITED &&
        result->partner->outcome == LAUNCH_EXITED) {
        for (SideName side = 0; side < SIDE_COUNT; side++)
            lockstep->overhead_s[side] = cpu_time_s(results[side]);
        lockstep->has_overhead = true;
        lockstep->prepared = 0;
        return true;
    }
    LockstepRound round = {.slice_s = lockstep->slice_s};
    for (SideName side = 0; side < SIDE_COUNT; side++)
        if (!read_side(lockstep, schedule, pair, side, results[side], &round.sides[side], error))
            return false;
    end_round(lockstep);
    bool failed = false, aborted = false;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const bool is_aborted = results[side]->outcome == LAUNCH_ABORTED;
        aborted |= is_aborted;
        failed |= !is_aborted && !(round.sides[side].time_s > 0);
        if (is_aborted) /* for the other's fault, if the round is kept */
            round.sides[side].time_s = 0;
    }
    if (failed)
        pair->share = 0;
    else if (aborted)
        lockstep_abandon(lockstep);
    return (aborted && !failed) || add_round(schedule, pair, &round, error);
}
