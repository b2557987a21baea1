#include "stats/estimate.h"

#include "stats/variability.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

static double level_at(const SortedSample *sample, double probability, bool logarithm)
{
    const double quantile = variability_quantile(sample, probability);
    return logarithm ? log(quantile) : quantile;
}

/* The share of the values that lies below a true quantile is binomial. Its deviation, times the slope of the
 * quantile function, is the standard error (Siddiqui, 1960). Each side's slope is taken over the stretch that
 * a 99% interval covers, but at most half way to the last value. */
Estimate estimate_quantile(const SortedSample *sample, double probability, bool logarithm)
{
    const double count = (double)sample->count, value = level_at(sample, probability, logarithm);
    if (sample->count < ESTIMATE_MIN_VALUES)
        return (Estimate){value, NAN, NAN, NAN, 0};
    const double deviation = sqrt(probability * (1 - probability) / count);
    const double down = fmin(NORMAL_99 * deviation, probability / 2);
    const double up = fmin(NORMAL_99 * deviation, (1 - probability) / 2);
    /* Smoothing makes the estimate steadier than a single run: by 8% at 30 values, in simulations. In a small
     * sample that gain is kept against the doubt about the slope. */
    const double error = count < 20 ? deviation : deviation * sqrt(1 - 0.8 / sqrt(count));
    return (Estimate){
        .value = value,
        .below = fmax(0, value - level_at(sample, probability - down, logarithm)) * error / down,
        .above = fmax(0, level_at(sample, probability + up, logarithm) - value) * error / up,
        .freedom = count - 1,
    };
}

Estimate estimate_mean(const double *values, size_t count)
{
    const double mean = gsl_stats_mean(values, 1, count);
    if (count < ESTIMATE_MIN_VALUES)
        return (Estimate){mean, NAN, NAN, NAN, 0};
    const double error = gsl_stats_sd_m(values, 1, count, mean) / sqrt((double)count);
    return (Estimate){mean, error, error, (double)count - 1, 0};
}

/* Welch and Satterthwaite's. */
static double joint_freedom(const Estimate *first, const Estimate *second)
{
    const double one = hypot(first->below, first->above), other = hypot(second->below, second->above);
    if (one + other == 0)
        return first->freedom + second->freedom;
    const double share = pow(one / hypot(one, other), 2);
    return 1 / (share * share / first->freedom + (1 - share) * (1 - share) / second->freedom);
}

Estimate estimate_trimmed_mean(const double *values, size_t count, double share)
{
    g_autoptr(SortedSample) sample = sample_sort(values, count);
    count = sample->count;
    if (count < ESTIMATE_MIN_VALUES)
        return (Estimate){count ? sample_quantile(sample, 0.5) : NAN, NAN, NAN, NAN, 0};
    const size_t cut = (size_t)(share * (double)count), kept = count - 2 * cut;
    g_autofree double *clamped = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        clamped[i] = sample->values[CLAMP(i, cut, count - 1 - cut)];
    const double error = sqrt(gsl_stats_tss(clamped, 1, count) / ((double)kept * (double)(kept - 1)));
    return (Estimate){gsl_stats_mean(sample->values + cut, 1, kept), error, error, (double)kept - 1, 0};
}

/* The errors combine as in Zou and Donner's method of variance estimates recovery (2008). */
Estimate estimate_difference(const Estimate *first, const Estimate *second)
{
    return (Estimate){.value = second->value - first->value,
                      .below = hypot(second->below, first->above),
                      .above = hypot(second->above, first->below),
                      .freedom = joint_freedom(first, second),
                      .allowance = hypot(first->allowance, second->allowance)};
}

Interval estimate_interval(const Estimate *estimate, double risk)
{
    if (!isfinite(estimate->below + estimate->above + estimate->freedom))
        return (Interval){NAN, NAN};
    const double student = gsl_cdf_tdist_Qinv(risk / 2, estimate->freedom);
    return (Interval){estimate->value - hypot(student * estimate->below, estimate->allowance),
                      estimate->value + hypot(student * estimate->above, estimate->allowance)};
}

/* Robbins's normal mixture boundary (1970). The prior's weight makes it tightest at about 30 values. */
double estimate_risk_of_look(double risk, double count)
{
    const double prior_values = 2.5;
    const double boundary = sqrt((1 + prior_values / count) * (log1p(count / prior_values) - 2 * log(risk)));
    return 2 * gsl_cdf_ugaussian_Q(boundary);
}

bool estimate_has_quantile(size_t count, double probability)
{
    return ((double)count + 0.5) * fmin(probability, 1 - probability) >= 1;
}

double estimate_level(const SortedSample *sample, double probability, bool has_bounds)
{
    const double plain = sample_quantile(sample, probability);
    return probability == 0.5 && plain != 0 && !has_bounds ? variability_quantile(sample, probability)
                                                           : plain;
}
