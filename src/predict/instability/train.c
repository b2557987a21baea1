#include "predict/instability/train.h"

#include "base/error.h"
#include "learn/folds.h"
#include "learn/preprocess.h"

enum { FOLDS = 10, CALIBRATION_BINS = 10 };

static const Thresholds unknown = {{NAN, NAN, NAN, NAN}};

static bool has_source(const StabilityRow *row)
{
    return !isnan(row->features[0]);
}

static bool has_early_runs(const StabilityRow *row)
{
    return early_runs_usable(row->times_s, row->time_count);
}

/* Room for some of a table's rows. The caller frees `rows`. */
static StabilityTable empty_part(const StabilityTable *table)
{
    return (StabilityTable){table->iterations, table->source, 0, g_new(StabilityRow, table->count)};
}

static void select_rows(const StabilityTable *table, bool (*wanted)(const StabilityRow *row),
                        StabilityTable *part)
{
    part->count = 0;
    for (size_t row = 0; row < table->count; row++)
        if (wanted(&table->rows[row]))
            part->rows[part->count++] = table->rows[row];
}

static StabilityModel *fit_levels(const StabilityTable *table, Measure measure, uint64_t seed,
                                  size_t min_rows)
{
    StabilityModel *model = g_new0(StabilityModel, 1);
    model->measure = measure;
    StabilityTable part = empty_part(table);
    select_rows(table, has_source, &part);
    if (part.count >= min_rows) {
        model->source = source_model_fit(&part, measure);
        model->peers = peer_model_fit(model->source, &part, measure, seed);
    }
    select_rows(table, has_early_runs, &part);
    if (part.count >= min_rows && table->iterations > EARLY_RUNS)
        model->early = early_model_fit(&part, measure, seed);
    g_free(part.rows);
    return model;
}

typedef struct {
    const StabilityTable *table;
    Measure measure;
    uint64_t seed;
    size_t project_count;
    const size_t *projects;
    const size_t *folds;      /* that keep rows from the model */
    const size_t *peer_folds; /* that keep rows of a project from each other */
    HeldOutRow *results;
} FoldWork;

/* As in a scan, a benchmark with no measured peer gets the chances from its source. */
static Thresholds predict_from_peers(const FoldWork *work, const StabilityModel *model, const Peer *peers,
                                     size_t subject, StabilityLevel level)
{
    const size_t own = work->peer_folds[subject];
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t row = 0; row < work->table->count; row++) {
        const size_t fold = work->peer_folds[row];
        if (peers[row].row && work->projects[row] == work->projects[subject] &&
            (level == LEVEL_PROJECT ? fold != own : fold == (own + 1) % FOLDS))
            g_ptr_array_add(known, (Peer *)&peers[row]);
    }
    const PeerEstimate estimate =
        peers_estimate((const Peer *const *)known->pdata, known->len, &peers[subject]);
    return estimate.count ? peer_model_predict(model->peers, &estimate) : peers[subject].from_source;
}

static Thresholds base_rate(const StabilityTable *table, Measure measure)
{
    Thresholds rate = {0};
    for (size_t row = 0; row < table->count; row++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
            rate.of[threshold] +=
                (table->rows[row].percent[measure] >= threshold_percents[threshold]) / (double)table->count;
    return rate;
}

static void predict_fold(const FoldWork *work, const StabilityModel *model, Thresholds rate, size_t fold)
{
    const StabilityTable *table = work->table;
    const bool by_project = work->project_count > 1;
    g_autofree Peer *peers = g_new0(Peer, table->count);
    for (size_t row = 0; model->source && row < table->count; row++)
        if (has_source(&table->rows[row]) && (!by_project || work->folds[row] == fold))
            peers[row] = peer_describe(model->source, &table->rows[row], work->measure);

    for (size_t row = 0; row < table->count; row++) {
        if (work->folds[row] != fold)
            continue;
        HeldOutRow *result = &work->results[row];
        *result = (HeldOutRow){{unknown, unknown, unknown, unknown}, rate};
        if (peers[row].row && by_project)
            result->levels[LEVEL_SOURCE] = peers[row].from_source;
        if (peers[row].row && model->peers && by_project)
            result->levels[LEVEL_FEW_PEERS] = predict_from_peers(work, model, peers, row, LEVEL_FEW_PEERS);
        if (peers[row].row && model->peers)
            result->levels[LEVEL_PROJECT] = predict_from_peers(work, model, peers, row, LEVEL_PROJECT);
        if (model->early && has_early_runs(&table->rows[row]))
            result->levels[LEVEL_FIRST_RUNS] = early_model_predict(model->early, table->rows[row].times_s);
    }
}

static void hold_out_fold(const FoldWork *work, size_t fold)
{
    StabilityTable training = empty_part(work->table);
    for (size_t row = 0; row < work->table->count; row++)
        if (work->folds[row] != fold)
            training.rows[training.count++] = work->table->rows[row];
    if (training.count < work->table->count) {
        g_autoptr(StabilityModel) model = fit_levels(&training, work->measure, work->seed, 1);
        predict_fold(work, model, base_rate(&training, work->measure), fold);
    }
    g_free(training.rows);
}

HeldOutRow *stability_hold_out(const StabilityTable *table, Measure measure, uint64_t seed,
                               Progress *progress)
{
    size_t project_count;
    Random random = random_stream(seed, 0);
    g_autofree size_t *projects = stability_table_projects(table, &project_count);
    g_autofree size_t *by_project = folds_by_group(projects, table->count, FOLDS, &random);
    g_autofree size_t *at_random = folds_random(table->count, FOLDS, &random);
    g_autofree HeldOutRow *results = g_new0(HeldOutRow, table->count);
    const FoldWork work = {table,         measure,  seed,
                           project_count, projects, project_count > 1 ? by_project : at_random,
                           at_random,     results};
    progress_expect(progress, FOLDS);
    for (size_t fold = 0; fold < FOLDS; fold++, progress_advance(progress, 1)) {
        if (progress_cancelled(progress, NULL))
            return NULL;
        hold_out_fold(&work, fold);
    }
    return g_steal_pointer(&results);
}

double stability_calibration_error(const Predictions *predictions)
{
    double gaps[CALIBRATION_BINS] = {0}, total = 0;
    for (size_t i = 0; i < predictions->count; i++) {
        const double chance = predictions->chances[i];
        gaps[MIN((size_t)(chance * CALIBRATION_BINS), CALIBRATION_BINS - 1)] +=
            chance - predictions->labels[i];
    }
    for (size_t bin = 0; bin < CALIBRATION_BINS; bin++)
        total += fabs(gaps[bin]);
    return total / (double)predictions->count;
}

HeldOutScore stability_score(const StabilityTable *table, Measure measure, const HeldOutRow *held_out,
                             StabilityLevel level, size_t threshold)
{
    g_autofree double *chances = g_new(double, table->count);
    g_autofree bool *labels = g_new(bool, table->count);
    size_t count = 0;
    double squares = 0, base_squares = 0;
    for (size_t row = 0; row < table->count; row++) {
        if (isnan(held_out[row].levels[level].of[threshold]))
            continue;
        chances[count] = held_out[row].levels[level].of[threshold];
        labels[count] = table->rows[row].percent[measure] >= threshold_percents[threshold];
        squares += pow(chances[count] - labels[count], 2);
        base_squares += pow(held_out[row].base_rate.of[threshold] - labels[count], 2);
        count++;
    }
    if (count < STABILITY_MIN_ROWS)
        return (HeldOutScore){NAN, NAN, NAN, NAN, NAN};
    const Predictions predictions = {chances, labels, count};
    const Scores scores = scores_of(&predictions, SCORES_CUT_OFF);
    return (HeldOutScore){scores.of[SCORE_AUC], scores.of[SCORE_MCC],
                          stability_calibration_error(&predictions), squares / (double)count,
                          base_squares / (double)count};
}

static bool check_variety(const StabilityTable *table, Measure measure, GError **error)
{
    const Thresholds rate = base_rate(table, measure);
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        const size_t unstable = (size_t)lround(rate.of[threshold] * (double)table->count);
        if (unstable > 0 && unstable < table->count)
            return true;
    }
    return error_set(error, ERROR_INPUT,
                     _("%s: at each threshold from 1%% to 10%% the benchmarks are all stable or all "
                       "unstable; add some of the other kind"),
                     table->source);
}

StabilityModel *stability_train(const char *name, const StabilityTable *all, Measure measure, uint64_t seed,
                                Progress *progress, GError **error)
{
    g_autofree StabilityRow *rows = g_new(StabilityRow, all->count);
    StabilityTable *table = &(StabilityTable){all->iterations, all->source, 0, rows};
    for (size_t row = 0; row < all->count; row++)
        if (!isnan(all->rows[row].percent[measure]))
            rows[table->count++] = all->rows[row];
    g_autoptr(StabilityModel) model = fit_levels(table, measure, seed, STABILITY_MIN_ROWS);
    if (!model->source && !model->early) {
        error_set(error, ERROR_INPUT,
                  _("%s: training needs %d benchmarks with %s after %zu iterations, all with source features "
                    "or all with their first runs, and there are "
                    "%zu in all; measure more with --runs %zu"),
                  table->source, STABILITY_MIN_ROWS, measure_names[measure], table->iterations, table->count,
                  table->iterations);
        return NULL;
    }
    if (!check_variety(table, measure, error))
        return NULL;
    g_autofree HeldOutRow *held_out = stability_hold_out(table, measure, seed, progress);
    if (progress_cancelled(progress, error))
        return NULL;
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
            model->scores[level][threshold] = stability_score(table, measure, held_out, level, threshold);
    model->name = g_strdup(name);
    model->iterations = table->iterations;
    model->benchmark_count = table->count;
    g_free(stability_table_projects(table, &model->project_count));
    return g_steal_pointer(&model);
}

bool stability_train_classifier(StabilityModel *model, const Classifier *classifier,
                                const StabilityTable *table, uint64_t seed, Progress *progress,
                                GError **error)
{
    if (!model->source)
        return error_set(error, ERROR_INPUT,
                         _("%s: \"%s\" learns from the source of at least %d Go benchmarks, which this data "
                           "lacks; leave out --method"),
                         table->source, classifier->name, STABILITY_MIN_ROWS);
    const StabilityRule rule = {model->measure, STABILITY_RULE_DEFAULT.threshold_percent};
    StabilityTable part = empty_part(table);
    for (const StabilityRow *row = table->rows; row < table->rows + table->count; row++)
        if (has_source(row) && !isnan(row->percent[rule.measure]))
            part.rows[part.count++] = *row;
    model->chosen = chosen_classifier_new(classifier, PREPROCESS_NONE, seed, &part, rule, NAN, NAN);
    size_t project_count;
    Random random = random_stream(seed, 0);
    g_autofree size_t *projects = stability_table_projects(&part, &project_count);
    g_autofree size_t *folds = folds_by_group(projects, part.count, FOLDS, &random);
    if (project_count > 1)
        chosen_classifier_score(model->chosen, folds, FOLDS, progress);
    g_free(part.rows);
    return !progress_cancelled(progress, error);
}

bool stability_find_method(const char *name, const Classifier **found, GError **error)
{
    if (!name || g_ascii_strcasecmp(name, "own") == 0)
        return true;
    g_autoptr(GString) known = g_string_new("own");
    for (const Classifier *const *classifier = classifiers; *classifier; classifier++) {
        if ((*classifier)->baseline)
            continue;
        if (g_ascii_strcasecmp(name, (*classifier)->name) == 0)
            *found = *classifier;
        g_string_append_printf(known, ", %s", (*classifier)->name);
    }
    if (*found)
        return library_load((*found)->library, (*found)->name, error);
    return error_set(error, ERROR_INPUT, _("no method \"%s\" predicts stability; choose one of: %s"), name,
                     known->str);
}

const StabilityTable *stability_choose_table(const StabilityData *data, size_t iterations, GError **error)
{
    const size_t count = stability_data_table_count(data);
    const StabilityTable *last = stability_data_table(data, count - 1);
    for (size_t i = count; i-- > 0;) {
        const StabilityTable *table = stability_data_table(data, i);
        if (iterations ? table->iterations == iterations : table->count >= STABILITY_MIN_ROWS)
            return table;
    }
    if (!iterations)
        return last;
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(list, "%s%zu", i ? ", " : "", stability_data_table(data, i)->iterations);
    error_set(error, ERROR_INPUT,
              _("--iterations: the data has no benchmark with %zu iterations; choose from %s"), iterations,
              list->str);
    return NULL;
}
