#include "predict/instability/model.h"

#include "base/error.h"
#include "base/paths.h"
#include "predict/envelope.h"
#include "store/models.h"

#define SUBJECT "stability"

/* Below this, a ranking is right for fewer than three pairs in four. */
#define WEAK_AUC 0.75

static const Envelope envelope = {
    .signature = "varscope stability model\n",
    .version = 1,
    .other_kind = N_(
        "this is not a stability model, or its start is damaged; \"varscope train stability\" writes one")};

static const struct {
    const char *name, *label, *basis;
} levels[LEVEL_COUNT] = {
    [LEVEL_SOURCE] = {"source", N_("source"), N_("Predicted from the source alone.")},
    [LEVEL_FEW_PEERS] = {"project_few", N_("source + few measured"),
                         N_("Predicted from the source and a few measured benchmarks of this project.")},
    [LEVEL_PROJECT] = {"project", N_("source + project"),
                       N_("Predicted from the source and the other measured benchmarks of this project.")},
    [LEVEL_FIRST_RUNS] = {"first_runs", N_("first five runs"), N_("Predicted from the first five runs.")},
};

const char *stability_level_name(StabilityLevel level)
{
    return levels[level].name;
}

const char *stability_level_label(StabilityLevel level)
{
    return _(levels[level].label);
}

void stability_model_free(StabilityModel *model)
{
    if (!model)
        return;
    g_free(model->name);
    source_model_free(model->source);
    threshold_models_free(model->peers);
    chosen_classifier_free(model->chosen);
    g_clear_pointer(&model->early, forest_free);
    g_free(model);
}

bool stability_model_has_level(const StabilityModel *model, StabilityLevel level)
{
    if (level == LEVEL_FIRST_RUNS)
        return model->early != NULL;
    return level == LEVEL_SOURCE ? model->source != NULL : model->peers != NULL;
}

StabilityChance stability_chance_of(const StabilityModel *model, StabilityLevel level,
                                    const Thresholds *by_threshold, StabilityRule rule)
{
    const size_t threshold = thresholds_nearest(rule.threshold_percent);
    return (StabilityChance){.chance = rule.measure == model->measure
                                           ? thresholds_chance(by_threshold, rule.threshold_percent)
                                           : NAN,
                             .level = level,
                             .score = model->scores[level][threshold],
                             .scored_percent = threshold_percents[threshold]};
}

StabilityChance stability_from_runs(const StabilityModel *model, const double *times_s, size_t count,
                                    StabilityRule rule)
{
    if (!model || !model->early || !early_runs_usable(times_s, count))
        return (StabilityChance){NAN, LEVEL_FIRST_RUNS, {NAN, NAN, NAN, NAN, NAN}, NAN};
    const Thresholds by_threshold = early_model_predict(model->early, times_s);
    return stability_chance_of(model, LEVEL_FIRST_RUNS, &by_threshold, rule);
}

char *stability_chance_basis(const StabilityChance *chance)
{
    const char *basis = _(levels[chance->level].basis);
    const double auc = chance->score.auc;
    if (isnan(auc))
        return g_strdup_printf(_("%s This model had too little data for a held-out score."), basis);
    return g_strdup_printf(
        auc < WEAK_AUC ? _("%s That is a weak hint: its held-out AUC at %g%% is %.2f, where 0.5 is guessing.")
                       : _("%s Its held-out AUC at %g%% is %.2f, where 0.5 is guessing."),
        basis, chance->scored_percent, auc);
}

static GBytes *to_bytes(const StabilityModel *model)
{
    GByteArray *bytes = envelope_begin(&envelope);
    bytes_put_string(bytes, measure_names[model->measure]);
    bytes_put_size(bytes, model->iterations);
    bytes_put_size(bytes, model->benchmark_count);
    bytes_put_size(bytes, model->project_count);
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        for (const HeldOutScore *score = model->scores[level]; score < model->scores[level] + THRESHOLD_COUNT;
             score++)
            bytes_put_doubles(
                bytes, (double[]){score->auc, score->mcc, score->ece, score->brier, score->base_brier}, 5);
    bytes_put_size(bytes, model->source != NULL);
    if (model->source)
        source_model_write(model->source, bytes);
    bytes_put_size(bytes, model->peers != NULL);
    if (model->peers)
        threshold_models_write(model->peers, bytes);
    bytes_put_size(bytes, model->early != NULL);
    if (model->early)
        forest_write(model->early, bytes);
    if (model->chosen)
        chosen_classifier_write(model->chosen, bytes);
    return envelope_seal(bytes);
}

static HeldOutScore read_score(ByteReader *reader)
{
    double values[5];
    bytes_get_doubles(reader, values, G_N_ELEMENTS(values));
    return (HeldOutScore){values[0], values[1], values[2], values[3], values[4]};
}

static bool read_body(StabilityModel *model, ByteReader *reader)
{
    g_autofree char *measure = bytes_get_string(reader);
    model->iterations = bytes_get_size(reader, G_MAXINT32);
    model->benchmark_count = bytes_get_size(reader, G_MAXINT32);
    model->project_count = bytes_get_size(reader, G_MAXINT32);
    for (size_t level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
            model->scores[level][threshold] = read_score(reader);
    model->source = bytes_get_size(reader, 1) ? source_model_read(reader) : NULL;
    model->peers = bytes_get_size(reader, 1) ? threshold_models_read(reader, PEER_MODEL_INPUTS) : NULL;
    model->early = bytes_get_size(reader, 1) ? early_model_read(reader) : NULL;
    model->chosen = !reader->failed && reader->left > 0 ? chosen_classifier_read(reader) : NULL;
    return !reader->failed && reader->left == 0 && model->iterations > 0 &&
           measure_from_name(measure, &model->measure);
}

static StabilityModel *from_bytes(GBytes *bytes, const char *name, const char *place, GError **error)
{
    g_autoptr(StabilityModel) model = g_new0(StabilityModel, 1);
    model->name = g_strdup(name);
    ByteReader body;
    if (!envelope_open(&envelope, bytes, place, &body, error) ||
        !(read_body(model, &body) || envelope_refuse_damaged(place, error)))
        return NULL;
    /* A chosen classifier is fitted as it predicts. */
    const Classifier *classifier = model->chosen ? model->chosen->classifier : NULL;
    if (classifier && !library_load(classifier->library, classifier->name, error))
        return NULL;
    return g_steal_pointer(&model);
}

StabilityModel *stability_model_choose(Store *store, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (store && !path && !store_default_model(store, SUBJECT, &bytes, error))
        return NULL;
    if (bytes)
        return from_bytes(bytes, "store", store_path(store), error);
    g_autofree char *place = path ? g_strdup(path) : paths_data("models/stability.model");
    bytes = envelope_read(place, error);
    return bytes ? from_bytes(bytes, path ? path : "default", place, error) : NULL;
}

bool stability_model_make_default(Store *store, const StabilityModel *model, GError **error)
{
    g_autoptr(GBytes) bytes = model ? to_bytes(model) : NULL;
    return store_set_default_model(store, SUBJECT, bytes, error);
}

bool stability_model_check_destination(const char *path, GError **error)
{
    return envelope_check_destination(&envelope, path, error);
}

bool stability_model_save(const StabilityModel *model, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = to_bytes(model);
    return envelope_write(&envelope, bytes, path, error);
}
