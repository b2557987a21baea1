#include "view/machine_speed.h"

#include "base/error.h"

#include <math.h>

enum { MOST_POINTS = 150 };

/* Replaces the points by the means of equal stretches of them, if they are many. */
static GArray *thin_points(GArray *points)
{
    const guint stride = points->len / MOST_POINTS + 1;
    guint kept = 0;
    for (guint first = 0; first < points->len; first += stride) {
        const guint count = MIN(stride, points->len - first);
        Point mean = {0};
        for (guint i = first; i < first + count; i++) {
            mean.x += g_array_index(points, Point, i).x / count;
            mean.y += g_array_index(points, Point, i).y / count;
        }
        g_array_index(points, Point, kept++) = mean;
    }
    return g_array_set_size(points, kept);
}

GArray *machine_speed_by_run(const Result *result)
{
    const Slowdown *slowdown = result->noise.slowdown;
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    for (size_t row = 0; slowdown && row < slowdown->count; row++)
        g_array_append_vals(points, &(Point){(double)row + 1, 100 * exp(-slowdown_of_machine(slowdown, row))},
                            1);
    return thin_points(points);
}

Figure *figure_machine_speed(const GArray *points, Axis x)
{
    if (points->len == 0)
        return NULL;
    Figure *figure = figure_new(_("Machine's speed"));
    FigureLayer *line = figure_layer(figure, LAYER_LINE, (Pen){STYLE_ACCENT, STROKE_SOLID}, NULL);
    Interval range = {90, 100}; /* so that a steady machine looks steady */
    for (guint i = 0; i < points->len; i++) {
        const Point point = g_array_index(points, Point, i);
        range = (Interval){fmin(range.low, point.y), fmax(range.high, point.y)};
        layer_add(line, point.x, point.y);
    }
    figure_set_x(figure, NULL, x);
    figure_set_y(figure, _("speed"), axis_around(range.low, range.high, false, UNIT_PERCENT));
    figure_level(figure, 100, STYLE_FAINT, _("usual"));
    return figure;
}

static void system_speed_free(void *data)
{
    SystemSpeed *speed = data;
    g_free(speed->system);
    g_array_unref(speed->points);
    g_free(speed);
}

static void add_system(const Timeline *timeline, GPtrArray *systems)
{
    g_autoptr(GArray) rounds = timeline_speeds(timeline);
    if (rounds->len < 2)
        return;
    SystemSpeed *speed = g_new(SystemSpeed, 1);
    *speed = (SystemSpeed){g_strdup(timeline_system(timeline)), timeline_has_probes(timeline),
                           .points = g_array_new(FALSE, FALSE, sizeof(Point))};
    speed->is_disturbed = timeline_find_disturbance(rounds, &speed->disturbance);
    const RoundSpeed *all = (const RoundSpeed *)rounds->data;
    const gint64 usual_step = (all[rounds->len - 1].round - all[0].round) / (rounds->len - 1);
    for (guint i = 0; i < rounds->len; i++) {
        const RoundSpeed round = all[i];
        if (i > 0 && round.round - all[i - 1].round > 3 * usual_step) /* no line across what is left out */
            g_array_append_vals(speed->points, &(Point){(double)round.round, NAN}, 1);
        g_array_append_vals(speed->points, &(Point){(double)round.round, round.percent}, 1);
    }
    thin_points(speed->points);
    g_ptr_array_add(systems, speed);
}

GPtrArray *machine_speeds_load(Store *store, StoreId campaign, const Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) series = store_series(store, campaign, error);
    if (!series)
        return NULL;
    g_autoptr(GPtrArray) systems = g_ptr_array_new_with_free_func(system_speed_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < series->len; i++) {
        char *system = ((const Series *)series->pdata[i])->system;
        if (!g_hash_table_add(seen, system))
            continue;
        g_autoptr(Timeline) timeline = timeline_load(store, series, system, progress, error);
        if (!timeline)
            return NULL;
        add_system(timeline, systems);
    }
    return g_steal_pointer(&systems);
}

/* Such as "Rounds 40-75 ran at 62% of the others' speed." */
static char *disturbance_sentence(const Disturbance *disturbance)
{
    return g_strdup_printf(
        _("Rounds %lld-%lld were disturbed: the machine had %.0f%% of its speed in the rest."),
        (long long)disturbance->rounds.first, (long long)disturbance->rounds.last, disturbance->percent);
}

void machine_speeds_write(const GPtrArray *speeds, const char *cure, Document *document)
{
    for (guint i = 0; i < speeds->len; i++) {
        const SystemSpeed *speed = speeds->pdata[i];
        const double last = g_array_index(speed->points, Point, speed->points->len - 1).x;
        Figure *figure = figure_machine_speed(
            speed->points, (Axis){0, axis_round_up(fmax(last, 10)), .whole = true, .unit = _("rounds")});
        g_free(figure->title);
        figure->title = g_strdup_printf(
            speed->from_probes ? _("Speed of %s") : _("Speed of %s, from its benchmarks"), speed->system);
        document_figure(document, figure);
        if (!speed->is_disturbed)
            continue;
        figure_mark(figure, (double)speed->disturbance.rounds.first, STYLE_WARNING, NULL);
        figure_mark(figure, (double)speed->disturbance.rounds.last, STYLE_WARNING, NULL);
        g_autofree char *sentence = disturbance_sentence(&speed->disturbance);
        g_autofree char *text = g_strjoin(" ", sentence, cure, NULL);
        document_note(document, STYLE_WARNING, text);
    }
}
