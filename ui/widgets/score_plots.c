#include "ui/widgets/score_plots.h"

#include <math.h>

enum { WIDEST_CELL = 22, VALUE_WIDTH = 7, TICK_ROOM = 8 };

static int column_of(Rect line, const Axis *axis, double value)
{
    return line.x + (int)lround(CLAMP(axis_position(axis, value), 0, 1) * (line.width - 1));
}

void plot_box(Surface *surface, Rect line, const Axis *axis, const SortedSample *sample, Style style)
{
    static const double levels[] = {0.05, 0.25, 0.5, 0.75, 0.95};
    if (rect_empty(line) || sample->count == 0)
        return;
    int at[G_N_ELEMENTS(levels)];
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        at[i] = column_of(line, axis, sample_quantile(sample, levels[i]));
    surface_fill(surface, (Rect){at[0], line.y, at[4] - at[0] + 1, 1}, U'─', style);
    surface_put(surface, at[0], line.y, U'├', style);
    surface_put(surface, at[4], line.y, U'┤', style);
    surface_fill(surface, (Rect){at[1], line.y, at[3] - at[1] + 1, 1}, U'▒', style);
    surface_put(surface, at[2], line.y, U'█', style);
}

void plot_box_scale(Surface *surface, Rect line, const Axis *axis)
{
    const Ticks ticks = axis_ticks(axis, line.width / TICK_ROOM + 1);
    for (size_t i = 0; i < ticks.count && !rect_empty(line); i++) {
        const int width = surface_measure(ticks.at[i].label);
        const int start = column_of(line, axis, ticks.at[i].value) - width / 2;
        Rect label = {MAX(line.x, MIN(start, line.x + line.width - width)), line.y, MIN(width, line.width),
                      1};
        surface_write(surface, &label, STYLE_FAINT, ticks.at[i].label);
    }
}

void plot_row_bar(Surface *surface, Rect line, double share, Style style)
{
    line.height = MIN(line.height, 1);
    if (share > 0)
        surface_fill(surface, rect_cut_left(&line, (int)ceil(MIN(share, 1) * line.width)), U'▄', style);
}

static double best_of(const ScoreTable *table)
{
    double best = NAN;
    for (size_t row = 0; row < table->rows; row++)
        for (size_t column = 0; column < table->columns; column++)
            best = (table->lower_is_better ? fmin : fmax)(best, table->values[row][column]);
    return best;
}

static void draw_score(const ScoreTable *table, double value, Surface *surface, Rect cell)
{
    if (isnan(value)) {
        surface_write(surface, &cell, STYLE_FAINT, "  –");
        return;
    }
    const bool best = value == best_of(table);
    surface_print(surface, &cell, best ? STYLE_GOOD : STYLE_PLAIN, "%.3f%s ", value, best ? "*" : " ");
    rect_cut_right(&cell, 2);
    plot_row_bar(surface, cell, (value - table->floor) / (table->ceiling - table->floor),
                 best ? STYLE_GOOD : STYLE_BARS);
}

void plot_score_table(const ScoreTable *table, Surface *surface, Rect *area)
{
    int title_width = surface_measure(table->corner);
    for (size_t row = 0; row < table->rows; row++)
        title_width = MAX(title_width, surface_measure(table->row_titles[row].text));
    title_width += 2;
    const int cell_width =
        CLAMP((area->width - title_width) / (int)MAX(table->columns, 1), VALUE_WIDTH, WIDEST_CELL);
    const int gap = area->height >= 2 * (int)table->rows + 5;
    for (size_t row = 0; row <= table->rows; row++) {
        Rect line = rect_cut_top(area, 1), title = rect_cut_left(&line, title_width);
        surface_write(surface, &title, row ? STYLE_STRONG : STYLE_FAINT,
                      row ? table->row_titles[row - 1].text : table->corner);
        for (size_t column = 0; column < table->columns; column++) {
            Rect cell = rect_cut_left(&line, cell_width);
            if (row == 0)
                surface_write(surface, &cell, STYLE_STRONG, table->column_titles[column].text);
            else
                draw_score(table, table->values[row - 1][column], surface, cell);
        }
        rect_cut_top(area, gap);
    }
    rect_cut_top(area, !gap);
}
