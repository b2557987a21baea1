#include "stats/separation.h"

#include "stats/hypothesis.h"

#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* The log of the chance that at least `hits` of `drawn` values, taken from `total`, are among `special` ones:
 * Fisher's exact test. Each term of the sum follows from the last. */
static double log_tail(size_t hits, size_t drawn, size_t special, size_t total)
{
    if (hits * total <= drawn * special)
        return 0;
    double term = 1, sum = 1;
    for (size_t k = hits; k < MIN(drawn, special) && term > sum * 1e-12; k++) {
        term *= (double)(special - k) * (double)(drawn - k) /
                ((double)(k + 1) * (double)(total + k + 1 - special - drawn));
        sum += term;
    }
    return log(sum) + gsl_sf_lnchoose((unsigned)special, (unsigned)hits) +
           gsl_sf_lnchoose((unsigned)(total - special), (unsigned)(drawn - hits)) -
           gsl_sf_lnchoose((unsigned)total, (unsigned)drawn);
}

/* Whether the marked values gather at the high end. The cuts leave above them about as many values as are
 * marked, twice as many, and half of all, on either side of any ties. They do not depend on which values are
 * marked, so Bonferroni's correction for their number keeps the test exact. */
static double log_p_high(const SortedSample *marked, const SortedSample *all)
{
    const size_t sizes[] = {marked->count, 2 * marked->count, all->count / 2};
    size_t tried[2 * G_N_ELEMENTS(sizes)], tried_count = 0;
    double best = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(tried); i++) {
        const double cut = all->values[all->count - MIN(sizes[i / 2], all->count)];
        size_t (*const count_low)(const SortedSample *, double) =
            i % 2 ? sample_count_up_to : sample_count_below;
        const size_t above = all->count - count_low(all, cut);
        bool fresh = above > 0 && above < all->count;
        for (size_t j = 0; j < tried_count; j++)
            fresh &= tried[j] != above;
        if (!fresh)
            continue;
        tried[tried_count++] = above;
        best = fmin(best, log_tail(marked->count - count_low(marked, cut), marked->count, above, all->count));
    }
    return best + log((double)MAX(tried_count, 1));
}

static void negate(SortedSample *sample)
{
    for (size_t low = 0, high = sample->count; low < high--; low++) {
        const double first = sample->values[low];
        sample->values[low] = -sample->values[high];
        sample->values[high] = -first;
    }
}

static SortedSample *group_of(const double *values, const bool *marks, size_t count, bool mark)
{
    g_autofree double *chosen = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        chosen[i] = marks[i] == mark ? values[i] : NAN;
    return sample_sort(chosen, count);
}

/* At lag 1, of centred values; 0 where it is negative or unknown. */
static double autocorrelation(const double *centred, size_t count)
{
    double products = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        products += i > 0 ? centred[i] * centred[i - 1] : 0;
        squares += centred[i] * centred[i];
    }
    return products > 0 ? products / squares : 0;
}

/* Two series that each move slowly agree by chance more often than independent values would. This is by how
 * much, after Bartlett (1935). The values are taken from their own group's mean, so a real difference between
 * the groups does not count against itself. */
static double inflation(const double *values, const bool *marks, size_t count, const SortedSample *marked,
                        const SortedSample *others)
{
    const double means[] = {sample_mean(others), sample_mean(marked)};
    const double share = (double)marked->count / (double)(marked->count + others->count);
    g_autofree double *residuals = g_new(double, count), *centred_marks = g_new(double, count);
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(values[i]))
            continue;
        residuals[present] = values[i] - means[marks[i]];
        centred_marks[present++] = marks[i] - share;
    }
    const double both = autocorrelation(residuals, present) * autocorrelation(centred_marks, present);
    return (1 + both) / (1 - both);
}

bool separation_find(const double *values, const bool *marks, size_t count, size_t fewest,
                     Separation *separation)
{
    g_autoptr(SortedSample) marked = group_of(values, marks, count, true);
    g_autoptr(SortedSample) others = group_of(values, marks, count, false);
    g_autoptr(SortedSample) all = sample_sort(values, count);
    if (marked->count < fewest || others->count < fewest || all->values[0] == all->values[all->count - 1])
        return false;
    *separation = (Separation){sample_quantile(marked, 0.5), sample_quantile(others, 0.5),
                               .a12 = hypothesis_a12(marked, others)};
    if (separation->marked == 0 || separation->others == 0) {
        separation->marked = sample_mean(marked);
        separation->others = sample_mean(others);
    }
    const double dependence = inflation(values, marks, count, marked, others);
    if (separation->a12 < 0.5) {
        negate(marked);
        negate(all);
    }
    separation->log_p = fmin(0, (log_p_high(marked, all) + M_LN2) / dependence);
    return true;
}
