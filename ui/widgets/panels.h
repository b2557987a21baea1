/* Several plots of one subject: side by side where there is room, and one at a time behind tabs. */
#pragma once

#include "ui/widgets/widgets.h"

typedef struct {
    const char *tab, *title; /* marked with N_ */
    /* `legend` is what the title left of its rule, which may be nothing: see plot_legends. */
    void (*draw)(const void *data, Surface *surface, Rect *legend, Rect area);
} Panel;

/* Which tab is open. Drawing keeps `count` up to date. */
typedef struct {
    size_t open, count;
} Views;

/* Moves for ←, →, v or a click on a tab. */
void views_move(Views *views, Input input);

/* Draws a rule with a title along the top of `area`, takes it off, and returns what is left of the rule. */
Rect panel_rule(Surface *surface, Rect *area, const char *title);

void panel_draw(const Panel *panel, const void *data, Surface *surface, Rect area);
void panels_draw(const Panel *panels, size_t count, Views *views, const void *data, Surface *surface,
                 Rect area);

/* Centred text, for where there is nothing to show yet. `text` may be NULL. Returns the line below it. */
Rect panel_message(Surface *surface, Rect area, const char *heading, const char *text);

/* A bar along `line`, filled to `share`, from 0 to 1. */
void panel_progress(Surface *surface, Rect line, double share, Style style);

/* Writes a label for option `index` of a row of options, which a click picks, and takes its room off `line`.
 */
void panel_option(Surface *surface, Rect *line, const char *label, size_t index, bool chosen);
