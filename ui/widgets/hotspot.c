#include "ui/widgets/hotspot.h"

typedef struct {
    Rect area;
    Input input;
} Hotspot;

void surface_hotspot(Surface *surface, Rect area, Input input)
{
    const Hotspot hotspot = {area, input};
    if (!surface->hotspots)
        surface->hotspots = g_array_new(FALSE, FALSE, sizeof(Hotspot));
    g_array_append_val(surface->hotspots, hotspot);
}

Input hotspots_find(const GArray *hotspots, int x, int y)
{
    for (guint i = hotspots->len; i-- > 0;) {
        const Hotspot *hotspot = &g_array_index(hotspots, Hotspot, i);
        if (rect_contains(hotspot->area, x, y))
            return hotspot->input;
    }
    return (Input){.key = INPUT_NONE};
}
