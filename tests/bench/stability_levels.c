/* The three levels of stability prediction on the published data, beside simple baselines.
 * doc/methods/models.md says what is held out. */
#include "base/memory.h"
#include "learn/folds.h"
#include "predict/instability/train.h"
#include "stats/moments.h"
#include "stats/sample.h"
#include "tests/bench/target.h"
#include "tests/stability_published.h"

/* Scores move with the folds by more than some targets' margins, so each is a mean over REPEATS seeds. */
enum { FOLDS = 10, REPEATS = 10, SEED = 1, AT_3 = 1, AT_10 = 3 };

/* The paper's forest on the raw features, or with no folds the relative standard deviation of five runs. */
static void print_baseline(const char *label, const StabilityTable *table, const size_t *folds,
                           size_t threshold)
{
    g_autofree double *chances = g_new(double, table->count);
    g_autofree bool *labels = g_new(bool, table->count), *training_labels = g_new(bool, table->count);
    for (size_t row = 0; row < table->count; row++) {
        const Moments moments = moments_of(table->rows[row].times_s, EARLY_RUNS);
        labels[row] = table->rows[row].percent[MEASURE_RCIW_MJ] >= threshold_percents[threshold];
        chances[row] = moments.sd > 0 ? moments.sd / moments.mean : 0;
    }
    g_autoptr(Matrix) training = matrix_new(table->count, FEATURE_COUNT);
    g_autoptr(Matrix) one = matrix_new(1, FEATURE_COUNT);
    for (size_t fold = 0; folds && fold < FOLDS; fold++) {
        training->rows = 0;
        for (size_t row = 0; row < table->count; row++)
            if (folds[row] != fold) {
                training_labels[training->rows] = labels[row];
                memcpy(matrix_edit_row(training, training->rows++), table->rows[row].features,
                       sizeof table->rows->features);
            }
        void *forest = classifier_rf.fit(&(Examples){training, training_labels}, &(FitOptions){.seed = SEED});
        for (size_t row = 0; row < table->count; row++)
            if (folds[row] == fold) {
                memcpy(one->values, table->rows[row].features, sizeof table->rows->features);
                classifier_rf.predict(forest, one, &chances[row]);
            }
        classifier_rf.free(forest);
    }
    const Scores scores = scores_of(&(Predictions){chances, labels, table->count}, SCORES_CUT_OFF);
    printf("%-36s %2g%%  AUC %.3f", label, threshold_percents[threshold], scores.of[SCORE_AUC]);
    if (folds)
        printf("  MCC %.3f", scores.of[SCORE_MCC]);
    putchar('\n');
}

static void print_baselines(const StabilityTable *table)
{
    size_t project_count;
    Random random = random_stream(SEED, 0);
    g_autofree size_t *projects = stability_table_projects(table, &project_count);
    g_autofree size_t *by_project = folds_by_group(projects, table->count, FOLDS, &random);
    g_autofree size_t *at_random = folds_random(table->count, FOLDS, &random);
    for (size_t threshold = AT_3; threshold <= AT_10; threshold += AT_10 - AT_3) {
        print_baseline("the paper's forest, by project", table, by_project, threshold);
        print_baseline("the paper's forest, random folds", table, at_random, threshold);
        print_baseline("relative deviation of five runs", table, NULL, threshold);
    }
}

/* The same predictions, over the projects that played no part in the design. */
static HeldOutRow *outside_development(const StabilityTable *table, const HeldOutRow *held_out)
{
    g_autofree bool *development = published_development_rows(table);
    HeldOutRow *rest = memory_copy(held_out, table->count * sizeof *rest);
    for (size_t row = 0; row < table->count; row++)
        for (size_t level = 0; level < LEVEL_COUNT && development[row]; level++)
            rest[row].levels[level] = (Thresholds){{NAN, NAN, NAN, NAN}};
    return rest;
}

static bool check_calibration(StabilityLevel level, const HeldOutScore *scores)
{
    double ece = 0, ratio = 0;
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        ece = fmax(ece, scores[threshold].ece);
        ratio = fmax(ratio, scores[threshold].brier / scores[threshold].base_brier);
    }
    g_autofree char *first = g_strdup_printf("%s: worst calibration error", stability_level_name(level));
    g_autofree char *second =
        g_strdup_printf("%s: worst Brier score over the base rate's", stability_level_name(level));
    const bool calibrated = target_at_most(first, ece, 0.03);
    return target_print(second, ratio, "< ", 1, ratio < 1) && calibrated;
}

typedef struct {
    HeldOutScore mean, outside; /* over the seeds: on all projects, and outside the development ones */
    Interval auc, mcc;          /* their least and greatest */
} Tally;

static void add_share(HeldOutScore *mean, HeldOutScore score)
{
    mean->auc += score.auc / REPEATS;
    mean->mcc += score.mcc / REPEATS;
    mean->ece += score.ece / REPEATS;
    mean->brier += score.brier / REPEATS;
    mean->base_brier += score.base_brier / REPEATS;
}

static Interval widened(Interval range, double value, bool is_first)
{
    return is_first ? (Interval){value, value} : (Interval){fmin(range.low, value), fmax(range.high, value)};
}

static void add_repeat(const StabilityTable *table, uint64_t seed,
                       Tally tallies[LEVEL_COUNT][THRESHOLD_COUNT])
{
    g_autofree HeldOutRow *held_out = stability_hold_out(table, MEASURE_RCIW_MJ, seed, NULL);
    g_autofree HeldOutRow *rest = outside_development(table, held_out);
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
            Tally *tally = &tallies[level][threshold];
            const HeldOutScore score = stability_score(table, MEASURE_RCIW_MJ, held_out, level, threshold);
            add_share(&tally->mean, score);
            add_share(&tally->outside, stability_score(table, MEASURE_RCIW_MJ, rest, level, threshold));
            tally->auc = widened(tally->auc, score.auc, seed == SEED);
            tally->mcc = widened(tally->mcc, score.mcc, seed == SEED);
        }
}

int main(void)
{
    g_autoptr(StabilityData) data = published_stability_data();
    if (!data)
        return 0;
    const StabilityTable *table = stability_data_table(data, 0);
    Tally tallies[LEVEL_COUNT][THRESHOLD_COUNT] = {0};
    for (uint64_t seed = SEED; seed < SEED + REPEATS; seed++)
        add_repeat(table, seed, tallies);
    HeldOutScore scores[LEVEL_COUNT][THRESHOLD_COUNT];
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
            const Tally *tally = &tallies[level][threshold];
            const HeldOutScore all = scores[level][threshold] = tally->mean;
            printf(
                "%-12s %2g%%  AUC %.3f (%.3f to %.3f)  MCC %.3f (%.3f to %.3f)  ECE %.3f  Brier %.4f (base "
                "rate %.4f)  outside development: AUC %.3f  MCC %.3f\n",
                stability_level_name(level), threshold_percents[threshold], all.auc, tally->auc.low,
                tally->auc.high, all.mcc, tally->mcc.low, tally->mcc.high, all.ece, all.brier, all.base_brier,
                tally->outside.auc, tally->outside.mcc);
        }
    print_baselines(table);

    bool met = target_at_least("source: AUC at 3%", scores[LEVEL_SOURCE][AT_3].auc, 0.65);
    met &= target_at_least("source: AUC at 10%", scores[LEVEL_SOURCE][AT_10].auc, 0.72);
    met &= target_at_least("project: AUC at 3%", scores[LEVEL_PROJECT][AT_3].auc, 0.90);
    met &= target_at_least("project: MCC at 3%", scores[LEVEL_PROJECT][AT_3].mcc, 0.58);
    met &= target_at_least("first_runs: AUC at 3%", scores[LEVEL_FIRST_RUNS][AT_3].auc, 0.975);
    met &= target_at_least("first_runs: MCC at 3%", scores[LEVEL_FIRST_RUNS][AT_3].mcc, 0.77);
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        met &= check_calibration(level, scores[level]);
    return !met;
}
