/* The distribution that a network's outputs stand for, and how they should change to lessen its KS.
 * It is a mixture of bell curves in logarithmic time. Ten sit on the observed times, so modes that were seen
 * can stay; six more, from narrow to as wide as a usual benchmark, stand for what has not been seen. With all
 * outputs 0 it is a kernel density estimate. */
#pragma once

#include "predict/distribution/distribution.h"
#include "predict/distribution/quantile_view.h"

typedef enum { TAIL_LOW, TAIL_HIGH, TAIL_COUNT } Tail;

enum {
    MIXTURE_PARTS = VIEW_ANCHORS + 6,
    MIXTURE_MEAN_STEPS = 3,
    MIXTURE_OUTPUTS = 3 * MIXTURE_PARTS + VIEW_ANCHORS + MIXTURE_MEAN_STEPS + TAIL_COUNT,
    TRUTH_POINTS = 32,
};

typedef struct {
    float anchors[MIXTURE_PARTS], sharpness[MIXTURE_PARTS]; /* 1 / width */
    float shifts[MIXTURE_PARTS];                            /* from the anchor, in widths */
    float shares[MIXTURE_PARTS];
    /* Predicted by itself: outliers move the mean, and a KS of relative times turns on it. */
    float log_mean;
    float mean_slopes[VIEW_ANCHORS + MIXTURE_MEAN_STEPS]; /* of `log_mean`, by its outputs */
    /* The 1% and 99% quantiles are predicted by themselves too. KS hardly sees them, and would let a wide
     * part of little share put them anywhere. */
    float ends[TAIL_COUNT];
} Mixture;

void mixture_decode(Mixture *mixture, const TimesView *view, const float *outputs);

/* The logarithmic quantiles of the average of `count` mixtures, at the levels of a Distribution.
 * The outer 5% on each side is an exponential tail through their average end. */
void mixture_quantiles(const Mixture *mixtures, size_t count, double *quantiles);

/* A measured distribution in logarithmic time. */
typedef struct {
    float points[TRUTH_POINTS]; /* the quantiles at truth_level */
    float log_mean;
} Truth;

double truth_level(size_t point);

/* Sets the slope, by each output, of a smooth stand-in for: the KS of relative times, weighted by
 * `relative_share`; the KS in seconds, weighted by the rest; and a little of the error in the tails. */
void mixture_slopes(const Mixture *mixture, const Truth *truth, float relative_share, float *slopes);
