/* What several screens show about the selected benchmark: its plots, its figures and its verdict. */
#pragma once

#include "ui/core/app.h"
#include "ui/screens/benchmark_query.h"
#include "ui/screens/predict_query.h"

typedef struct {
    App *app;
    const Series *benchmark;
    const Detail *detail;             /* NULL until it has been worked out */
    const PredictionPlots *predicted; /* NULL where none is shown */
    const char *error;                /* why there is no detail */
    const char
        *twins_metric; /* interned: plots show this for the benchmark on the other systems too; or NULL */
} BenchmarkPanel;

/* Of the selected benchmark, which must exist. `metric` is as in Question. */
BenchmarkPanel benchmark_panel_ask(App *app, const char *metric);

/* Where no benchmark is selected, this says why and what to do, and returns true. */
bool benchmark_panel_draw_absence(const App *app, Surface *surface, Rect area);

/* Where there is nothing to plot, this shows why, such as a failed run's output, and returns true. */
bool benchmark_panel_draw_obstacle(const BenchmarkPanel *portrait, Surface *surface, Rect area);

/* Its name and command, and its place in the list. */
void benchmark_panel_draw_title(const BenchmarkPanel *portrait, Surface *surface, Rect line);

/* The rest needs a detail. */

/* The verdict with its reason, and advice where it fits. */
void benchmark_panel_draw_verdict(const BenchmarkPanel *portrait, Surface *surface, Rect area);

/* For an unfinished benchmark, takes a line off the bottom of `area` for its chance of being unstable. */
void benchmark_panel_draw_outlook(const BenchmarkPanel *portrait, Surface *surface, Rect *area);

/* More are added where the column has room. */
void benchmark_panel_add_figures(const BenchmarkPanel *portrait, Sheet *sheet, int rows);

/* Draws the sheet and its divider where layout_detail put them. */
void benchmark_panel_draw_figures(const Sheet *sheet, Surface *surface, DetailLayout layout);

/* Dialogs: all that is known, in words; and what the last failed run printed. */
void benchmark_panel_explain(const BenchmarkPanel *portrait);
void benchmark_panel_show_output(const BenchmarkPanel *portrait);

/* Plots, for a Panel whose data is a BenchmarkPanel with a shape. */
void benchmark_panel_plot_density(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_ecdf(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_order(const void *data, Surface *surface, Rect *legend, Rect area);
void benchmark_panel_plot_trail(const void *data, Surface *surface, Rect *legend, Rect area);

/* An axis for counting runs up to `last`, which seldom changes as they arrive. */
Axis runs_axis(size_t last);
