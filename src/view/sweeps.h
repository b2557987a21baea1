/* Sweeps in words and plots, for reports and the dashboard alike. */
#pragma once

#include "render/document.h"
#include "results/sweeps.h"

/* Its base name, group and system, as far as they tell it from the others; "" if none is needed. */
char *sweep_title(const Sweeps *sweeps, const Sweep *sweep);

/* The best setting, those that cannot be told from it, the speed-up and the front. */
void sweep_write_answer(const Sweeps *sweeps, const Sweep *sweep, Document *document);

typedef enum { SWEEP_FRONT, SWEEP_CURVE, SWEEP_SPEEDUP, SWEEP_GRID, SWEEP_PLOT_COUNT } SweepPlot;

/* NULL if the sweep has no such plot. */
Figure *sweep_figure(const Sweeps *sweeps, const Sweep *sweep, SweepPlot plot);

/* A cell with a median, marked where it is only a lower bound. */
void sweep_add_median(Table *table, const Median *median);

/* The settings from the best down, with their ratios to it. */
Table *sweep_table(const Sweeps *sweeps, const Sweep *sweep);

/* The answers of the first few, and how many more there are. */
void sweeps_write_answers(const Sweeps *sweeps, size_t most, Document *document);

/* A section for each of the first few, with its table and its plots. */
void sweeps_write_sections(const Sweeps *sweeps, size_t most, Document *document);
