#include "study/stability_setting.h"

#include "base/error.h"
#include "learn/folds.h"

#include <string.h>

enum { MAX_SETTINGS = 500, USUAL_FOLDS = 10, LEAST_PROJECTS = 3, LEAST_IN_A_FOLD = 4 };

static void setting_free(StabilitySetting *setting)
{
    g_ptr_array_unref(setting->candidates);
    g_free(setting->rows);
    g_free(setting->labels);
    g_free(setting->projects);
    g_free(setting->digest);
    g_free(setting);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilitySetting, setting_free)

static size_t count_served(const StabilitySetting *setting, const Candidate *candidate)
{
    size_t served = 0;
    for (size_t row = 0; row < setting->count; row++)
        served += candidate_serves(candidate, setting->rows[row]);
    return served;
}

/* Keeps the rows that it serves, so that all candidates are scored on the same benchmarks. */
static void admit(StabilitySetting *setting, const Candidate *candidate)
{
    size_t kept = 0;
    for (size_t row = 0; row < setting->count; row++)
        if (candidate_serves(candidate, setting->rows[row]))
            setting->rows[kept++] = setting->rows[row];
    setting->count = kept;
    if (!g_ptr_array_find(setting->candidates, candidate, NULL))
        g_ptr_array_add(setting->candidates, (Candidate *)candidate);
}

/* A model that saw all the iterations would be handed the answer. */
static bool sees_the_answer(const StabilitySetting *setting, const Candidate *candidate)
{
    return candidate->first_runs >= setting->iterations;
}

static bool admit_named(StabilitySetting *setting, const Candidate *candidate, GError **error)
{
    if (sees_the_answer(setting, candidate))
        return error_set(
            error, ERROR_INPUT,
            _("%s: \"%s\" looks at the first %zu runs, which leaves nothing to predict after %zu "
              "iterations; choose more with --iterations"),
            setting->source, candidate->name, candidate->first_runs, setting->iterations);
    admit(setting, candidate);
    if (setting->count > 0)
        return true;
    return error_set(
        error, ERROR_INPUT,
        candidate->first_runs > 0
            ? _("%s: \"%s\" needs each benchmark's first runs; name a file of them with --runs")
            : _("%s: \"%s\" needs source features, which only Go benchmarks have; leave out --models"),
        setting->source, candidate->name);
}

/* An optional candidate may cost the others half of their benchmarks, or any number if it is the only choice.
 */
static void admit_optional(StabilitySetting *setting, const GPtrArray *optional, size_t least_served)
{
    for (size_t i = 0; i < optional->len; i++)
        if (!sees_the_answer(setting, optional->pdata[i]) &&
            count_served(setting, optional->pdata[i]) >= least_served)
            admit(setting, optional->pdata[i]);
}

static bool choose_candidates(StabilitySetting *setting, const StudyPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) named = study_plan_candidates(plan, false);
    g_autoptr(GPtrArray) optional = study_plan_candidates(plan, true);
    for (size_t i = 0; i < named->len; i++)
        if (!candidate_load(named->pdata[i], error) || !admit_named(setting, named->pdata[i], error))
            return false;
    admit_optional(setting, optional, (setting->count + 1) / 2);
    if (setting->candidates->len == 0)
        admit_optional(setting, optional, 1);
    if (setting->candidates->len == 0)
        return error_set(
            error, ERROR_INPUT,
            _("%s: none of the models can use the benchmarks with %zu iterations; they need Go source "
              "features, or first runs and more iterations than those"),
            setting->source, setting->iterations);
    for (const Candidate *candidate = candidates_all(); candidate->name; candidate++)
        if (candidate->baseline)
            admit(setting, candidate);
    return true;
}

static void label_rows(StabilitySetting *setting)
{
    g_autofree StabilityRow *rows = g_new(StabilityRow, setting->count);
    setting->labels = g_new(bool, setting->count);
    for (size_t row = 0; row < setting->count; row++) {
        rows[row].project = setting->rows[row]->project;
        setting->labels[row] = stability_row_unstable(setting->rows[row], setting->rule);
        setting->unstable_count += setting->labels[row];
    }
    setting->projects = stability_table_projects(&(StabilityTable){.count = setting->count, .rows = rows},
                                                 &setting->project_count);
}

static bool check_classes(const StabilitySetting *setting, GError **error)
{
    if (setting->unstable_count > 0 && setting->unstable_count < setting->count)
        return true;
    double low = INFINITY, high = 0;
    for (size_t row = 0; row < setting->count; row++) {
        low = fmin(low, setting->rows[row]->percent[setting->rule.measure]);
        high = fmax(high, setting->rows[row]->percent[setting->rule.measure]);
    }
    g_autofree char *name = stability_setting_describe(setting);
    return error_set(
        error, ERROR_INPUT,
        setting->unstable_count == 0
            ? _("%s: there is only one class: all rows (%zu) are stable by %s, with values from %.3g%% to "
                "%.3g%%; lower --threshold, or add unstable benchmarks")
            : _("%s: there is only one class: all rows (%zu) are unstable by %s, with values from %.3g%% "
                "to %.3g%%; raise --threshold, or add stable benchmarks"),
        setting->source, setting->count, name, low, high);
}

static bool choose_folds(StabilitySetting *setting, const StudyPlan *plan, GError **error)
{
    const bool enough_projects = plan->folds > 0 || setting->project_count >= LEAST_PROJECTS;
    const PlanValues usual = {enough_projects ? 2 : 1, {FOLDS_RANDOM, FOLDS_BY_PROJECT}};
    const PlanValues *splits = plan->splits.count ? &plan->splits : &usual;
    bool by_project = false;
    for (size_t i = 0; i < splits->count; i++) {
        setting->splits[setting->split_count++] = (FoldSplit)splits->at[i];
        by_project |= splits->at[i] == FOLDS_BY_PROJECT;
    }
    const size_t most = by_project ? setting->project_count : setting->count / LEAST_IN_A_FOLD;
    setting->folds = plan->folds ? plan->folds : CLAMP(most, 2, USUAL_FOLDS);
    if (by_project && setting->folds > setting->project_count) {
        if (setting->project_count == 1)
            return error_set(
                error, ERROR_INPUT,
                _("%s: there are more folds (%zu) than projects: all %zu rows are of one project; use "
                  "--split random, or add other projects"),
                setting->source, setting->folds, setting->count);
        return error_set(
            error, ERROR_INPUT,
            _("%s: there are more folds (%zu) than projects (%zu) in its %zu rows; use --folds %zu, or "
              "--split random"),
            setting->source, setting->folds, setting->project_count, setting->count, setting->project_count);
    }
    return setting->folds <= setting->count ||
           error_set(error, ERROR_INPUT,
                     _("%s: there are more folds (%zu) than rows (%zu); lower --folds, or add benchmarks"),
                     setting->source, setting->folds, setting->count);
}

static char *digest_of(const StabilitySetting *setting)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    for (size_t i = 0; i < setting->count; i++) {
        const StabilityRow *row = setting->rows[i];
        const guint64 sizes[] = {setting->projects[i], row->time_count};
        g_checksum_update(sum, (const guchar *)sizes, sizeof sizes);
        g_checksum_update(sum, (const guchar *)row->features, sizeof row->features);
        g_checksum_update(sum, (const guchar *)row->percent, sizeof row->percent);
        if (row->time_count > 0)
            g_checksum_update(sum, (const guchar *)row->times_s, (gssize)(row->time_count * sizeof(double)));
    }
    return g_strdup(g_checksum_get_string(sum));
}

static StabilitySetting *setting_new(const StudyPlan *plan, const StabilityTable *table, StabilityRule rule,
                                     GError **error)
{
    g_autoptr(StabilitySetting) setting = g_new(StabilitySetting, 1);
    *setting = (StabilitySetting){.rule = rule,
                                  .iterations = table->iterations,
                                  .source = table->source,
                                  .candidates = g_ptr_array_new(),
                                  .rows = g_new(const StabilityRow *, table->count)};
    for (size_t row = 0; row < table->count; row++)
        if (!isnan(table->rows[row].percent[rule.measure]))
            setting->rows[setting->count++] = &table->rows[row];
    if (setting->count == 0) {
        error_set(
            error, ERROR_INPUT,
            _("%s: the column \"%s\", which holds %s, is missing or empty in every row; add it, or choose "
              "another --measure"),
            table->source, stability_column_name(rule.measure), measure_names[rule.measure]);
        return NULL;
    }
    if (!choose_candidates(setting, plan, error))
        return NULL;
    setting->left_out_count = table->count - setting->count;
    label_rows(setting);
    if (!check_classes(setting, error) || !choose_folds(setting, plan, error))
        return NULL;
    setting->digest = digest_of(setting);
    return g_steal_pointer(&setting);
}

static GPtrArray *settings_of_tables(const StudyPlan *plan, const StabilityTable *const *tables, size_t count,
                                     GError **error)
{
    const size_t thresholds = plan->thresholds.count, total = plan->measures.count * count * thresholds;
    if (total > MAX_SETTINGS) {
        error_set(
            error, ERROR_INPUT,
            _("the measures, iterations and thresholds make %zu settings, and the limit is %d; choose fewer"),
            total, MAX_SETTINGS);
        return NULL;
    }
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func((GDestroyNotify)setting_free);
    for (size_t i = 0; i < total; i++) {
        const StabilityRule rule = {(Measure)plan->measures.at[i / thresholds / count],
                                    plan->thresholds.at[i % thresholds]};
        StabilitySetting *setting = setting_new(plan, tables[i / thresholds % count], rule, error);
        if (!setting)
            return NULL;
        g_ptr_array_add(settings, setting);
    }
    return g_steal_pointer(&settings);
}

/* If no table will do, the error is about the longest. */
static GPtrArray *settings_of_longest(const StudyPlan *plan, const StabilityData *data, GError **error)
{
    const size_t count = stability_data_table_count(data);
    for (size_t i = count; i-- > 0;) {
        GPtrArray *settings =
            settings_of_tables(plan, &(const StabilityTable *){stability_data_table(data, i)}, 1, NULL);
        if (settings)
            return settings;
    }
    return settings_of_tables(plan, &(const StabilityTable *){stability_data_table(data, count - 1)}, 1,
                              error);
}

static void fail_for_iterations(const StabilityData *data, size_t iterations, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < stability_data_table_count(data); i++)
        g_string_append_printf(known, "%s%zu", i ? "," : "", stability_data_table(data, i)->iterations);
    error_set(error, ERROR_INPUT,
              _("%s: no row has %zu iterations (the column \"executions\"); add such a table, or choose from "
                "--iterations %s"),
              stability_data_table(data, 0)->source, iterations, known->str);
}

GPtrArray *stability_settings_new(const StudyPlan *plan, const StabilityData *data, bool longest_only,
                                  GError **error)
{
    if (stability_data_table_count(data) == 0) {
        error_set(error, ERROR_INPUT,
                  _("the store has no benchmarks to study; run or import some, or name a CSV file in the "
                    "published layout"));
        return NULL;
    }
    const PlanValues *wanted = &plan->iterations;
    if (wanted->count == 0 && longest_only)
        return settings_of_longest(plan, data, error);
    const size_t count = wanted->count ? wanted->count : stability_data_table_count(data);
    g_autofree const StabilityTable **tables = g_new(const StabilityTable *, count);
    for (size_t i = 0; i < count; i++) {
        tables[i] =
            wanted->count ? stability_data_find(data, (size_t)wanted->at[i]) : stability_data_table(data, i);
        if (!tables[i]) {
            fail_for_iterations(data, (size_t)wanted->at[i], error);
            return NULL;
        }
    }
    return settings_of_tables(plan, tables, count, error);
}

char *stability_setting_describe(const StabilitySetting *setting)
{
    return g_strdup_printf(
        ngettext("%s at %g%% after %zu iteration", "%s at %g%% after %zu iterations", setting->iterations),
        measure_names[setting->rule.measure], setting->rule.threshold_percent, setting->iterations);
}

bool *stability_setting_hold_out(const StabilitySetting *setting, guint64 seed, FoldSplit split,
                                 size_t number)
{
    Random random = random_stream(seed, 2 * (number / setting->folds) + split);
    g_autofree size_t *folds =
        split == FOLDS_RANDOM ? folds_random(setting->count, setting->folds, &random)
                              : folds_by_group(setting->projects, setting->count, setting->folds, &random);
    bool *held_out = g_new(bool, setting->count);
    for (size_t row = 0; row < setting->count; row++)
        held_out[row] = folds[row] == number % setting->folds;
    return held_out;
}
