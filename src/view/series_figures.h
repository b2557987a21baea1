/* The figures of a series of runs, for reports and the dashboard alike. Making a figure from what is prepared
 * here is quick, however many runs there are. */
#pragma once

#include "render/document.h"
#include "results/result.h"
#include "view/shape.h"

typedef struct {
    const Shape *shape;
    Pen pen;
    const char *label; /* for the legend; may be NULL */
} Curve;

enum { CURVES_MAX = SERIES_PENS };

/* Any number of distributions over one axis. */
typedef struct {
    Curve curves[CURVES_MAX]; /* the first lies on top, gives the histogram, and has its outliers counted */
    size_t count;             /* at least 1 */
    const char *unit;
    bool log;
    bool peers;     /* no curve comes first: each gets all the room it needs, and there is no histogram */
    bool predicted; /* the curves after the first are not of runs, so their outliers are not counted */
    Axis *steady_x, *steady_y; /* see axis_steady; NULL for a figure that is drawn once */
    const char *quantity;      /* the title of the x axis; NULL for "time" */
    bool of_samples;           /* and not of runs */
} DistributionPlot;

/* Says how many runs lie beyond each end of the x axis. */
void figure_note_outliers(Figure *figure, size_t below, size_t above);

Figure *figure_densities(const DistributionPlot *plot);

/* Its y axis is in percent. */
Figure *figure_cumulatives(const DistributionPlot *plot);

/* What the figures of one result need. Making it is analysis, for a pool thread. */
typedef struct {
    const Result *result; /* borrowed */
    Shape *shape;
    GArray *order; /* the rows (size_t) that the run order shows: a few thousand, with every extreme */
    /* Where warm-up was sought in several processes, they are laid over one another. Else NULL. */
    GArray *places;     /* for each row (guint): its place in its process, from 1 */
    size_t longest;     /* the last of those places */
    double typical_cut; /* the median of the warm-ups' lengths */
    GArray *speed;      /* from machine_speed_by_run */
    GArray *trail;      /* Points: the variability by the number of runs; empty unless it was asked for */
} ResultPlots;

/* NULL for a result with no value. `progress` may be NULL; once it is cancelled, the trail is left short. */
ResultPlots *result_plots_new(const Result *result, bool with_trail, const Progress *progress);
void result_plots_free(ResultPlots *plots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ResultPlots, result_plots_free)

/* The measured curve alone, to which others can be added. */
DistributionPlot result_distribution(const ResultPlots *plots, const char *label);

Figure *figure_run_order(const ResultPlots *plots, bool log, Axis *steady_y);

/* NULL with too few runs. */
Figure *figure_variability(const ResultPlots *plots);

/* For a report: the histogram and the run order. A web page also gets the ECDF, and labelled marks. Nothing
 * for a result with no value. */
void result_write_figures(const Result *result, bool for_page, Document *document);

/* An axis for counting runs up to `last`, which seldom changes as they arrive. */
Axis runs_axis(size_t last);
