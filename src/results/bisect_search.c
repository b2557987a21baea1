/* Every explanation predicts the gap between any two commits that ran in the same rounds, and is weighed by
 * how well it does. One kind is a step at a commit, shared by all that contain it. The other is a ramp over
 * several. */
#include "results/bisect_search.h"

#include "stats/groups.h"

#include <math.h>

#define GRADUAL_PRIOR 0.1
#define SURE 0.995
#define CANDIDATES_HOLD 0.99

/* Each build also differs by its layout and by small changes, which no number of runs averages out. As a
 * share of the whole change. */
#define BUILD_SCATTER 0.12

/* Student's tails keep one bad measurement from ruling out the right commit. */
#define FREEDOM 8.0

/* The share of the rounds that is trimmed at each end. */
#define TRIM 0.15

/* With less than this chance on its other side, a commit is not worth measuring. */
#define LEAST_SPLIT 0.03

/* More runs of a commit that is built cost less than another build. */
#define BUILT_PREFERENCE 12.0

enum {
    NARROWEST_RAMP = 3,
    FEWEST_ROUNDS = 8, /* of one step, and likewise the next */
    MOST_ROUNDS = 40,
    MOST_ROUNDS_OF_PAIR = 1000,
    FEWEST_PROBES_OF_RAMP = 3,
};

/* The logarithm of b's time less that of a's, within rounds. */
typedef struct {
    size_t a, b, rounds;
    double value, error; /* NaN with too few rounds */
} BisectContrast;

typedef struct {
    BisectSearch *search;
    size_t words;       /* of one row of `ancestors` */
    guint64 *ancestors; /* for each commit, a bit for each of the range that it contains */
    size_t *first_parents;
    Groups **rounds; /* for each commit; NULL unless it has runs, and works */
    BisectContrast whole;
    GArray *contrasts; /* the others */
    double *steps;     /* for each commit, the chance that the change is one step there */
    double gradual;    /* the chance that it is none */
    size_t probes;     /* commits measured besides GOOD and BAD */
} BisectModel;

static bool contains(const BisectModel *model, size_t commit, size_t ancestor)
{
    return model->ancestors[commit * model->words + ancestor / 64] >> ancestor % 64 & 1;
}

static bool may_be_blamed(const BisectModel *model, size_t commit)
{
    return commit != BISECT_GOOD && model->search->commits[commit].revision->parents;
}

static void trace_commit(BisectModel *model, GHashTable *by_id, size_t index)
{
    BisectCommit *commit = &model->search->commits[index];
    commit->depth = 0;
    if (!may_be_blamed(model, index))
        return;
    guint64 *own = &model->ancestors[index * model->words];
    own[index / 64] |= (guint64)1 << index % 64;
    g_auto(GStrv) ids = g_strsplit(commit->revision->parents, " ", -1);
    for (char **id = ids; *id; id++) {
        const size_t parent = GPOINTER_TO_SIZE(g_hash_table_lookup(by_id, *id)); /* GOOD if it is unknown */
        if (id == ids)
            model->first_parents[index] = parent;
        for (size_t i = 0; i < model->words; i++)
            own[i] |= model->ancestors[parent * model->words + i];
    }
    for (size_t i = 0; i < model->words; i++)
        commit->depth += (size_t)__builtin_popcountll(own[i]);
    g_hash_table_insert(by_id, commit->revision->commit.id, GSIZE_TO_POINTER(index));
}

static void trace_history(BisectModel *model)
{
    const BisectSearch *search = model->search;
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = BISECT_BAD + 1; i < search->count; i++)
        if (!may_be_blamed(model, i))
            g_hash_table_insert(by_id, search->commits[i].revision->commit.id, GSIZE_TO_POINTER(i));
    for (size_t i = BISECT_BAD + 1; i < search->count; i++)
        trace_commit(model, by_id, i);
    trace_commit(model, by_id, BISECT_BAD);
}

static BisectContrast contrast_of(const BisectModel *model, size_t a, size_t b)
{
    BisectContrast contrast = {a, b, .value = NAN, .error = NAN};
    const Groups *first = model->rounds[a], *second = model->rounds[b];
    if (!first || !second)
        return contrast;
    g_autofree double *gaps = g_new(double, first->count);
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const gint64 order = first->keys[i] - second->keys[j];
        if (order == 0 && first->medians[i] > 0 && second->medians[j] > 0)
            gaps[contrast.rounds++] = log(second->medians[j] / first->medians[i]);
        i += order <= 0;
        j += order >= 0;
    }
    if (contrast.rounds < FEWEST_ROUNDS / 2)
        return contrast;
    const Estimate mean = estimate_trimmed_mean(gaps, contrast.rounds, TRIM);
    contrast.value = mean.value;
    contrast.error = mean.above;
    return contrast;
}

static void gather_contrasts(BisectModel *model)
{
    BisectSearch *search = model->search;
    for (size_t i = 0; i < search->count; i++) {
        const RunTable *runs = search->commits[i].runs;
        if (runs && runs->count > 0 && !search->commits[i].is_broken)
            model->rounds[i] = groups_new(runs->metrics[0].values, runs->rounds, runs->count, 0);
        model->probes += model->rounds[i] && i > BISECT_BAD;
        search->commits[i].ratio = exp(contrast_of(model, BISECT_GOOD, i).value);
        for (size_t j = 0; model->rounds[i] && i > BISECT_BAD && j < i; j++) {
            const BisectContrast contrast = contrast_of(model, j, i);
            if (!isnan(contrast.value))
                g_array_append_val(model->contrasts, contrast);
        }
    }
    model->whole = contrast_of(model, BISECT_GOOD, BISECT_BAD);
}

/* The log likelihood, where the contrast should be that share of the whole change. */
static double fit(const BisectModel *model, const BisectContrast *contrast, double share)
{
    const BisectContrast *whole = &model->whole;
    const double scatter = BUILD_SCATTER * whole->value, miss = contrast->value - share * whole->value;
    const double variance =
        contrast->error * contrast->error + scatter * scatter + whole->error * whole->error / 2;
    /* A commit's gaps to GOOD and to BAD share its runs, and together say only as much as 4/3 of one. */
    const double weight = contrast->a <= BISECT_BAD ? 2.0 / 3 : 1;
    return -weight * (FREEDOM + 1) / 2 * log1p(miss * miss / variance / FREEDOM);
}

static double fit_step(const BisectModel *model, size_t commit)
{
    double sum = 0;
    for (guint i = 0; i < model->contrasts->len; i++) {
        const BisectContrast *contrast = &g_array_index(model->contrasts, BisectContrast, i);
        sum +=
            fit(model, contrast, contains(model, contrast->b, commit) - contains(model, contrast->a, commit));
    }
    return sum;
}

static double ramp_level(const BisectModel *model, size_t commit, size_t start, size_t width)
{
    return fmin(fmax(((double)model->search->commits[commit].depth - (double)start) / (double)width, 0), 1);
}

static double fit_ramp(const BisectModel *model, size_t start, size_t width)
{
    double sum = 0;
    for (guint i = 0; i < model->contrasts->len; i++) {
        const BisectContrast *contrast = &g_array_index(model->contrasts, BisectContrast, i);
        sum +=
            fit(model, contrast,
                ramp_level(model, contrast->b, start, width) - ramp_level(model, contrast->a, start, width));
    }
    return sum;
}

static void weigh(BisectModel *model)
{
    BisectSearch *search = model->search;
    const size_t length = search->commits[BISECT_BAD].depth;
    double best = -INFINITY, total = 0;
    for (size_t i = 0; i < search->count; i++) {
        model->steps[i] = may_be_blamed(model, i) ? fit_step(model, i) : -INFINITY;
        best = fmax(best, model->steps[i]);
    }
    for (size_t i = 0; i < search->count; i++) {
        model->steps[i] = (1 - GRADUAL_PRIOR) / (double)length * exp(model->steps[i] - best);
        total += model->steps[i];
    }

    /* Widths double up to the whole range. `rises` has the changes in the ramps' weight from depth to depth.
     */
    g_autofree double *rises = g_new0(double, length + 2);
    const double widths = 1 + fmax(0, ceil(log2((double)length / NARROWEST_RAMP)));
    for (size_t doubled = NARROWEST_RAMP, width = 1; width < length; doubled *= 2) {
        width = MIN(doubled, length);
        for (size_t start = 0; start + width <= length; start++) {
            const double weight = GRADUAL_PRIOR / widths / (double)(length - width + 1) *
                                  exp(fmin(fit_ramp(model, start, width) - best, 100));
            model->gradual += weight;
            rises[start + 1] += weight / (double)width;
            rises[start + width + 1] -= weight / (double)width;
        }
    }
    for (size_t depth = 1; depth <= length; depth++)
        rises[depth] += rises[depth - 1];
    total += model->gradual;
    model->gradual /= total;
    for (size_t i = 0; i < search->count; i++) {
        model->steps[i] /= total;
        search->commits[i].chance =
            model->steps[i] + fmax(rises[MIN(search->commits[i].depth, length)], 0) / total;
    }
}

static int compare_likeliest_first(const void *a, const void *b)
{
    const double first = (*(BisectCommit *const *)a)->chance, second = (*(BisectCommit *const *)b)->chance;
    return (first < second) - (first > second);
}

static size_t mark_candidates(BisectSearch *search)
{
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    double total = 0, held = 0;
    for (size_t i = 0; i < search->count; i++) {
        g_ptr_array_add(order, &search->commits[i]);
        total += search->commits[i].chance;
    }
    g_ptr_array_sort(order, compare_likeliest_first);
    size_t count = 0;
    double last = 0;
    for (guint i = 0; i < order->len; i++) {
        BisectCommit *commit = order->pdata[i];
        commit->is_candidate = held < CANDIDATES_HOLD * total || commit->chance == last;
        last = commit->is_candidate ? commit->chance : last;
        held += commit->chance;
        count += commit->is_candidate;
    }
    return count;
}

/* The likeliest step, and the working commits nearest to it on either side. */
static void bracket(const BisectModel *model)
{
    BisectSearch *search = model->search;
    search->likeliest = search->after = BISECT_BAD;
    for (size_t i = 0; i < search->count; i++)
        if (model->steps[i] > model->steps[search->likeliest])
            search->likeliest = i;
    for (size_t i = 0; i < search->count; i++)
        if (!search->commits[i].is_broken && contains(model, i, search->likeliest) &&
            search->commits[i].depth < search->commits[search->after].depth)
            search->after = i;
    search->before = model->first_parents[search->likeliest];
    while (search->commits[search->before].is_broken && search->before != BISECT_GOOD)
        search->before = model->first_parents[search->before];
}

/* Whether more rounds would add nothing. */
static bool is_exhausted(const BisectModel *model, BisectContrast contrast)
{
    return contrast.rounds >= MOST_ROUNDS_OF_PAIR ||
           contrast.error < BUILD_SCATTER / 2 * fabs(model->whole.value);
}

/* Commits that are broken come in stretches, and so does a ramp. How far this one is from any that was tried.
 */
static double distance_to_tried(const BisectModel *model, size_t commit, bool only_broken)
{
    const BisectCommit *commits = model->search->commits;
    double distance = (double)model->search->count;
    for (size_t i = 0; i < model->search->count; i++)
        if (commits[i].is_broken || (model->rounds[i] && !only_broken))
            distance = fmin(distance, fabs((double)commits[i].depth - (double)commits[commit].depth));
    return distance;
}

/* The commit that comes nearest to halving the chances of a step; GOOD if none is worth measuring. */
static size_t choose_probe(const BisectModel *model)
{
    const BisectSearch *search = model->search;
    const bool surveys = model->gradual > 0.9 && model->probes < FEWEST_PROBES_OF_RAMP;
    double total = 0, best_worth = 0;
    for (size_t i = 0; i < search->count; i++)
        total += model->steps[i];
    size_t best = BISECT_GOOD;
    for (size_t i = BISECT_BAD + 1; i < search->count; i++) {
        if (!may_be_blamed(model, i) || search->commits[i].is_broken ||
            is_exhausted(model, contrast_of(model, BISECT_GOOD, i)))
            continue;
        double within = 0;
        for (size_t j = 0; j < search->count; j++)
            within += contains(model, i, j) ? model->steps[j] / total : 0;
        double worth = fmin(within, 1 - within);
        if (surveys)
            worth = distance_to_tried(model, i, false);
        else if (worth < LEAST_SPLIT)
            continue;
        else if (model->rounds[i])
            worth *= BUILT_PREFERENCE;
        else
            worth *= 1 - 2 / (distance_to_tried(model, i, true) + 3);
        if (worth > best_worth) {
            best_worth = worth;
            best = i;
        }
    }
    return best;
}

static void plan(const BisectModel *model, const size_t *commits, size_t count)
{
    BisectSearch *search = model->search;
    const BisectContrast *whole = &model->whole;
    /* Enough for the change to stand two errors out. */
    const double rounds = 4 * (double)whole->rounds * pow(whole->error / whole->value, 2);
    search->state = BISECT_SEARCHING;
    search->next_rounds = (size_t)fmin(fmax(ceil(rounds), FEWEST_ROUNDS), MOST_ROUNDS);
    search->next_count = count;
    memcpy(search->next, commits, count * sizeof *commits);
}

/* No commit is named before it has been seen to differ from its own parent. */
static void conclude(const BisectModel *model, size_t candidates)
{
    BisectSearch *search = model->search;
    const BisectContrast direct = contrast_of(model, search->before, search->after);
    ComparisonOptions options = COMPARISON_OPTIONS_DEFAULT;
    options.skip_shifts = true;
    if (!isnan(direct.value))
        search->step = bisect_compare(search->commits[search->before].runs,
                                      search->commits[search->after].runs, &options);
    double between = 0, within = 0;
    for (size_t i = 0; i < search->count; i++) {
        const bool lies_between = contains(model, search->after, i) && !contains(model, search->before, i);
        between += lies_between ? model->steps[i] : 0;
        within += model->steps[i];
    }
    const bool rises = model->whole.value > 0, exhausted = is_exhausted(model, direct);
    const bool differs =
        search->step && (rises ? search->step->interval.low > 1 : search->step->interval.high < 1);
    const bool explains = differs && direct.value / model->whole.value > 0.5;
    const size_t probe = choose_probe(model);
    const bool is_gradual =
        model->gradual > CANDIDATES_HOLD && (model->probes >= FEWEST_PROBES_OF_RAMP || !probe);

    if (!probe && explains && (between > SURE || exhausted)) {
        const bool is_alone = search->after == search->likeliest &&
                              (candidates == 1 || model->steps[search->likeliest] > CANDIDATES_HOLD * within);
        search->state = is_alone ? BISECT_FOUND : BISECT_RANGE;
        for (size_t i = 0; is_alone && i < search->count; i++)
            search->commits[i].is_candidate = i == search->likeliest;
    } else if (is_gradual) {
        search->state = BISECT_GRADUAL;
    } else if (probe) {
        plan(model, (const size_t[]){BISECT_GOOD, probe, BISECT_BAD}, 3);
    } else if (!exhausted) {
        plan(model, (const size_t[]){search->before, search->after}, 2);
    } else {
        search->state = model->gradual > 0.5 ? BISECT_GRADUAL : BISECT_RANGE;
    }
}

void bisect_search(BisectSearch *search)
{
    const size_t count = search->count, words = count / 64 + 1;
    g_autofree guint64 *ancestors = g_new0(guint64, count * words);
    g_autofree size_t *first_parents = g_new0(size_t, count);
    g_autofree double *steps = g_new0(double, count);
    g_autofree Groups **rounds = g_new0(Groups *, count);
    g_autoptr(GArray) contrasts = g_array_new(FALSE, FALSE, sizeof(BisectContrast));
    BisectModel model = {search,        words, ancestors, first_parents, rounds, .contrasts = contrasts,
                         .steps = steps};
    g_clear_pointer(&search->step, comparison_free);
    search->next_count = 0;
    search->state = BISECT_UNCONFIRMED;
    trace_history(&model);
    gather_contrasts(&model);
    if (fabs(model.whole.value) > 2 * model.whole.error && may_be_blamed(&model, BISECT_BAD)) {
        weigh(&model);
        bracket(&model);
        conclude(&model, mark_candidates(search));
    }
    for (size_t i = 0; i < count; i++)
        g_clear_pointer(&rounds[i], groups_free);
}

Comparison *bisect_compare(const RunTable *a, const RunTable *b, const ComparisonOptions *options)
{
    const RunTable *const sides[SIDE_COUNT] = {a, b};
    RunTable *common[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const RunTable *own = sides[side], *other = sides[SIDE_B - side];
        g_autoptr(Groups) rounds = groups_new(other->metrics[0].values, other->rounds, other->count, 0);
        g_autofree size_t *rows = g_new(size_t, own->count);
        size_t count = 0;
        for (size_t i = 0; i < own->count; i++)
            if (groups_contain(rounds, own->rounds[i]))
                rows[count++] = i;
        common[side] = run_table_select(own, rows, count);
    }
    ComparisonOptions paired = *options;
    paired.together = true;
    Comparison *comparison = comparison_new(common[SIDE_A], common[SIDE_B], &paired);
    run_table_unref(common[SIDE_A]);
    run_table_unref(common[SIDE_B]);
    return comparison;
}

void bisect_search_clear(BisectSearch *search)
{
    for (size_t i = 0; i < search->count; i++)
        g_clear_pointer(&search->commits[i].runs, run_table_unref);
    g_clear_pointer(&search->step, comparison_free);
    g_free(search->commits);
}
