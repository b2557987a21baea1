/* What several screens show about the selected benchmark: its plots, its figures and its verdict. */
#pragma once

#include "ui/screens/benchmark_query.h"
#include "view/prediction_figures.h"

typedef struct {
    App *app;
    const Series *benchmark;
    const PlottedResult *plotted;     /* NULL until it has been worked out */
    const Result *result;             /* likewise */
    const char *error;                /* why there is none */
    const PredictionPlots *predicted; /* drawn over its distribution; or NULL */
    Curve twins[CURVES_MAX - 1];      /* likewise: the same benchmark on other systems */
    size_t twin_count;
} BenchmarkPanel;

/* Of the selected benchmark, which must exist. `metric` is as in benchmark_ask_result. */
BenchmarkPanel benchmark_panel_ask(App *app, const char *metric);

/* Where no benchmark is selected, this says why and what to do, and returns true. */
bool benchmark_panel_draw_absence(const App *app, Surface *surface, Rect area);

/* Where there is nothing to plot, this shows why, such as a failed run's output, and returns true. */
bool benchmark_panel_draw_obstacle(const BenchmarkPanel *panel, Surface *surface, Rect area);

/* Its name and command, and its place in the list. */
void benchmark_panel_draw_title(const BenchmarkPanel *panel, Surface *surface, Rect line);

/* Draws a document and its divider where layout_detail put them. */
void benchmark_panel_draw_figures(const Document *document, Surface *surface, DetailLayout layout);

/* The rest needs a result. */

/* The verdict with its reason, and advice. It takes `usual_rows` off the top or the bottom of `body`, or more
 * where the advice needs them: the reason is what gets cut. */
void benchmark_panel_draw_verdict(const BenchmarkPanel *panel, Surface *surface, Rect *body, int usual_rows,
                                  bool at_bottom);

/* For an unfinished benchmark, takes a line off the bottom of `area` for its chance of being unstable. */
void benchmark_panel_draw_outlook(const BenchmarkPanel *panel, Surface *surface, Rect *area);

/* The notices on this benchmark, and perhaps those on the whole campaign. */
void benchmark_panel_add_notices(const BenchmarkPanel *panel, bool with_campaign, Document *document);

/* Dialogs: all that is known, in words; and what the last failed run printed. */
void benchmark_panel_explain(const BenchmarkPanel *panel);
void benchmark_panel_show_output(const BenchmarkPanel *panel);

/* How many have the metric. */
size_t benchmark_panel_runs(const BenchmarkPanel *panel);

/* Its measured curve, on the axes that the user has chosen. There must be no obstacle. */
DistributionPlot benchmark_panel_distribution(const BenchmarkPanel *panel);

/* Plots, for a Panel whose data is a BenchmarkPanel with no obstacle. */
void benchmark_panel_plot_density(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_ecdf(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_order(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_trail(const void *data, Surface *surface, Rect *legend, Rect area);
