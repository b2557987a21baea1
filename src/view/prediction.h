/* Predicted distributions in tables, facts and figures, for `predict` and for screens 1 and 4. */
#pragma once

#include "results/prediction.h"
#include "view/series_figures.h"

/* A translated sentence. */
const char *prediction_warning(Warning warning);

/* What the tables so far need explained. */
typedef struct {
    bool scored, warned[WARNING_COUNT];
} PredictionNotes;

/* A table for each system, from the result of predictor_predict; and what follows the last of them. */
void predictions_add_tables(Document *document, const Campaign *campaign, const GPtrArray *predictions,
                            PredictionNotes *notes);
void predictions_add_notes(Document *document, const PredictionNotes *notes);

/* Its KS, after its median and p95 if there is room. */
void prediction_add_brief(Document *document, const Prediction *prediction, bool roomy);

/* Its percentiles beside the measured ones, and its errors. `own` is of the runs that it is from. */
void prediction_add_facts(Document *document, const Prediction *prediction, const Summary *own, bool roomy);

void prediction_add_warnings(Document *document, const Prediction *prediction);
void prediction_add_similar(Document *document, const Prediction *prediction);

/* Every figure and warning, with what they mean. */
Document *prediction_details(const Prediction *prediction, const Summary *own);

/* What the figures of a prediction need. Making it is analysis, for a pool thread. */
typedef struct {
    Prediction *prediction;
    SortedSample *quantiles;
    Shape *shape;
    Shape *target_shape; /* of Prediction.on_target, or NULL */
} PredictionPlots;

/* Takes over `prediction`. */
PredictionPlots *prediction_plots_new(Prediction *prediction);
void prediction_plots_free(PredictionPlots *plots);

/* The predicted over the measured distribution. `own` has one curve: the runs that the prediction is from. */
Figure *figure_prediction(const PredictionPlots *plots, DistributionPlot own, bool cumulative);

/* KS as the runs arrived. NULL without a trail. */
Figure *figure_prediction_trail(const Prediction *prediction);

/* Adds all of a prediction's figures and tables, to be exported. `own` has the runs that it is from. */
void prediction_add_report(Document *document, const PredictionPlots *plots, const ResultPlots *own,
                           bool log);
