#include "ui/screens/models_dataset.h"

#include "base/error.h"
#include "formats/runs_file.h"
#include "predict/instability/store.h"
#include "predict/instability/train.h"
#include "study/stability_trial.h"

#include <glob.h>

enum { DISTRIBUTION_FOLDS = 5, STABILITY_FOLDS = 10, LEAST_PROJECTS = 3, MOST_PAIRS = 6 };

/* A method that would take longer is left for the user to select. */
static const double patience_s = 90;

const double material_thresholds[MATERIAL_THRESHOLDS] = {1, 3, 5, 10};

static void clear_material(void *data)
{
    Material *material = data;
    g_free(material->label);
    g_free(material->problem);
    g_free(material->size);
    g_clear_pointer(&material->cautions, g_ptr_array_unref);
    g_array_unref(material->entrants);
    dataset_free(material->dataset);
    g_clear_pointer(&material->data, stability_data_free);
}

Material *material_ref(Material *material)
{
    return g_atomic_rc_box_acquire(material);
}

void material_unref(Material *material)
{
    g_atomic_rc_box_release_full(material, clear_material);
}

static GPtrArray *materials_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)material_unref);
}

static Material *add_material(GPtrArray *materials, Topic topic, const char *label, const GError *problem)
{
    Material *material = g_atomic_rc_box_new0(Material);
    material->topic = topic;
    material->label = g_strdup(label);
    material->problem = problem ? g_strdup(problem->message) : NULL;
    material->entrants = g_array_new(FALSE, FALSE, sizeof(Entrant));
    g_ptr_array_add(materials, material);
    return material;
}

/* One processor is left to the dashboard. */
static size_t study_threads(void)
{
    return MAX(2, g_get_num_processors()) - 1;
}

DistributionPlan *material_distribution_plan(const Material *material, const char *models)
{
    DistributionPlan *plan = distribution_plan_new();
    plan->to = g_strdup(material->dataset->to);
    plan->folds = material->folds;
    plan->threads = study_threads();
    plan_keys_set(distribution_keys, plan, "models", models, NULL);
    return plan;
}

StabilityPlan *material_stability_plan(const Material *material, const char *models, double threshold_percent)
{
    StabilityPlan *plan = stability_plan_new();
    stability_plan_set(plan, "models", models, NULL);
    stability_plan_set(plan, "split", material->by_project ? "all" : "random", NULL);
    g_array_index(plan->thresholds, double, 0) = threshold_percent;
    if (material->iterations > 0)
        g_array_append_vals(plan->iterations, &material->iterations, 1);
    plan->folds = material->folds;
    plan->threads = study_threads();
    return plan;
}

/* Takes the dataset. */
static void add_dataset(GPtrArray *materials, const char *label, Dataset *dataset, const GError *problem)
{
    Material *material = add_material(materials, TOPIC_DISTRIBUTION, label, problem);
    if (!dataset)
        return;
    material->dataset = dataset;
    material->folds = MIN(DISTRIBUTION_FOLDS, dataset->count);
    material->size =
        g_strdup_printf(_("%zu benchmarks of about %zu runs"), dataset->count, dataset_typical_runs(dataset));
    material->cautions = distribution_cautions(dataset, model_usual_runs(dataset->use));
    g_autoptr(DistributionPlan) plan = material_distribution_plan(material, "all");
    for (const Method *const *method = methods; *method; method++) {
        const double fold_s =
            distribution_fold_seconds(*method, dataset, material->folds, dataset->to ? 1 : plan->repeats);
        const double seconds = fold_s * (double)material->folds / (double)plan->threads;
        const Entrant entrant = {(*method)->name, (*method)->summary, true,
                                 method == methods || seconds < patience_s, seconds};
        if (method_serves(*method, dataset->use) && (*method)->kind != METHOD_BASELINE)
            g_array_append_val(material->entrants, entrant);
    }
}

static void add_pairs(GPtrArray *materials, Store *store, const char *place, const GPtrArray *datasets,
                      const Progress *progress)
{
    const size_t count = datasets->len, limit = materials->len + MOST_PAIRS;
    for (size_t i = 0; i < count * count && materials->len < limit && !progress_cancelled(progress, NULL);
         i++) {
        const Dataset *from = datasets->pdata[i / count], *to = datasets->pdata[i % count];
        Dataset *pair = from == to
                            ? NULL
                            : dataset_load(store, &(DatasetQuery){.from = from->from, .to = to->from}, NULL);
        g_autofree char *label = g_strdup_printf(_("%s: from %s to %s"), place, from->from, to->from);
        if (pair)
            add_dataset(materials, label, pair, NULL);
    }
}

/* Each system by itself, and then pairs of them. */
static void add_systems(GPtrArray *materials, Store *store, const char *place, const Progress *progress)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) datasets = dataset_load_each(store, &(DatasetQuery){0}, notices, &problem);
    if (!datasets) {
        add_dataset(materials, place, NULL, problem);
        return;
    }
    g_ptr_array_set_free_func(datasets, NULL);
    for (size_t i = 0; i < datasets->len; i++) {
        Dataset *dataset = datasets->pdata[i];
        g_autofree char *label = g_strdup_printf("%s: %s", place, dataset->from);
        add_dataset(materials, label, dataset, NULL);
    }
    add_pairs(materials, store, place, datasets, progress);
}

/* The one setting that is the most like the usual. If there is none, the error is about the usual one. */
static GPtrArray *find_setting(Material *material, GError **error)
{
    static const size_t order[MATERIAL_THRESHOLDS] = {1, 2, 0, 3};
    material->folds = 2;
    for (size_t i = 0; i < MATERIAL_THRESHOLDS; i++) {
        material->threshold = order[i];
        g_autoptr(StabilityPlan) plan =
            material_stability_plan(material, "all", material_thresholds[order[i]]);
        GPtrArray *settings = stability_settings_new(plan, material->data, i == 0 ? error : NULL);
        if (settings)
            return settings;
    }
    return NULL;
}

static void add_candidates(Material *material, const StabilitySetting *setting)
{
    g_autoptr(StabilityPlan) plan = material_stability_plan(material, "all", setting->rule.threshold_percent);
    material->cautions = stability_setting_cautions(setting, plan);
    const double folds = (double)(plan->folds * plan->repeats * plan->splits->len) / (double)plan->threads;
    for (const Candidate *candidate = candidates_all(); candidate->name; candidate++) {
        const bool possible = g_ptr_array_find(setting->candidates, candidate, NULL);
        const Configuration trial = {.setting = setting, .candidate = candidate};
        const Entrant entrant = {candidate->name, candidate->title, possible, possible && candidate->quick,
                                 folds * trial_seconds(&trial, plan->folds, 0)};
        if (!candidate->baseline)
            g_array_append_val(material->entrants, entrant);
    }
}

static size_t most_rows(const StabilityData *data)
{
    size_t most = 0;
    for (size_t i = 0; i < stability_data_table_count(data); i++)
        most = MAX(most, stability_data_table(data, i)->count);
    return most;
}

/* The study's own message would send the user to --threshold, where all that the screen offers were tried. */
static char *explain_no_setting(const StabilityData *data, const GError *error)
{
    const StabilityTable *table = stability_data_table(data, stability_data_table_count(data) - 1);
    double low = NAN, high = NAN;
    for (size_t row = 0; row < table->count; row++) {
        low = fmin(low, table->rows[row].percent[MEASURE_RCIW_MJ]);
        high = fmax(high, table->rows[row].percent[MEASURE_RCIW_MJ]);
    }
    for (size_t i = 0; i < MATERIAL_THRESHOLDS; i++)
        if (isnan(low) || (low < material_thresholds[i] && material_thresholds[i] <= high))
            return g_strdup(error->message);
    return g_strdup_printf(
        _("there is only one class: every RCIW after %zu runs is from %.3g%% to %.3g%%, so no "
          "limit of 1, 3, 5 or 10%% parts them; it takes both stable and unstable benchmarks"),
        table->iterations, low, high);
}

/* Takes the data. */
static void add_tables(GPtrArray *materials, const char *label, StabilityData *data, const GError *problem)
{
    Material *material = add_material(materials, TOPIC_STABILITY, label, problem);
    material->data = data;
    if (problem)
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) settings = find_setting(material, &error);
    const StabilitySetting *setting = settings ? settings->pdata[0] : NULL;
    const size_t count = setting ? setting->count : most_rows(data);
    if (count < STABILITY_MIN_ROWS)
        material->problem =
            g_strdup_printf(_("too few benchmarks to learn from: it takes %d, and there are %zu; "
                              "measure more, or choose a file"),
                            STABILITY_MIN_ROWS, count);
    else if (!setting)
        material->problem = explain_no_setting(data, error);
    if (!setting || material->problem)
        return;
    material->iterations = setting->iterations;
    material->by_project = setting->project_count >= LEAST_PROJECTS;
    material->folds =
        MIN(STABILITY_FOLDS, material->by_project ? setting->project_count : setting->count / 4);
    material->size = g_strdup_printf(
        ngettext("%zu benchmarks in %zu project", "%zu benchmarks in %zu projects", setting->project_count),
        setting->count, setting->project_count);
    add_candidates(material, setting);
}

/* Runs that lie beside the tables let in the model that needs them. Runs of other benchmarks do no harm. */
static void read_runs_beside(StabilityData *data, const char *table)
{
    static const char *const names[] = {"runs.csv", "runs.csv.xz"};
    g_autofree char *folder = g_path_get_dirname(table);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) && stability_data_read_runs(data, path, NULL))
            return;
    }
}

/* The rows of `data`, with the runs that the same benchmarks have in `donor`. */
static StabilityData *with_runs_of(const StabilityData *data, const StabilityData *donor)
{
    StabilityData *joined = stability_data_new();
    for (size_t i = 0; i < stability_data_table_count(data); i++) {
        const StabilityTable *table = stability_data_table(data, i);
        const StabilityTable *known = stability_data_find(donor, table->iterations);
        /* A file's rows are all there, in their order. */
        for (size_t row = 0, at = 0; known && row < table->count && at < known->count; at++) {
            if (g_str_equal(table->rows[row].name, known->rows[at].name) &&
                g_str_equal(table->rows[row].project, known->rows[at].project)) {
                stability_data_add(joined, table->iterations, table->source, &known->rows[at]);
                row++;
            }
        }
    }
    return joined;
}

/* The runs take longest to read, so a table gets them from the offer that it is part of, if there is one. */
static void add_files(GPtrArray *materials, const char *label, char *const *paths, size_t count)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(StabilityData) data = stability_data_new();
    for (size_t i = 0; i < count && !problem; i++)
        stability_data_read(data, paths[i], &problem);
    const Material *whole = materials->len > 0 && !problem ? materials->pdata[0] : NULL;
    if (!whole && !problem)
        read_runs_beside(data, paths[0]);
    add_tables(materials, label, whole ? with_runs_of(data, whole->data) : g_steal_pointer(&data), problem);
}

/* The published data has a file for each number of iterations, so files whose names differ only in numbers
 * are also offered together. */
static void add_siblings(GPtrArray *materials, const char *path, const char *name)
{
    g_autoptr(GRegex) number = g_regex_new("[0-9]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *label = g_regex_replace_literal(number, name, -1, 0, "*", 0, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *pattern = g_build_filename(folder, label, NULL);
    glob_t found = {0};
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): it is unsafe only where it expands "~" */
    if (glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc > 1 &&
        g_strv_contains((const char *const *)found.gl_pathv, path))
        add_files(materials, label, found.gl_pathv, found.gl_pathc);
    globfree(&found);
    if (materials->len > 0 && ((const Material *)materials->pdata[0])->problem)
        g_ptr_array_set_size(materials, 0);
}

static void *answer_store(const Inquiry *inquiry, GError **error G_GNUC_UNUSED)
{
    GPtrArray *materials = materials_new();
    if (inquiry->question.option == TOPIC_DISTRIBUTION) {
        add_systems(materials, inquiry->store, _("This store"), inquiry->progress);
        return materials;
    }
    g_autoptr(GError) problem = NULL;
    StabilityData *data = stability_data_from_store(inquiry->store, &problem);
    add_tables(materials, _("This store"), data, problem);
    return materials;
}

static void *answer_bundled(const Inquiry *inquiry G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    GPtrArray *materials = materials_new();
    g_autoptr(GError) problem = NULL;
    Dataset *dataset = choice_bundled_dataset(&problem);
    add_dataset(materials, _("The calibration runs that ship"), dataset, problem);
    return materials;
}

static void *answer_file(const Inquiry *inquiry, GError **error G_GNUC_UNUSED)
{
    GPtrArray *materials = materials_new();
    char *path = (char *)inquiry->question.names[0];
    g_autofree char *name = g_path_get_basename(path);
    if (inquiry->question.option == TOPIC_STABILITY) {
        add_siblings(materials, path, name);
        add_files(materials, name, &path, 1);
        return materials;
    }
    g_autoptr(GError) problem = NULL;
    g_autoptr(Store) scratch = store_open(STORE_IN_MEMORY, &problem);
    if (scratch && runs_file_import(scratch, path, NULL, &problem))
        add_systems(materials, scratch, name, inquiry->progress);
    else
        add_dataset(materials, name, NULL, problem);
    return materials;
}

const QueryType store_material_query = {answer_store, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                        .kept_frames = 0};
const QueryType bundled_material_query = {answer_bundled, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                          .kept_frames = 50};
/* Reading takes seconds, so going back a step should find it still there. */
const QueryType file_material_query = {answer_file, (GDestroyNotify)g_ptr_array_unref, JOB_NORMAL,
                                       .kept_frames = 2000};
