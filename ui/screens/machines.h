/* The top of screen 7, for a campaign that uses other machines: each one's state, progress and noise. */
#pragma once

#include "ui/core/app.h"

/* Takes what room it needs off the top of `body`, which is none for a campaign on this machine alone. What
 * does not fit in its table is added to `sheet`. */
void machines_draw(App *app, Surface *surface, Rect *body, Sheet *sheet);

/* The record of each system that is another machine. */
void machines_add_records(App *app, Sheet *sheet);
