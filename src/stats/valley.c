/* On one side of any point, a distribution with one mode only thins out. So a valley is a point from which
 * the values grow denser on both sides. Two tests look for one. Neither needs a bandwidth, so that outliers
 * and modes of very different widths do not matter. tests/bench/stats_modes.c measures the error rates that
 * their limits give. */
#include "stats/valley.h"

#include "stats/moments.h"

#include <math.h>

enum { KNOTS_MAX = 49 };

/* The values between two knots, taken as evenly dense. */
typedef struct {
    double density, log_likelihood;
    double luck; /* the score that chance gives somewhere among the stretches that hold this share */
} Stretch;

typedef struct {
    const Slice *slice;
    size_t least_peak; /* the fewest values that make a peak */
    size_t knot_count;
    size_t knots[KNOTS_MAX];                 /* indices into the sample */
    Stretch stretches[KNOTS_MAX][KNOTS_MAX]; /* by their two knots, in either order */
} Survey;

/* Knots lie closer together in the tails, where small modes are. */
static void place_knots(Survey *survey)
{
    const size_t count = survey->slice->end - survey->slice->first;
    survey->knot_count = 0;
    for (size_t i = 0; i < MIN(count, KNOTS_MAX); i++) {
        const double place = (1 - cos(M_PI * (double)i / (KNOTS_MAX - 1))) / 2 * (double)(count - 1);
        const size_t knot = survey->slice->first + (count <= KNOTS_MAX ? i : (size_t)lround(place));
        if (i == 0 || knot > survey->knots[survey->knot_count - 1])
            survey->knots[survey->knot_count++] = knot;
    }
}

static void measure_stretches(Survey *survey)
{
    const SortedSample *spread = survey->slice->spread;
    for (size_t from = 0; from < survey->knot_count; from++) {
        for (size_t to = from + 1; to < survey->knot_count; to++) {
            const double gaps = (double)(survey->knots[to] - survey->knots[from]);
            const double density =
                gaps / (spread->values[survey->knots[to]] - spread->values[survey->knots[from]]);
            /* The usual penalty of a multiscale test. */
            const double luck = sqrt(2 * (1 + log((double)spread->count / gaps)));
            survey->stretches[from][to] = survey->stretches[to][from] =
                (Stretch){density, gaps * log(density), luck};
        }
    }
}

/* How clearly the density rises beyond the knot `edge` of the valley that starts at `back`: the root of the
 * likelihood ratio statistic for the best peak there, less what luck would give. */
static double rise_beyond(const Survey *survey, size_t back, size_t edge)
{
    /* A shallower dip is no valley, however many runs confirm it. */
    const double least_contrast = 1.5;
    const Stretch *valley = &survey->stretches[back][edge];
    const size_t room = edge > back ? survey->knot_count - 1 - edge : edge;
    double best = -INFINITY;
    for (size_t steps = 1; steps <= room; steps++) {
        const size_t far = edge > back ? edge + steps : edge - steps;
        const size_t values = survey->knots[MAX(edge, far)] - survey->knots[MIN(edge, far)] + 1;
        const Stretch *peak = &survey->stretches[edge][far], *both = &survey->stretches[back][far];
        if (peak->density < least_contrast * valley->density || values < survey->least_peak)
            continue;
        const double gain = valley->log_likelihood + peak->log_likelihood - both->log_likelihood;
        const double score = sqrt(2 * gain) - both->luck;
        best = score > best ? score : best;
    }
    return best;
}

/* The weaker side decides. Beside a peak that is `clear` or more it needs less, as there are fewer places for
 * luck to strike. */
static double both_sides(double left, double right, double clear, double most_bonus)
{
    return MIN(left, right) + CLAMP(0.3 * (MAX(left, right) - clear), 0, most_bonus);
}

static void offer_valley(Valley *clearest, const Slice *slice, double score, double middle)
{
    if (!(score > clearest->score))
        return;
    const size_t cut = sample_count_up_to(slice->sample, middle);
    if (cut > slice->first && cut < slice->end)
        *clearest = (Valley){score, cut};
}

static double between(const Survey *survey, size_t index, size_t other)
{
    return survey->slice->spread->values[index] / 2 + survey->slice->spread->values[other] / 2;
}

/* The first test: a stretch that is sparser than those beside it. It finds modes of any shape and number. */
static Valley sparsest_stretch(Survey *survey)
{
    measure_stretches(survey);
    const double limit = fmin(0.43 * (log((double)survey->slice->spread->count) - 1), 1.75);
    Valley clearest = {-INFINITY, 0};
    for (size_t from = 1; from + 2 < survey->knot_count; from++) {
        for (size_t to = from + 1; to + 1 < survey->knot_count; to++) {
            /* Otherwise a longer stretch is sparser still. */
            const double density = survey->stretches[from][to].density;
            if (survey->stretches[from - 1][from].density <= density ||
                survey->stretches[to][to + 1].density <= density)
                continue;
            const double left = rise_beyond(survey, to, from);
            if (left > 0)
                offer_valley(&clearest, survey->slice,
                             both_sides(left, rise_beyond(survey, from, to), 1.5, 1) - limit,
                             between(survey, survey->knots[from], survey->knots[to]));
        }
    }
    return clearest;
}

/* Where values only thin out away from a point, their mean distance from it is at most sqrt(3) times their
 * standard deviation, as for a uniform (this follows from Khinchine's theorem). Returns by how many standard
 * errors the values from `first` up to `end` exceed that, leaving out the far ones. */
static double bell_score(const Survey *survey, size_t first, size_t end, double point)
{
    const SortedSample *spread = survey->slice->spread;
    const double reach = 3 * fabs(spread->values[(first + end) / 2] - point);
    first = MAX(first, sample_count_below(spread, point - reach));
    end = MIN(end, sample_count_up_to(spread, point + reach));
    if (end < first + MAX(survey->least_peak, 16))
        return -INFINITY;

    enum { PICKS_MAX = 100 };
    double picks[PICKS_MAX];
    const size_t count = end - first, pick_count = MIN(count, PICKS_MAX);
    for (size_t i = 0; i < pick_count; i++)
        picks[i] = spread->values[first + (2 * i + 1) * count / (2 * pick_count)];
    const Moments moments = moments_of(picks, pick_count);
    const double excess = log(fabs(moments.mean - point) / moments.sd / sqrt(3));
    /* For a uniform, that has a standard error near 0.8 / sqrt(count), and more for few values. */
    return excess > 0.05 ? excess * sqrt((double)count - 6) / 0.8 : -INFINITY;
}

/* The second test: a point with a bell on each side. It needs fewer runs where two modes nearly touch. */
static Valley between_bells(const Survey *survey)
{
    const Slice *slice = survey->slice;
    Valley clearest = {-INFINITY, 0};
    for (size_t i = 1; i < survey->knot_count; i++) {
        const double point = between(survey, survey->knots[i - 1], survey->knots[i]);
        const size_t cut = sample_count_up_to(slice->spread, point);
        if (cut >= slice->end)
            break;
        const double left = bell_score(survey, slice->first, cut, point);
        const double right = isinf(left) ? left : bell_score(survey, cut, slice->end, point);
        offer_valley(&clearest, slice, both_sides(left, right, 0, 1.6) - 2.5, point);
    }
    return clearest;
}

Valley valley_clearest(const Slice *slice)
{
    if (slice->sample->values[slice->first] == slice->sample->values[slice->end - 1])
        return (Valley){-INFINITY, 0};
    const size_t total = slice->sample->count;
    g_autofree Survey *survey = g_new(Survey, 1);
    survey->slice = slice;
    /* Fewer values than 2% of all, or than five, are outliers; in a tiny sample three will do. */
    survey->least_peak = MAX((total + 49) / 50, CLAMP((total + 3) / 4, 3, 5));
    place_knots(survey);
    const Valley sparse = sparsest_stretch(survey), bells = between_bells(survey);
    return sparse.score > 0 ? sparse : bells;
}
