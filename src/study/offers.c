#include "study/offers.h"

#include "base/error.h"
#include "formats/import.h"
#include "predict/distribution/choice.h"
#include "predict/instability/store.h"
#include "predict/instability/train.h"

#include <glob.h>

enum { MOST_PAIRS = 6, MOST_TABLES = 6, FOLLOW_UP_SHUFFLES = 3 };

/* A method that would take longer is left for the user to select. */
static const double patience_s = 90;

/* The paper's, in percent; and the same from the most usual. */
static const PlanValues thresholds = {4, {1, 3, 5, 10}}, thresholds_to_try = {4, {3, 5, 1, 10}};

static void clear_offer(void *data)
{
    StudyOffer *offer = data;
    g_clear_pointer(&offer->survey, findings_free);
    g_clear_pointer(&offer->study, study_free);
    study_data_clear(&offer->data);
    g_array_unref(offer->models);
    g_free(offer->label);
    g_free(offer->problem);
}

StudyOffer *offer_ref(StudyOffer *offer)
{
    return g_atomic_rc_box_acquire(offer);
}

void offer_unref(StudyOffer *offer)
{
    g_atomic_rc_box_release_full(offer, clear_offer);
}

static GPtrArray *offers_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)offer_unref);
}

static StudyOffer *add_offer(GPtrArray *offers, StudyKind kind, const char *label, const GError *problem)
{
    StudyOffer *offer = g_atomic_rc_box_new0(StudyOffer);
    offer->label = g_strdup(label);
    offer->problem = problem ? g_strdup(problem->message) : NULL;
    offer->models = g_array_new(FALSE, FALSE, sizeof(OfferedModel));
    offer->plan = study_plan(kind);
    study_plan_set(&offer->plan, "models", "all", NULL);
    g_ptr_array_add(offers, offer);
    return offer;
}

/* `values` is a list with commas. */
static void add_key(StudyOffer *offer, const char *name, const char *label, const char *values,
                    const char *usual)
{
    OfferedKey *key = &offer->keys[offer->key_count++];
    *key = (OfferedKey){name, .label = label};
    g_auto(GStrv) items = g_strsplit(values, ",", PLAN_MAX_ITEMS);
    for (char **item = items; *item; item++) {
        if (g_str_equal(*item, usual))
            key->usual = key->values.count;
        key->values.at[key->values.count++] = g_intern_string(*item);
    }
}

/* Takes the dataset. */
static void add_dataset(GPtrArray *offers, const char *label, Dataset *dataset, const GError *problem)
{
    StudyOffer *offer = add_offer(offers, STUDY_DISTRIBUTION, label, problem);
    if (!dataset)
        return;
    offer->data.datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free);
    g_ptr_array_add(offer->data.datasets, dataset);
    offer->plan.from = g_intern_string(dataset->from);
    offer->plan.to = g_intern_string(dataset->to);
    offer->study = study_new(&offer->plan, &offer->data, NULL);
    offer->survey = study_findings(offer->study);
    for (size_t i = 0; i < offer->survey->results->len; i++) {
        const StudyResult *result = offer->survey->results->pdata[i];
        const OfferedModel model = {result->name, result->title, true, i == 0 || result->cost_s < patience_s,
                                    result->cost_s};
        if (!result->baseline)
            g_array_append_val(offer->models, model);
    }
    add_key(offer, "runs", N_("From runs"), dataset->to ? "1,3,10,all" : "1,2,3,5,10,20",
            dataset->to ? "all" : "10");
    add_key(offer, "folds", N_("Folds"), "5,10,all", "all");
    add_key(offer, "repeats", N_("Draws"), "1,3,10,30", "10");
    add_key(offer, "k", N_("Neighbours"), "1,3,5,10,15,25", "15");
    add_key(offer, "distance", N_("Distance"), "cosine,euclidean", "cosine");
}

static void add_systems(GPtrArray *offers, Store *store, const char *place, const Progress *progress)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) datasets = dataset_load_each(store, &(DatasetQuery){0}, notices, &problem);
    if (!datasets) {
        add_dataset(offers, place, NULL, problem);
        return;
    }
    g_ptr_array_set_free_func(datasets, NULL);
    const size_t count = datasets->len;
    for (size_t i = 0; i < count; i++) {
        Dataset *dataset = datasets->pdata[i];
        g_autofree char *label = g_strdup_printf("%s: %s", place, dataset->from);
        add_dataset(offers, label, dataset, NULL);
    }
    for (size_t i = 0;
         i < count * count && offers->len < count + MOST_PAIRS && !progress_cancelled(progress, NULL); i++) {
        const Dataset *from = datasets->pdata[i / count], *to = datasets->pdata[i % count];
        Dataset *pair = from == to
                            ? NULL
                            : dataset_load(store, &(DatasetQuery){.from = from->from, .to = to->from}, NULL);
        g_autofree char *label = g_strdup_printf(_("%s: from %s to %s"), place, from->from, to->from);
        if (pair)
            add_dataset(offers, label, pair, NULL);
    }
}

/* The study's own message would send the user to --threshold, where all of the paper's were tried. */
static char *explain_refusal(const StudyOffer *offer, const GError *error)
{
    const StabilityData *data = offer->data.tables;
    const size_t tables = stability_data_table_count(data);
    size_t count = 0;
    for (size_t i = 0; i < tables; i++)
        count = MAX(count, stability_data_table(data, i)->count);
    if (offer->survey)
        count = ((const StudyResult *)offer->survey->results->pdata[0])->of.setting->count;
    if (count < STABILITY_MIN_ROWS)
        return g_strdup_printf(_("too few benchmarks to learn from: it takes %d, and there are %zu; "
                                 "measure more, or choose a file"),
                               STABILITY_MIN_ROWS, count);
    if (offer->survey || !error)
        return NULL;
    const StabilityTable *table = stability_data_table(data, tables - 1);
    double low = NAN, high = NAN;
    for (size_t row = 0; row < table->count; row++) {
        low = fmin(low, table->rows[row].percent[MEASURE_RCIW_MJ]);
        high = fmax(high, table->rows[row].percent[MEASURE_RCIW_MJ]);
    }
    for (size_t i = 0; i < thresholds.count; i++)
        if (isnan(low) || (low < thresholds.at[i] && thresholds.at[i] <= high))
            return g_strdup(error->message);
    return g_strdup_printf(
        _("there is only one class: every RCIW after %zu runs is from %.3g%% to %.3g%%, so no "
          "limit of 1, 3, 5 or 10%% parts them; it takes both stable and unstable benchmarks"),
        table->iterations, low, high);
}

/* Settles on the most usual threshold that the offer's tables allow. */
static void survey_tables(StudyOffer *offer)
{
    g_autoptr(GError) error = NULL;
    offer->data.longest_only = true;
    for (size_t i = 0; i < thresholds_to_try.count && !offer->study; i++) {
        offer->plan.thresholds.at[0] = thresholds_to_try.at[i];
        offer->study = study_new(&offer->plan, &offer->data, i == 0 ? &error : NULL);
    }
    offer->survey = offer->study ? study_findings(offer->study) : NULL;
    offer->problem = explain_refusal(offer, error);
    if (offer->problem || !offer->survey)
        return;
    for (const Candidate *candidate = candidates_all(); candidate->name; candidate++) {
        OfferedModel model = {candidate->name, .title = candidate->title};
        for (size_t i = 0; i < offer->survey->results->len; i++) {
            const StudyResult *result = offer->survey->results->pdata[i];
            if (result->of.candidate == candidate)
                model = (OfferedModel){model.name, model.title, true, candidate->quick,
                                       model.cost_s + result->cost_s};
        }
        if (!candidate->baseline)
            g_array_append_val(offer->models, model);
    }

    const Facets *usual = &((const StudyResult *)offer->survey->results->pdata[0])->facets;
    study_plan_set(&offer->plan, "iterations", usual->of[FACET_ITERATIONS], NULL);
    g_autoptr(GString) iterations = g_string_new(NULL);
    for (size_t i = 0; i < stability_data_table_count(offer->data.tables); i++) {
        const size_t its = stability_data_table(offer->data.tables, i)->iterations;
        if (i < MOST_TABLES || (double)its == offer->plan.iterations.at[0])
            g_string_append_printf(iterations, "%s%zu", i ? "," : "", its);
    }
    g_autofree char *threshold = g_strconcat(usual->of[FACET_THRESHOLD], "%", NULL);
    g_autofree char *measures = g_strjoinv(",", (char **)measure_names),
                    *steps = g_strjoinv(",", (char **)preprocess_names);
    add_key(offer, "threshold", N_("Unstable from"), "1%,3%,5%,10%", threshold);
    add_key(offer, "measure", N_("Measure"), measures, usual->of[FACET_MEASURE]);
    add_key(offer, "iterations", N_("After runs"), iterations->str, usual->of[FACET_ITERATIONS]);
    add_key(offer, "preprocess", N_("Preprocessing"), steps, "none");
    add_key(offer, "repeats", N_("Repeats"), "1,3,10,30", "3");
}

/* The published data has a file for each number of iterations. Where the files whose names differ from the
 * offer's only in numbers are such a set, they join it. */
static void add_siblings(StudyOffer *offer, const char *folder)
{
    g_autoptr(GRegex) number = g_regex_new("[0-9]+", G_REGEX_RAW, 0, NULL);
    g_autofree char *label = g_regex_replace_literal(number, offer->label, -1, 0, "*", 0, NULL);
    g_autofree char *pattern = g_build_filename(folder, label, NULL),
                    *own = g_build_filename(folder, offer->label, NULL);
    glob_t found = {0};
    g_auto(StudyData) all = {0};
    /* NOLINTNEXTLINE(concurrency-mt-unsafe): it is unsafe only where it expands "~" */
    if (glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc > 1 &&
        g_strv_contains((const char *const *)found.gl_pathv, own) &&
        study_data_load_tables(&all, &offer->plan, (const char *const *)found.gl_pathv, NULL, NULL) &&
        stability_data_table_count(all.tables) == found.gl_pathc) {
        offer->plan.iterations =
            (PlanValues){1, {(double)stability_data_table(offer->data.tables, 0)->iterations}};
        study_data_clear(&offer->data);
        offer->data.tables = g_steal_pointer(&all.tables);
        g_free(offer->label);
        offer->label = g_steal_pointer(&label);
    }
    globfree(&found);
}

/* Without a path, those of the store. Runs that lie beside the tables let in the model that needs them. */
static GPtrArray *offer_tables(const char *label, const char *path, Store *store)
{
    GPtrArray *offers = offers_new();
    StudyOffer *offer = add_offer(offers, STUDY_STABILITY, label, NULL);
    g_autoptr(GError) problem = NULL;
    if (!study_data_load_tables(&offer->data, &offer->plan, (const char *[]){path, NULL}, store, &problem)) {
        offer->problem = g_strdup(problem->message);
        return offers;
    }
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    if (folder)
        add_siblings(offer, folder);
    for (const char *const *name = (const char *[]){"runs.csv", "runs.csv.xz", NULL}; folder && *name;
         name++) {
        g_autofree char *runs = g_build_filename(folder, *name, NULL);
        if (g_file_test(runs, G_FILE_TEST_IS_REGULAR) &&
            stability_data_read_runs(offer->data.tables, runs, NULL))
            break;
    }
    survey_tables(offer);
    return offers;
}

GPtrArray *offers_of_store(StudyKind kind, Store *store, const Progress *progress)
{
    if (kind == STUDY_STABILITY)
        return offer_tables(_("This store"), NULL, store);
    GPtrArray *offers = offers_new();
    add_systems(offers, store, _("This store"), progress);
    return offers;
}

GPtrArray *offers_of_file(StudyKind kind, const char *path, const Progress *progress)
{
    g_autofree char *name = g_path_get_basename(path);
    if (kind == STUDY_STABILITY)
        return offer_tables(name, path, NULL);
    GPtrArray *offers = offers_new();
    g_autoptr(GError) problem = NULL;
    g_autoptr(Store) scratch = store_open(STORE_IN_MEMORY, &problem);
    if (scratch && runs_file_import(scratch, path, NULL, &problem))
        add_systems(offers, scratch, name, progress);
    else
        add_dataset(offers, name, NULL, problem);
    return offers;
}

GPtrArray *offers_of_calibration(void)
{
    GPtrArray *offers = offers_new();
    g_autoptr(GError) problem = NULL;
    Dataset *dataset = choice_bundled_dataset(&problem);
    add_dataset(offers, _("The calibration runs that ship"), dataset, problem);
    return offers;
}

StudyPlan offer_plan(const StudyOffer *offer, guint32 selection, const size_t *chosen)
{
    StudyPlan plan = offer->plan;
    plan.threads = MAX(2, g_get_num_processors()) - 1; /* one CPU is left to the front end */
    plan.models = (PlanNames){0};
    for (size_t i = 0; i < offer->models->len; i++)
        if (selection >> i & 1)
            plan.models.at[plan.models.count++] = g_array_index(offer->models, OfferedModel, i).name;
    for (size_t i = 0; i < offer->key_count; i++)
        if (chosen[i] != offer->keys[i].usual)
            study_plan_set(&plan, offer->keys[i].key, offer->keys[i].values.at[chosen[i]], NULL);
    return plan;
}

/* Adds the value to one of the plan's lists, if the data is enough for that. */
static void widen(const StudyOffer *offer, const StudyPlan *plan, PlanValues *list, double value)
{
    if (list->count == PLAN_MAX_ITEMS)
        return;
    list->at[list->count++] = value;
    g_autoptr(GPtrArray) settings = stability_settings_new(plan, offer->data.tables, false, NULL);
    list->count -= !settings;
}

void offer_follow_up(const StudyOffer *offer, StudyPlan *plan, FollowUp question, const Facets *subject)
{
    if (question == FOLLOW_RUNS) {
        for (const Method *const *method = methods; *method; method++)
            if (g_str_equal((*method)->learner, subject->of[FACET_MODEL]) &&
                g_str_equal((*method)->representation, subject->of[FACET_REPRESENTATION]))
                study_plan_set(plan, "models", (*method)->name, NULL);
        study_plan_set(plan, "runs", "1,2,3,5,10,20", NULL);
        return;
    }
    study_plan_set(plan, "models", subject->of[FACET_MODEL], NULL);
    study_plan_set(plan, "split", subject->of[FACET_SPLIT], NULL);
    plan->repeats = 1;
    plan->importance = question == FOLLOW_IMPORTANCE;
    plan->shuffles = FOLLOW_UP_SHUFFLES;
    if (question != FOLLOW_GRID)
        return;
    plan->iterations.count = 0;
    for (size_t i = 0; i < stability_data_table_count(offer->data.tables); i++)
        widen(offer, plan, &plan->iterations,
              (double)stability_data_table(offer->data.tables, i)->iterations);
    plan->thresholds.count = 0;
    for (size_t i = 0; i < thresholds.count; i++)
        widen(offer, plan, &plan->thresholds, thresholds.at[i]);
}

double offer_cost_factor(const StudyOffer *offer, guint32 selection, const Findings *findings)
{
    double usual_s = 0, planned_s = 0;
    for (guint i = 0; i < offer->models->len; i++)
        if (selection >> i & 1)
            usual_s += g_array_index(offer->models, OfferedModel, i).cost_s;
    for (guint i = 0; i < findings->results->len; i++) {
        const StudyResult *result = findings->results->pdata[i];
        planned_s += result->baseline ? 0 : result->cost_s;
    }
    return usual_s > 0 ? planned_s / usual_s : 1;
}
