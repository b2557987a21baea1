#include "stats/scott_knott.h"

#include "stats/hypothesis.h"

#include <stdlib.h>

typedef struct {
    const SortedSample *sample;
    size_t index; /* among the caller's groups */
    double median, mean;
} Group;

typedef struct {
    const Group *groups;
    size_t count;
    const double *a12; /* of each group against each later one */
} OrderedGroups;

static int by_falling_size(const void *a, const void *b)
{
    const Group *first = a, *second = b;
    if (first->median != second->median)
        return first->median > second->median ? -1 : 1;
    if (first->mean != second->mean)
        return first->mean > second->mean ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static bool all_alike(const OrderedGroups *order, size_t start, size_t end)
{
    for (size_t a = start; a < end; a++)
        for (size_t b = a + 1; b < end; b++)
            if (hypothesis_effect_size(order->a12[a * order->count + b]) != EFFECT_NEGLIGIBLE)
                return false;
    return true;
}

/* H for two samples, but for a factor that is the same for every cut: Mann and Whitney's U, centred and
 * squared, over the number of pairs. */
static double separation(const OrderedGroups *order, size_t start, size_t cut, size_t end)
{
    double pairs = 0, excess = 0;
    for (size_t a = start; a < cut; a++) {
        for (size_t b = cut; b < end; b++) {
            const double these = (double)(order->groups[a].sample->count * order->groups[b].sample->count);
            pairs += these;
            excess += these * (order->a12[a * order->count + b] - 0.5);
        }
    }
    return excess * excess / pairs;
}

/* Returns the last rank that it gave. */
static size_t rank_part(const OrderedGroups *order, size_t start, size_t end, size_t rank, size_t *ranks)
{
    if (all_alike(order, start, end)) {
        for (size_t i = start; i < end; i++)
            ranks[order->groups[i].index] = rank;
        return rank;
    }
    size_t best_cut = start + 1;
    double best = 0;
    for (size_t cut = start + 1; cut < end; cut++) {
        const double value = separation(order, start, cut, end);
        if (value > best) {
            best = value;
            best_cut = cut;
        }
    }
    return rank_part(order, best_cut, end, rank_part(order, start, best_cut, rank, ranks) + 1, ranks);
}

void scott_knott_rank(const SortedSample *const *groups, size_t count, size_t *ranks)
{
    if (count == 0)
        return;
    g_autofree Group *sorted = g_new(Group, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (Group){groups[i], i, sample_quantile(groups[i], 0.5), sample_mean(groups[i])};
    qsort(sorted, count, sizeof *sorted, by_falling_size);
    g_autofree double *a12 = g_new0(double, count *count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = a + 1; b < count; b++)
            a12[a * count + b] = hypothesis_a12(sorted[a].sample, sorted[b].sample);
    rank_part(&(OrderedGroups){sorted, count, a12}, 0, count, 1, ranks);
}
