/* A simulated history on a simulated machine, bisected as a campaign would. Commits are numbered from GOOD,
 * 0. */
#pragma once

#include "base/random.h"
#include "results/bisect_search.h"

typedef struct {
    size_t commits;           /* after GOOD */
    size_t first_slow, width; /* the change is spread evenly over so many */
    double change;
    double noise, drift;   /* deviations of a run's logarithm: its own, and of a level that wanders slowly */
    double layout, spikes; /* that of each build's own offset; the share of runs that are disturbed */
    size_t first_broken, broken;
    size_t liar, lies; /* this commit's first runs, so many, are as on the other side of the change */
} Story;

typedef struct {
    Random random;
    double level;
    size_t lies;
} Clock;

typedef struct {
    BisectState state;
    size_t culprit; /* 0 for none */
    size_t first_candidate, last_candidate;
    size_t builds, runs;
} Ending;

static inline double story_time(const Story *story, size_t commit, Clock *clock)
{
    const double memory = 0.99;
    clock->level =
        memory * clock->level + sqrt(1 - memory * memory) * story->drift * random_normal(&clock->random);
    double share = fmin(fmax(((double)commit + 1 - (double)story->first_slow) / (double)story->width, 0), 1);
    if (commit == story->liar && clock->lies++ < story->lies)
        share = 1 - share;
    Random build = random_stream(story->first_slow, commit);
    const double spike = random_uniform(&clock->random) < story->spikes ? 1.5 : 1;
    return spike * (1 + share * story->change) *
           exp(clock->level + story->noise * random_normal(&clock->random) +
               story->layout * random_normal(&build));
}

/* The search has GOOD, BAD, and then the others. */
static inline size_t story_commit(const Story *story, size_t index)
{
    return index == BISECT_GOOD ? 0 : index == BISECT_BAD ? story->commits : index - 1;
}

static inline void story_round(const Story *story, BisectSearch *search, gint64 round, Clock *clock,
                               Ending *ending)
{
    size_t order[G_N_ELEMENTS(search->next)];
    random_permutation(&clock->random, order, search->next_count);
    for (size_t i = 0; i < search->next_count; i++) {
        BisectCommit *commit = &search->commits[search->next[order[i]]];
        const size_t number = story_commit(story, search->next[order[i]]);
        ending->builds += !commit->runs;
        commit->runs = commit->runs ? commit->runs : run_table_new(LOAD_TIME_ONLY);
        commit->is_broken = number >= story->first_broken && number < story->first_broken + story->broken;
        if (!commit->is_broken)
            run_table_append(commit->runs,
                             &(Run){.round = round, .time_s = story_time(story, number, clock)});
        ending->runs += !commit->is_broken;
    }
}

static inline Ending story_bisect(const Story *story, uint64_t seed)
{
    g_autoptr(GPtrArray) revisions = revisions_new();
    g_auto(BisectSearch) search = {story->commits + 1, g_new0(BisectCommit, story->commits + 1),
                                   .next = {BISECT_GOOD, BISECT_BAD}, .next_count = 2};
    for (size_t i = 0; i < search.count; i++) {
        Revision *revision = g_new0(Revision, 1);
        revision->commit.id = g_strdup_printf("%zu", story_commit(story, i));
        revision->parents = i ? g_strdup_printf("%zu", story_commit(story, i) - 1) : NULL;
        g_ptr_array_add(revisions, revision);
        search.commits[i].revision = revision;
    }
    Clock clock = {random_stream(seed, 0)};
    Ending ending = {BISECT_UNCONFIRMED};
    const ComparisonOptions options = {
        .margin_percent = MARGIN_PERCENT_DEFAULT, .together = true, .sequential = true};
    gint64 round = 0;
    do
        story_round(story, &search, ++round, &clock, &ending);
    while (round < 1000 &&
           (round < 10 || round % (1 + round / 20) != 0 ||
            !comparison_is_decided(search.commits[0].runs, search.commits[1].runs, &options)));
    g_autoptr(Comparison) whole = bisect_compare(search.commits[0].runs, search.commits[1].runs, &options);
    if (whole->outcome != OUTCOME_SLOWER && whole->outcome != OUTCOME_FASTER)
        return ending;
    for (bisect_search(&search); search.state == BISECT_SEARCHING; bisect_search(&search))
        for (size_t i = 0; i < search.next_rounds; i++)
            story_round(story, &search, ++round, &clock, &ending);
    ending.state = search.state;
    ending.culprit = search.state == BISECT_FOUND ? story_commit(story, search.likeliest) : 0;
    ending.first_candidate = story->commits;
    for (size_t i = 0; i < search.count; i++) {
        if (!search.commits[i].is_candidate)
            continue;
        ending.first_candidate = MIN(ending.first_candidate, story_commit(story, i));
        ending.last_candidate = MAX(ending.last_candidate, story_commit(story, i));
    }
    return ending;
}
