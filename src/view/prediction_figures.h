/* The figures of a predicted distribution, and the report that holds them all. */
#pragma once

#include "view/prediction.h"
#include "view/series_figures.h"

/* What the figures of a prediction need. Making it is analysis, for a pool thread. */
typedef struct {
    Prediction *prediction;
    SortedSample *quantiles;
    Shape *predicted;
    Shape *measured; /* on the system that it is for, or else on the source */
} PredictionPlots;

/* Takes over `prediction`, which is from prediction_load. */
PredictionPlots *prediction_plots_new(Prediction *prediction);
void prediction_plots_free(PredictionPlots *plots);

/* The predicted over the measured distribution. `plot` gives the axes; its curves are not read. A `narrow`
 * figure has short labels. */
Figure *figure_prediction(const PredictionPlots *plots, DistributionPlot plot, bool cumulative, bool narrow);

/* The error of p95, or else the KS, as the runs arrived. NULL without a trail. */
Figure *figure_prediction_trail(const Prediction *prediction, bool of_ks);

/* Adds all of a prediction's figures and tables, to be exported. */
void prediction_add_report(Document *document, const PredictionPlots *plots, bool log);
