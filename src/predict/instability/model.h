/* The chance that a benchmark will be unstable, at three levels of knowledge. doc/methods/models.md has the
 * methods. A model never changes once it is trained or loaded, so threads may share it. */
#pragma once

#include "predict/instability/chosen_classifier.h"
#include "predict/instability/early.h"
#include "predict/instability/peers.h"
#include "store/store.h"

typedef enum {
    LEVEL_SOURCE,     /* the source alone */
    LEVEL_FEW_PEERS,  /* and some of the project's other benchmarks: the project level, scored with a tenth of
                         them */
    LEVEL_PROJECT,    /* and most of them */
    LEVEL_FIRST_RUNS, /* its own first five runs */
    LEVEL_COUNT
} StabilityLevel;

/* The name is as in JSON. The label is translated, and short enough for a table. */
const char *stability_level_name(StabilityLevel level);
const char *stability_level_label(StabilityLevel level);

/* How a level did on benchmarks that it had not learned from. All are NaN where that could not be tried. */
typedef struct {
    double auc, mcc;
    double ece;               /* the expected calibration error, over ten bins of equal width */
    double brier, base_brier; /* its own Brier score, and that of the training rows' base rate */
} HeldOutScore;

typedef struct {
    char *name; /* "default", "store" or a file's path */
    Measure measure;
    size_t iterations; /* after which that measure is predicted */
    size_t benchmark_count, project_count;
    SourceModel *source; /* each of these is NULL if there was too little to learn it from */
    ThresholdModels *peers;
    Forest *early;
    ChosenClassifier *chosen; /* or NULL; it judges source in place of the first two */
    HeldOutScore scores[LEVEL_COUNT][THRESHOLD_COUNT];
} StabilityModel;

void stability_model_free(StabilityModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityModel, stability_model_free)

bool stability_model_has_level(const StabilityModel *model, StabilityLevel level);

typedef struct {
    double chance; /* NaN if the model cannot say, as for another measure or a threshold outside 1% to 10% */
    StabilityLevel level;
    HeldOutScore score;    /* of that level... */
    double scored_percent; /* ...at this threshold, the nearest that it was scored at */
} StabilityChance;

StabilityChance stability_chance_of(const StabilityModel *model, StabilityLevel level,
                                    const Thresholds *by_threshold, StabilityRule rule);

/* From the first five of any benchmark's times. It takes some 50 µs. `model` may be NULL. */
StabilityChance stability_from_runs(const StabilityModel *model, const double *times_s, size_t count,
                                    StabilityRule rule);

/* One or two translated sentences that give a chance's level and its held-out score. The caller frees them.
 */
char *stability_chance_basis(const StabilityChance *chance);

/* The file at `path`; without one, the store's default; without that, the model that ships. `store` may be
 * NULL. Loading takes a few milliseconds. What is damaged or newer is refused by name. */
StabilityModel *stability_model_choose(Store *store, const char *path, GError **error);

/* NULL goes back to the model that ships. */
bool stability_model_make_default(Store *store, const StabilityModel *model, GError **error);

bool stability_model_check_destination(const char *path, GError **error);
bool stability_model_save(const StabilityModel *model, const char *path, GError **error);
