/* Training stability models, and scoring them on what they have not seen. */
#pragma once

#include "learn/scores.h"
#include "predict/instability/model.h"

/* A level needs this many rows. */
enum { STABILITY_MIN_ROWS = 20 };

/* One of the paper's classifiers by name. Leaves `*found` alone for NULL and for "own", varscope's levels. */
bool stability_find_method(const char *name, const Classifier **found, GError **error);

/* With `iterations` 0, the last table that has enough rows, or else the last of all. */
const StabilityTable *stability_choose_table(const StabilityData *data, size_t iterations, GError **error);

/* Learns each level that the table has the rows for, and scores it by stability_hold_out. Ten seconds for
 * 3,000 rows. */
StabilityModel *stability_train(const char *name, const StabilityTable *all, Measure measure, uint64_t seed,
                                Progress *progress, GError **error);

/* Makes one of the paper's classifiers the model's judge of source, scored at the default threshold in ten
 * folds by project. `table` is what the model was trained on. */
bool stability_train_classifier(StabilityModel *model, const Classifier *classifier,
                                const StabilityTable *table, uint64_t seed, Progress *progress,
                                GError **error);

/* What was predicted for one row while it was held out; NaN for a level that could not be tried. */
typedef struct {
    Thresholds levels[LEVEL_COUNT];
    Thresholds base_rate;
} HeldOutRow;

/* Ten folds by project, so that no part of a model has seen the project that it is scored on. For the project
 * levels, that project's rows are then dealt into ten random folds: nine count as measured, or only one. A
 * table of one project is dealt at random, and its source level is not scored. Every row must have the
 * measure. Returns one for each row, to be freed with g_free; NULL if cancelled. */
HeldOutRow *stability_hold_out(const StabilityTable *table, Measure measure, uint64_t seed,
                               Progress *progress);

/* Over the rows that have a prediction, pooled. */
HeldOutScore stability_score(const StabilityTable *table, Measure measure, const HeldOutRow *held_out,
                             StabilityLevel level, size_t threshold);

/* The mean gap between chance and frequency, over ten bins of equal width weighted by their rows (Naeini,
 * Cooper and Hauskrecht, 2015). */
double stability_calibration_error(const Predictions *predictions);
