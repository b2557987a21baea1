/* What a click on a part of the screen means. */
#pragma once

#include "render/surface.h"
#include "ui/core/input.h"
#include "ui/core/layout.h"

/* Makes a click in `area` mean `input`. Later hotspots cover earlier ones. */
void surface_hotspot(Surface *surface, Rect area, Input input);
Input hotspots_find(const GArray *hotspots, int x, int y);
