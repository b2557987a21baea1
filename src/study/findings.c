#include "study/findings.h"

#include "predict/distribution/model.h"
#include "stats/hypothesis.h"

#include <math.h>

/* A lead counts where its test's p is below this, which Wilcoxon's cannot be with fewer benchmarks. */
static const double significance = 0.05;
enum { LEAST_BENCHMARKS = 6 };

G_STATIC_ASSERT((int)SCORE_COUNT <= (int)KS_COLUMNS);

const char *const facet_names[FACET_COUNT + 1] = {
    "model", "preprocess", "threshold", "iterations", "measure", "split", "without", "representation",
    "k",     "distance",   "runs",      "draw",       "from",    "to",    NULL};

guint facets_hash(const void *facets)
{
    guint hash = 0;
    for (Facet facet = 0; facet < FACET_COUNT; facet++)
        hash = 31 * hash + g_direct_hash(((const Facets *)facets)->of[facet]);
    return hash;
}

gboolean facets_equal(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Facets)) == 0;
}

Matrix *scores_new(size_t rows, size_t columns)
{
    Matrix *scores = matrix_new(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        scores->values[i] = NAN;
    return scores;
}

Matrix *scores_copy(const Matrix *scores)
{
    Matrix *copy = matrix_new(scores->rows, scores->columns);
    memcpy(copy->values, scores->values, scores->rows * scores->columns * sizeof(double));
    return copy;
}

SortedSample *scores_column(const Matrix *rows, size_t column)
{
    g_autofree double *values = g_new(double, rows->rows);
    for (size_t row = 0; row < rows->rows; row++)
        values[row] = matrix_row(rows, row)[column];
    return sample_sort(values, rows->rows);
}

double *scores_differences(const StudyResult *first, const StudyResult *second, size_t column)
{
    double *differences = g_new(double, first->rows->rows);
    for (size_t row = 0; row < first->rows->rows; row++)
        differences[row] = matrix_row(first->rows, row)[column] - matrix_row(second->rows, row)[column];
    return differences;
}

GPtrArray *results_group(const GPtrArray *results, unsigned varying)
{
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) known = g_hash_table_new_full(facets_hash, facets_equal, g_free, NULL);
    for (size_t i = 0; i < results->len; i++) {
        Facets *shared = g_new(Facets, 1);
        for (Facet facet = 0; facet < FACET_COUNT; facet++)
            shared->of[facet] =
                varying >> facet & 1 ? NULL : ((const StudyResult *)results->pdata[i])->facets.of[facet];
        GPtrArray *group = g_hash_table_lookup(known, shared);
        if (!group) {
            group = g_ptr_array_new();
            g_ptr_array_add(groups, group);
        }
        g_hash_table_insert(known, shared, group);
        g_ptr_array_add(group, results->pdata[i]);
    }
    return groups;
}

static int by_number(const void *a, const void *b)
{
    const char *const texts[] = {*(const char *const *)a, *(const char *const *)b};
    const double first = g_ascii_isdigit(*texts[0]) ? g_ascii_strtod(texts[0], NULL) : INFINITY;
    const double second = g_ascii_isdigit(*texts[1]) ? g_ascii_strtod(texts[1], NULL) : INFINITY;
    return (first > second) - (first < second);
}

GPtrArray *results_values(const GPtrArray *results, Facet facet)
{
    GPtrArray *values = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++) {
        const char *value = ((const StudyResult *)results->pdata[i])->facets.of[facet];
        if (value && !g_ptr_array_find(values, value, NULL))
            g_ptr_array_add(values, (char *)value);
    }
    g_ptr_array_sort(values, by_number);
    return values;
}

/* Higher is better. */
static double merit(const StudyResult *result)
{
    const double score = result->scores[result_ranking_score(result)];
    if (isnan(score))
        return -INFINITY;
    return result->dataset ? -score : score;
}

static int by_merit(const void *a, const void *b)
{
    const double first = merit(*(const StudyResult *const *)a),
                 second = merit(*(const StudyResult *const *)b);
    return (first < second) - (first > second);
}

/* Sets `p`, and returns whether the leader's lead is real. */
static bool beats(const StudyResult *leader, const StudyResult *other, double *p)
{
    const size_t count = leader->rows->rows;
    g_autofree double *differences = scores_differences(leader, other, result_ranking_score(leader));
    double ahead = 0;
    if (leader->dataset) {
        /* The test is two-sided, so the leader must also be ahead on most benchmarks. */
        for (size_t i = 0; i < count; i++)
            ahead += (differences[i] < 0) - (differences[i] > 0);
        *p = hypothesis_wilcoxon(differences, count).p;
    } else {
        /* A baseline's AUC in a fold is one half but for luck, so the test leaves that luck out. */
        for (size_t fold = 0; other->baseline && fold < count; fold++)
            differences[fold] = matrix_row(leader->rows, fold)[SCORE_AUC] - 0.5;
        const TestResult test = hypothesis_corrected_t(differences, count, leader->of.setting->folds);
        ahead = test.statistic;
        *p = test.p;
    }
    return merit(leader) > merit(other) && ahead > 0 && *p < significance;
}

/* The same model with other options is no rival. Nor is "project" to "source" in a project that is new, where
 * it has no measured benchmark to draw on. */
static bool is_twin(const StudyResult *leader, const StudyResult *other)
{
    if (leader->dataset)
        return leader->method == other->method;
    const Candidate *first = leader->of.candidate, *second = other->of.candidate;
    return first == second || (leader->of.split == FOLDS_BY_PROJECT && first->learner && second->learner &&
                               first->first_runs == 0 && second->first_runs == 0);
}

static Recommendation recommend(const GPtrArray *ranked, bool without_runs)
{
    Recommendation best = {.lead = LEAD_UNKNOWN, .runner_up_p = NAN, .baseline_p = NAN};
    for (size_t i = 0; i < ranked->len; i++) {
        const StudyResult *result = ranked->pdata[i];
        if (without_runs && !result->dataset && result->of.candidate->first_runs > 0)
            continue;
        if (result->baseline && !best.baseline)
            best.baseline = result;
        else if (!result->baseline && !best.leader)
            best.leader = result;
        else if (!result->baseline && !best.runner_up && !is_twin(best.leader, result))
            best.runner_up = result;
    }
    if (!best.leader || !best.baseline)
        return best;
    const bool useful = beats(best.leader, best.baseline, &best.baseline_p);
    const bool alone = !best.runner_up || beats(best.leader, best.runner_up, &best.runner_up_p);
    const bool testable =
        best.leader->dataset ? best.leader->dataset->count >= LEAST_BENCHMARKS : !isnan(best.baseline_p);
    const bool behind = isfinite(merit(best.leader)) && merit(best.leader) <= merit(best.baseline);
    if (useful)
        best.lead = alone ? LEAD_CLEAR : LEAD_TIED;
    else if (testable || behind)
        best.lead = LEAD_NONE;
    return best;
}

static void free_leaderboard(void *leaderboard)
{
    g_ptr_array_unref(((Leaderboard *)leaderboard)->results);
    g_free(leaderboard);
}

static void free_result(void *data)
{
    StudyResult *result = data;
    if (result->summed != result->rows)
        g_free(result->summed);
    g_free(result->rows);
    g_free(result);
}

Findings *findings_new(const StudyPlan *plan, StudyStatus status, GPtrArray *all)
{
    Findings *findings = g_new(Findings, 1);
    *findings = (Findings){plan,
                           status,
                           status.folds_done == status.fold_count,
                           g_ptr_array_new(),
                           g_ptr_array_new_with_free_func(free_leaderboard),
                           all,
                           g_hash_table_new(facets_hash, facets_equal)};
    g_ptr_array_set_free_func(all, free_result);
    for (size_t i = 0; i < all->len; i++) {
        StudyResult *result = all->pdata[i];
        g_hash_table_insert(findings->by_facets, &result->facets, result);
        if (!result->facets.of[FACET_WITHOUT])
            g_ptr_array_add(findings->results, result);
    }
    g_autoptr(GPtrArray) groups = results_group(findings->results, FACETS_OF_MODEL);
    for (size_t i = 0; i < groups->len; i++) {
        Leaderboard *board = g_new0(Leaderboard, 1);
        board->results = g_ptr_array_ref(groups->pdata[i]);
        board->first = board->results->pdata[0];
        g_ptr_array_sort(board->results, by_merit);
        if (findings->complete) {
            board->recommendation = recommend(board->results, false);
            board->without_runs = recommend(board->results, true);
        }
        g_ptr_array_add(findings->leaderboards, board);
    }
    return findings;
}

void findings_free(Findings *findings)
{
    g_hash_table_unref(findings->by_facets);
    g_ptr_array_unref(findings->leaderboards);
    g_ptr_array_unref(findings->results);
    g_ptr_array_unref(findings->all);
    g_free(findings);
}

const StudyResult *findings_find(const Findings *findings, Facets facets, Facet facet, const char *value)
{
    facets.of[facet] = g_intern_string(value);
    return g_hash_table_lookup(findings->by_facets, &facets);
}

const Leaderboard *findings_usual_leaderboard(const Findings *findings, const StudyResult *like)
{
    const Leaderboard *chosen = NULL;
    for (size_t i = 0; i < findings->leaderboards->len; i++) {
        const Leaderboard *board = findings->leaderboards->pdata[i];
        const StudyResult *first = board->first;
        bool alike = true;
        for (Facet facet = 0; facet < FACET_COUNT; facet++)
            alike &= (FACETS_OF_MODEL | FACET(RUNS) | FACET(SPLIT)) >> facet & 1 ||
                     first->facets.of[facet] == like->facets.of[facet];
        if (!alike)
            continue;
        chosen = board;
        if (first->dataset ? first->training.runs == model_usual_runs(first->dataset->use)
                           : first->of.split == FOLDS_BY_PROJECT)
            break;
    }
    return chosen;
}
