/* How often a bisection names the right commit, and how many builds it takes, on simulated machines. */
#include "tests/bench/target.h"
#include "tests/bisected.h"

#include <gsl/gsl_errno.h>

enum { TRIALS = 400, FEWER_TRIALS = 100, COMMITS = 64 };

typedef struct {
    double right, wrong, gradual, builds, runs; /* the first three in percent, the others on average */
} Rates;

static Rates rates_of(Story story, size_t trials)
{
    Rates rates = {0};
    for (size_t trial = 0; trial < trials; trial++) {
        story.first_slow = 1 + trial * 37 % (COMMITS + 1 - story.width);
        const Ending ending = story_bisect(&story, trial + 1);
        rates.right += ending.culprit == story.first_slow && story.width == 1;
        rates.wrong += ending.culprit && (ending.culprit != story.first_slow || story.width > 1);
        rates.gradual += ending.state == BISECT_GRADUAL;
        rates.builds += (double)ending.builds;
        rates.runs += (double)ending.runs;
    }
    const double count = (double)trials;
    return (Rates){100 * rates.right / count, 100 * rates.wrong / count, 100 * rates.gradual / count,
                   rates.builds / count, rates.runs / count};
}

static void print(const char *label, Rates rates)
{
    printf("%-44s right %5.1f%%  wrong %4.1f%%  gradual %5.1f%%  builds %4.1f  runs %5.0f\n", label,
           rates.right, rates.wrong, rates.gradual, rates.builds, rates.runs);
}

/* The peer: `git bisect run` with as many runs, and a threshold halfway between GOOD's and BAD's medians. */
static double plain_bisection_right(Story story, double runs, size_t trials)
{
    const size_t each = (size_t)(runs / (2 + log2(COMMITS)));
    g_autofree double *times = g_new(double, each);
    size_t right = 0;
    for (size_t trial = 0; trial < trials; trial++) {
        story.first_slow = 1 + trial * 37 % COMMITS;
        Clock clock = {random_stream(trial + 1, 0)};
        size_t good = 0, bad = COMMITS;
        double threshold = 0;
        for (size_t step = 0; bad - good > 1; step++) {
            const size_t commit = step == 0 ? good : step == 1 ? bad : (good + bad) / 2;
            for (size_t i = 0; i < each; i++)
                times[i] = story_time(&story, commit, &clock);
            g_autofree SortedSample *sample = sample_sort(times, each);
            const double median = sample_quantile(sample, 0.5);
            if (step < 2)
                threshold += median / 2;
            else
                *(median > threshold ? &bad : &good) = commit;
        }
        right += bad == story.first_slow;
    }
    return 100 * (double)right / (double)trials;
}

int main(void)
{
    gsl_set_error_handler_off();
    const Story step = {COMMITS, .width = 1, .change = 0.03, .noise = 0.05, .drift = 0.05};
    const Rates rates = rates_of(step, TRIALS);
    print("a step of 3%, noise of 5%, drift of 5%", rates);
    printf("%-44s right %5.1f%%\n", "  plain bisection with as many runs",
           plain_bisection_right(step, rates.runs, TRIALS));
    Story other = step;
    other.layout = 0.004;
    print("the same, each build off by 0.4%", rates_of(other, FEWER_TRIALS));
    other = step;
    other.spikes = 0.05;
    print("the same, 5% of runs 1.5 times as long", rates_of(other, FEWER_TRIALS));
    other = step;
    other.width = 16;
    other.change = 0.08;
    print("8% spread over 16 commits", rates_of(other, FEWER_TRIALS));
    other.change = 0;
    print("no change", rates_of(other, FEWER_TRIALS / 2));
    bool met = target_at_least("bisect: the right commit is named, %", rates.right, 95);
    met &= target_at_most("bisect: a wrong commit is named, %", rates.wrong, 2);
    met &= target_at_most("bisect: builds on average, with GOOD and BAD", rates.builds, 10);
    return !met;
}
