/* What screen 1 shows of a campaign that bisects. */
#pragma once

#include "ui/core/app.h"

void bisection_draw(App *app, Surface *surface, Rect body);
