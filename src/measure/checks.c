#include "measure/checks.h"

#include "golang/settings.h"

#include <math.h>

#define GO_MOST_ITERATIONS 1e9

/* The largest run aims at this share of an ordinary one, or at so long if that is more. */
#define AIM_SHARE 0.2
#define AIM_S 0.05

/* An operation this slow is not run again only to check it. */
#define SLOWEST_CHECKED_S 2.0

/* The least time that a run is given, though it should take about AIM_S. */
#define LEAST_LIMIT_S 10.0

/* Between the two values of b.N. Work that is in proportion to b.N, or a fixed cost, can reach this factor.
 */
#define SPAN 16.0

/* Factors that caches, the collector and contention between goroutines do not reach in sound benchmarks. */
#define RISE_FACTOR 4.0
#define FALL_FACTOR 3.0
#define UNTIMED_FACTOR 20.0

/* A smaller time, or a smaller fixed cost, may be a cold start or a time slice. */
#define LEAST_EVIDENCE_S 0.01

/* Of an ordinary run, the share from which a fixed cost matters. */
#define FIXED_COST_SHARE 0.1

/* A process that is on a CPU for less of its time than this may be asleep; it is, if its times agree so well.
 */
#define ASLEEP_SHARE 0.1
#define ASLEEP_SPREAD 1.1

Checks checks_start(const char *benchtime)
{
    Checks checks = {
        .next = 1, .benchtime_s = go_benchtime_s(benchtime), .most_iterations = GO_MOST_ITERATIONS};
    if (isnan(checks.benchtime_s)) /* such as 500x */
        checks.most_iterations = g_ascii_strtod(benchtime, NULL);
    checks.next = checks.most_iterations > 1;
    return checks;
}

static double aim_s(const Checks *checks)
{
    return fmin(checks->benchtime_s, fmax(AIM_SHARE * checks->benchtime_s, AIM_S));
}

static double per_operation_s(const CheckRun *run)
{
    return run->timed_s / run->iterations;
}

/* What its time would at least have been with a CPU to itself, unless it sleeps. */
static double undisturbed_s(const CheckRun *run)
{
    return run->timed_s * fmin(1, run->cpu_s / run->wall_s);
}

/* How much longer one process took than another. Waiting counts only if it did little else, as it may have
 * waited for a CPU. */
static double extra_s(const CheckRun *run, const CheckRun *shorter, bool with_sleep)
{
    const double wall_s = run->wall_s - shorter->wall_s, cpu_s = run->cpu_s - shorter->cpu_s;
    return with_sleep && cpu_s < ASLEEP_SHARE * wall_s ? wall_s : fmin(wall_s, cpu_s);
}

typedef enum { SIGN_RISE, SIGN_FALL, SIGN_UNTIMED, SIGN_COUNT } Sign;

/* A busy machine gives none of these signs, unless time off the CPU is counted `with_sleep`. */
static bool pair_shows(const Checks *checks, size_t pair, Sign sign, bool with_sleep)
{
    const CheckRun *small = &checks->small[pair], *large = &checks->large[pair];
    if (sign == SIGN_RISE)
        return large->timed_s >= LEAST_EVIDENCE_S / 2 &&
               undisturbed_s(large) / large->iterations >= RISE_FACTOR * per_operation_s(small);
    if (sign == SIGN_UNTIMED)
        return extra_s(large, small, with_sleep) >=
               fmax(LEAST_EVIDENCE_S / 2, UNTIMED_FACTOR * large->timed_s);
    const double small_s = with_sleep ? small->timed_s : undisturbed_s(small);
    const double expected_s = per_operation_s(large) * small->iterations;
    return small_s >= FALL_FACTOR * expected_s &&
           small_s - expected_s >= fmax(LEAST_EVIDENCE_S, FIXED_COST_SHARE * checks->benchtime_s);
}

static bool all_show(const Checks *checks, Sign sign)
{
    bool on_cpu = true, asleep = true;
    double shortest_s = INFINITY, longest_s = 0;
    for (size_t pair = 0; pair < checks->pairs; pair++) {
        on_cpu &= pair_shows(checks, pair, sign, false);
        asleep &= pair_shows(checks, pair, sign, true);
        const double time_s = sign == SIGN_FALL ? checks->small[pair].timed_s : checks->large[pair].wall_s;
        shortest_s = fmin(shortest_s, time_s);
        longest_s = fmax(longest_s, time_s);
    }
    return on_cpu || (asleep && longest_s <= ASLEEP_SPREAD * shortest_s);
}

static void end_with(Checks *checks, Problem problem)
{
    checks->found = problem;
    checks->has_found = true;
    checks->next = 0;
}

static const CheckRun *quickest(const CheckRun *runs)
{
    const CheckRun *best = runs;
    for (const CheckRun *run = runs; run < runs + CHECK_PAIRS; run++)
        best = run->timed_s < best->timed_s ? run : best;
    return best;
}

static void confirm(Checks *checks, Sign sign)
{
    const CheckRun *small = quickest(checks->small), *large = quickest(checks->large);
    const double wall_s = fmax(large->wall_s - small->wall_s, 0) / (large->iterations - small->iterations);
    const double fitting = fmin(ceil(checks->benchtime_s / wall_s), checks->most_iterations);
    if (sign == SIGN_UNTIMED)
        end_with(checks, (Problem){.kind = PROBLEM_UNTIMED,
                                   .iterations = {fitting},
                                   .time_s = {per_operation_s(large), wall_s}});
    else
        end_with(checks, (Problem){.kind = PROBLEM_DEPENDS_ON_N,
                                   .iterations = {small->iterations, large->iterations},
                                   .time_s = {per_operation_s(small), per_operation_s(large)}});
}

static void end_pair(Checks *checks)
{
    /* A stopped timer gives the other signs too. */
    static const Sign by_precedence[SIGN_COUNT] = {SIGN_UNTIMED, SIGN_RISE, SIGN_FALL};
    checks->pairs++;
    checks->next = 0;
    const CheckRun *large = &checks->large[0];
    for (const Sign *sign = by_precedence; sign < by_precedence + SIGN_COUNT; sign++) {
        if (!all_show(checks, *sign))
            continue;
        if (checks->pairs == CHECK_PAIRS) {
            confirm(checks, *sign);
        } else {
            checks->next = large->iterations;
            checks->stage = CHECK_LARGE;
        }
        return;
    }
    /* Noise only adds time. Goroutines that share the iterations may rightly take less. */
    const double cpu_s = (large->cpu_s - checks->first.cpu_s) / large->iterations;
    if (checks->next_if_calm == 0 && fmax(per_operation_s(large), cpu_s) < PROBLEM_LEAST_REAL_S)
        end_with(checks, (Problem){.kind = PROBLEM_TOO_FAST, .time_s = {per_operation_s(large)}});
    else if (checks->next_if_calm > 0)
        *checks = (Checks){checks->next_if_calm,
                           checks->limit_s,
                           .benchtime_s = checks->benchtime_s,
                           .most_iterations = checks->most_iterations,
                           .first = checks->first,
                           .large = {*large}};
}

/* The b.N after this run's, or 0 if that is large enough. */
static double grown_iterations(const Checks *checks, const CheckRun *run, bool with_sleep)
{
    const double aim = isnan(checks->benchtime_s) ? AIM_S : aim_s(checks), first_s = checks->first.timed_s;
    const double extra = extra_s(run, &checks->first, with_sleep);
    /* Without a wide span, the time must at least have grown with b.N. */
    const bool is_telling = run->iterations >= SPAN || (run->iterations > 1 && run->timed_s > 1.5 * first_s);
    if (run->iterations >= checks->most_iterations || (fmax(run->timed_s, extra) >= aim / 2 && is_telling))
        return 0;
    const double spent_s = run->iterations == 1 ? first_s : fmax(fmax(run->timed_s - first_s, extra), 1e-9);
    /* Short of the aim, as the time may grow with the square of b.N. */
    const double whole_s = fmax(run->timed_s, spent_s), most = whole_s < aim / 1000 ? 100 : 10;
    const double factor = CLAMP(aim / spent_s, 2, whole_s < aim / 2 ? most : 4);
    return fmin(ceil(run->iterations * factor), checks->most_iterations);
}

void checks_add(Checks *checks, CheckRun run)
{
    if (isnan(run.timed_s) || (run.iterations == 1 && run.timed_s > SLOWEST_CHECKED_S)) {
        checks->next = 0;
        return;
    }
    if (checks->stage == CHECK_SMALL) {
        checks->small[checks->pairs] = run;
        end_pair(checks);
        return;
    }
    if (checks->stage == CHECK_GROWING && run.iterations == 1) {
        checks->first = run;
        checks->limit_s = LEAST_LIMIT_S * fmax(1, checks->benchtime_s) + 100 * run.wall_s;
    }
    checks->large[checks->pairs] = run;
    if (checks->stage == CHECK_GROWING) {
        checks->next = grown_iterations(checks, &run, true);
        checks->next_if_calm = fmin(grown_iterations(checks, &run, false), 10 * run.iterations);
        if (checks->next > 0)
            return;
        /* Left unconfirmed, such a benchmark's first real run could take hours. More iterations show more. */
        if (extra_s(&run, &checks->first, true) > UNTIMED_FACTOR * run.timed_s &&
            run.iterations < checks->most_iterations)
            checks->next_if_calm = fmin(2 * run.iterations, checks->most_iterations);
    }
    checks->stage = CHECK_SMALL;
    checks->next = fmax(1, floor(run.iterations / SPAN));
    if (checks->next == 1 && checks->pairs == 0) { /* that run has been made */
        checks->small[0] = checks->first;
        end_pair(checks);
    }
}

void checks_add_timeout(Checks *checks)
{
    const bool is_suspect = checks->pairs > 0 && pair_shows(checks, 0, SIGN_UNTIMED, true);
    const CheckRun *ended = is_suspect ? &checks->small[0] : &checks->large[0];
    if (checks->stage == CHECK_GROWING || is_suspect)
        end_with(checks, (Problem){.kind = PROBLEM_RUNAWAY,
                                   .iterations = {ended->iterations, checks->next},
                                   .time_s = {per_operation_s(ended), checks->limit_s / checks->next}});
    checks->next = 0;
}
