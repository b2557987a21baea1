/* Figures in SVG. Colours are attributes, which any viewer knows, and a web page overrides them by class. */
#include "render/svg.h"

#include "base/error.h"
#include "base/text.h"
#include "render/render.h"
#include "render/surface.h"

#include <math.h>

/* In pixels. A letter's width is a little above the average of a sans-serif font of this size. */
enum { WIDTH = 360, FIELD_HEIGHT = 166, MARGIN_RIGHT = 14, MARGIN_BOTTOM = 40, NUMBERS_WIDTH = 44 };
enum {
    FONT_SIZE = 11,
    LINE = 14,
    LETTER = 6,
    CATEGORY_HEIGHT = 20,
    VIOLIN_HEIGHT = 30,
    LONGEST_CATEGORY = 36,
    NARROWEST_FIELD = 240,
    TITLE_HEIGHT = 24
};
enum { CELL_WIDTH = 200, CELL_HEIGHT = 18, OUTLINE_STEP = 4, MOST_ABREAST = 6 };

static const struct {
    const char *class, *colour;
} looks[STYLE_COUNT] = {
    [STYLE_PLAIN] = {"plain", "#1c2330"},   [STYLE_STRONG] = {"strong", "#1c2330"},
    [STYLE_FAINT] = {"faint", "#5d6778"},   [STYLE_RULE] = {"rule", "#dde1e8"},
    [STYLE_ACCENT] = {"accent", "#2563c9"}, [STYLE_TAB] = {"accent", "#2563c9"},
    [STYLE_GOOD] = {"good", "#17703c"},     [STYLE_WARNING] = {"warning", "#b86400"},
    [STYLE_BAD] = {"bad", "#be2a2a"},       [STYLE_MEASURED] = {"accent", "#2563c9"},
    [STYLE_BARS] = {"bars", "#9dbdf0"},     [STYLE_PREDICTED] = {"predicted", "#a23bb8"},
};

const char *markup_class(Style style)
{
    return looks[style].class;
}

void markup_text(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *safe = text_safe(text), *escaped = g_markup_escape_text(safe, -1);
    g_string_append(out, before);
    for (const char *at = escaped; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(out,
                                (character | 1) == 0xffff ? 0xfffd : character); /* XML forbids those two */
    }
    g_string_append(out, after);
}

typedef struct {
    GString *out;
    Axis x, y;
    bool sideways;
    double left, right, top, bottom; /* of the field */
} Picture;

/* Far-off values are held near the field, where they are clipped. */
static double x_of(const Picture *picture, double value)
{
    return picture->left + (picture->right - picture->left) * CLAMP(axis_position(&picture->x, value), -1, 2);
}

static double y_of(const Picture *picture, double value)
{
    const double along = (picture->bottom - picture->top) * CLAMP(axis_position(&picture->y, value), -1, 2);
    return picture->sideways ? picture->top + along : picture->bottom - along;
}

static void begin_element(GString *out, const char *name, Style style)
{
    g_string_append_printf(out, "<%s class=\"%s\" color=\"%s\"", name, looks[style].class,
                           looks[style].colour);
}

/* `anchor` is "start", "middle" or "end". */
static void write_label(GString *out, Point at, const char *anchor, Style style, const char *text)
{
    if (!text || !*text)
        return;
    begin_element(out, "text", style);
    g_string_append_printf(out, " x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"currentColor\"", at.x, at.y,
                           anchor);
    markup_text(out, ">", text, "</text>");
}

/* These begin a path, whose data follows, up to end_path. */
static void begin_stroke(GString *out, Pen pen, double width)
{
    begin_element(out, "path", pen.style);
    g_string_append_printf(out, " stroke=\"currentColor\" stroke-width=\"%g\"%s d=\"", width,
                           pen.stroke == STROKE_DOTTED   ? " stroke-dasharray=\"0.5 4\""
                           : pen.stroke == STROKE_DASHED ? " stroke-dasharray=\"5 5\""
                                                         : "");
}

static void begin_fill(GString *out, Style style, double opacity)
{
    begin_element(out, "path", style);
    g_string_append_printf(out, " fill=\"currentColor\" opacity=\"%.2g\" d=\"", opacity);
}

static void end_path(GString *out)
{
    g_string_append(out, "\"/>");
}

static void add_segment(GString *out, Point from, Point to)
{
    if (!isnan(from.x + from.y + to.x + to.y))
        g_string_append_printf(out, "M%.1f %.1fL%.1f %.1f", from.x, from.y, to.x, to.y);
}

static void add_rectangle(GString *out, Point from, Point to)
{
    if (!isnan(from.x + from.y + to.x + to.y))
        g_string_append_printf(out, "M%.1f %.1fH%.1fV%.1fH%.1fz", from.x, from.y, to.x, to.y, from.x);
}

static void write_line(const Picture *picture, const FigureLayer *layer)
{
    begin_stroke(picture->out, layer->pen, 1.8);
    bool down = false;
    for (size_t i = 0; i < layer->items->len; i++) {
        const double x = x_of(picture, layer_item(layer, i)->x), y = y_of(picture, layer_item(layer, i)->y);
        if (!isnan(x + y))
            g_string_append_printf(picture->out,
                                   !down                        ? "M%.1f %.1f"
                                   : layer->kind == LAYER_STEPS ? "H%.1fV%.1f"
                                                                : " %.1f %.1f",
                                   x, y);
        down = !isnan(x + y);
    }
    end_path(picture->out);
}

static bool has_hollow_points(const FigureLayer *layer)
{
    return layer->kind == LAYER_POINTS && layer->pen.stroke == STROKE_DOTTED;
}

static void add_point(GString *out, Point at, bool hollow)
{
    g_string_append_printf(out, hollow ? "M%.0f %.0fm-3 0l3-3 3 3-3 3z" : "M%.0f %.0fh0", at.x, at.y);
}

static void write_points(const Picture *picture, const FigureLayer *layer)
{
    g_autoptr(GString) arrows = g_string_new(NULL);
    const guint count = layer->items->len;
    const bool hollow = has_hollow_points(layer);
    begin_stroke(picture->out, (Pen){layer->pen.style, STROKE_SOLID},
                 hollow         ? 1.2
                 : count <= 60  ? 5
                 : count <= 400 ? 3.5
                                : 2.5);
    for (size_t i = 0; i < count; i++) {
        const FigureItem *item = layer_item(layer, i);
        const double x = x_of(picture, item->x), y = y_of(picture, item->y);
        if (isnan(x + y))
            continue;
        if (item->y > picture->y.high)
            g_string_append_printf(arrows, "M%.0f %.0fl3.5 6h-7z", x, picture->top);
        else if (item->y < picture->y.low)
            g_string_append_printf(arrows, "M%.0f %.0fl3.5-6h-7z", x, picture->bottom);
        else
            add_point(picture->out, (Point){x, y}, hollow);
    }
    end_path(picture->out);
    if (arrows->len > 0) {
        begin_fill(picture->out, layer->pen.style, 1);
        g_string_append(picture->out, arrows->str);
        end_path(picture->out);
    }
}

static void write_bars(const Picture *picture, const FigureLayer *layer)
{
    const double room = picture->sideways ? picture->bottom - picture->top : picture->right - picture->left;
    const double half = fmin(0.35 * room / MAX(layer->items->len, 1), picture->sideways ? 7 : 18);
    begin_fill(picture->out, layer->pen.style, 0.8);
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        const double x = x_of(picture, item->x), y = y_of(picture, item->y);
        if (layer->kind == LAYER_HISTOGRAM && item->y > 0) /* even one run is visible */
            add_rectangle(picture->out, (Point){x_of(picture, item->low) + 0.4, picture->bottom},
                          (Point){x_of(picture, item->high) - 0.4, fmin(y, picture->bottom - 1.5)});
        else if (layer->kind == LAYER_BARS && picture->sideways)
            add_rectangle(picture->out, (Point){picture->left, y - half}, (Point){x, y + half});
        else if (layer->kind == LAYER_BARS)
            add_rectangle(picture->out, (Point){x - half, picture->bottom}, (Point){x + half, y});
    }
    end_path(picture->out);
}

/* The place of another value of the same item, `aside` pixels off its line. */
static Point beside(const Picture *picture, const FigureItem *item, double value, double aside)
{
    return picture->sideways ? (Point){x_of(picture, value), y_of(picture, item->y) + aside}
                             : (Point){x_of(picture, item->x) + aside, y_of(picture, value)};
}

static void write_interval(const Picture *picture, const FigureItem *item, Style style, bool boxed)
{
    GString *out = picture->out;
    const double middle = picture->sideways ? item->x : item->y, reach = boxed ? 6 : 0;
    begin_stroke(out, (Pen){style, STROKE_SOLID}, 1.3);
    add_segment(out, beside(picture, item, item->low, 0), beside(picture, item, item->high, 0));
    add_segment(out, beside(picture, item, item->low, -3), beside(picture, item, item->low, 3));
    add_segment(out, beside(picture, item, item->high, -3), beside(picture, item, item->high, 3));
    end_path(out);
    if (boxed) {
        begin_fill(out, style, 0.4);
        add_rectangle(out, beside(picture, item, item->quartiles.low, -reach),
                      beside(picture, item, item->quartiles.high, reach));
        end_path(out);
    }
    begin_stroke(out, (Pen){style, STROKE_SOLID}, boxed ? 2 : 6.5);
    add_segment(out, beside(picture, item, middle, -reach), beside(picture, item, middle, reach));
    end_path(out);
}

static void write_band(const Picture *picture, const FigureLayer *layer)
{
    const size_t count = layer->items->len;
    begin_fill(picture->out, layer->pen.style, 0.22);
    const char *command = "M";
    for (size_t i = 0; i < 2 * count; i++) { /* along the top, and back along the bottom */
        const FigureItem *item = layer_item(layer, i < count ? i : 2 * count - 1 - i);
        if (isnan(item->x + item->low + item->high))
            continue;
        g_string_append_printf(picture->out, "%s%.1f %.1f", command, x_of(picture, item->x),
                               y_of(picture, i < count ? item->high : item->low));
        command = " ";
    }
    end_path(picture->out);
}

static void write_violins(const Picture *picture, const FigureLayer *layer)
{
    begin_fill(picture->out, layer->pen.style, 0.22);
    for (size_t first = 0, end = 0; first < layer->items->len; first = end) {
        end = first + 1;
        while (end < layer->items->len && layer_item(layer, end)->y == layer_item(layer, first)->y)
            end++;
        const char *command = "M";
        for (size_t i = first; i < 2 * end - first; i++) { /* along one side, and back along the other */
            const FigureItem *item = layer_item(layer, i < end ? i : 2 * end - 1 - i);
            const double x = x_of(picture, item->x),
                         y = y_of(picture, item->y + (i < end ? item->high : -item->high));
            if (isnan(x + y))
                continue;
            g_string_append_printf(picture->out, "%s%.1f %.1f", command, x, y);
            command = " ";
        }
    }
    end_path(picture->out);
}

static void write_item(const Picture *picture, const FigureLayer *layer, const FigureItem *item)
{
    GString *out = picture->out;
    const double x = x_of(picture, item->x), y = y_of(picture, item->y);
    if (layer->kind == LAYER_INTERVALS || layer->kind == LAYER_BOXES) {
        write_interval(picture, item, layer->pen.style, layer->kind == LAYER_BOXES);
        return;
    }
    if (layer->kind == LAYER_HEAT) {
        begin_fill(out, layer->pen.style, isnan(item->low) ? 0 : 0.06 + 0.6 * CLAMP(item->low, 0, 1));
        add_rectangle(out, (Point){x_of(picture, item->x - 0.48), y_of(picture, item->y - 0.46)},
                      (Point){x_of(picture, item->x + 0.48), y_of(picture, item->y + 0.46)});
    } else if (layer->kind == LAYER_LEVELS) {
        begin_stroke(out, layer->pen, 1);
        add_segment(out, (Point){picture->left, y}, (Point){picture->right, y});
    } else if (item->low < item->high) {
        begin_stroke(out, layer->pen, 2);
        add_segment(out, (Point){x, y_of(picture, item->low)}, (Point){x, y_of(picture, item->high)});
    } else {
        begin_stroke(out, layer->pen, 1);
        add_segment(out, (Point){x, picture->top}, (Point){x, picture->bottom});
    }
    end_path(out);
}

static void write_layer(const Picture *picture, const FigureLayer *layer)
{
    if (layer->kind == LAYER_LINE || layer->kind == LAYER_STEPS)
        write_line(picture, layer);
    else if (layer->kind == LAYER_POINTS)
        write_points(picture, layer);
    else if (layer->kind == LAYER_BARS || layer->kind == LAYER_HISTOGRAM)
        write_bars(picture, layer);
    else if (layer->kind == LAYER_BAND)
        write_band(picture, layer);
    else if (layer->kind == LAYER_VIOLINS)
        write_violins(picture, layer);
    else
        for (size_t i = 0; i < layer->items->len; i++)
            write_item(picture, layer, layer_item(layer, i));
}

/* Whether a label would hide no point and no other label. Each reaches from `low` to `high`, at the height
 * `y`. */
static bool is_clear(const Picture *picture, const Figure *figure, const GArray *labels, FigureItem place)
{
    bool clear = place.low >= picture->left && place.high <= picture->right + MARGIN_RIGHT &&
                 place.y >= picture->top - 4 && place.y <= picture->bottom - 4;
    for (guint i = 0; clear && i < labels->len; i++) {
        const FigureItem *other = &g_array_index(labels, FigureItem, i);
        clear = fabs(other->y - place.y) >= FONT_SIZE || other->low > place.high || other->high < place.low;
    }
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        for (size_t j = 0; clear && layer->kind == LAYER_POINTS && j < layer->items->len; j++) {
            const double x = x_of(picture, layer_item(layer, j)->x),
                         y = y_of(picture, layer_item(layer, j)->y);
            clear = !(fabs(y - place.y) < 8 && x > place.low - 3 && x < place.high + 3);
        }
    }
    return clear;
}

/* Each takes the nearest clear place to the right, else to the left, with a line to its point if that is
 * above or below. The last goes first, so that on a front the lines cross no label. One that finds none is
 * left out. */
static void write_point_labels(const Picture *picture, const Figure *figure, const FigureLayer *layer)
{
    static const int lines_up[] = {0, 1, 2, 3, 4, 5, 6, -1, -2, -3};
    enum { HEIGHTS = G_N_ELEMENTS(lines_up) };
    g_autoptr(GArray) labels = g_array_new(FALSE, FALSE, sizeof(FigureItem));
    for (size_t i = layer->items->len; i-- > 0;) {
        const FigureItem *item = layer_item(layer, i);
        if (!item->label || !(item->x >= picture->x.low && item->x <= picture->x.high))
            continue;
        const Point point = {x_of(picture, item->x), y_of(picture, item->y)};
        const double width = LETTER * surface_measure(item->label);
        for (int attempt = 0; attempt < 2 * HEIGHTS; attempt++) {
            const bool to_right = attempt < HEIGHTS;
            const Point near = {point.x + (to_right ? 6 : -6), point.y - LINE * lines_up[attempt % HEIGHTS]};
            const double low = to_right ? near.x : near.x - width;
            const FigureItem place = {.y = near.y, .low = low, .high = low + width};
            if (!is_clear(picture, figure, labels, place))
                continue;
            g_array_append_val(labels, place);
            for (int line = 1; line < lines_up[attempt % HEIGHTS];
                 line++) /* no later label may cross its line */
                g_array_append_vals(
                    labels, &(FigureItem){.y = point.y - LINE * line, .low = point.x, .high = point.x}, 1);
            write_label(picture->out, (Point){near.x, near.y + 4}, to_right ? "start" : "end", STYLE_PLAIN,
                        item->label);
            if (attempt % HEIGHTS > 0) {
                begin_stroke(picture->out, (Pen){STYLE_FAINT, STROKE_SOLID}, 0.6);
                g_string_append_printf(picture->out, "M%.1f %.1fV%.1fh%d", point.x, point.y, near.y,
                                       to_right ? 4 : -4);
                end_path(picture->out);
            }
            break;
        }
    }
}

/* Labels stand to the right if they fit there. Those of whole marks each get a line, from `mark_y` down. */
static void write_item_labels(const Picture *picture, const FigureLayer *layer, double *mark_y)
{
    for (size_t i = 0; i < layer->items->len; i++) {
        const FigureItem *item = layer_item(layer, i);
        if (!item->label || !(item->x >= picture->x.low && item->x <= picture->x.high))
            continue;
        const double x = x_of(picture, picture->sideways && item->high > item->x ? item->high : item->x);
        double y = y_of(picture, layer->kind == LAYER_MARKS ? (item->low + item->high) / 2 : item->y) + 4;
        if (layer->kind == LAYER_MARKS && !(item->low < item->high))
            y = *mark_y += LINE;
        const bool fits = x + 6 + LETTER * surface_measure(item->label) <= picture->right + MARGIN_RIGHT;
        if (layer->kind == LAYER_HEAT && !isnan(y))
            write_label(picture->out, (Point){x, y}, "middle", STYLE_PLAIN, item->label);
        else if (!isnan(y))
            write_label(picture->out, (Point){x + (fits ? 6 : -6), y}, fits ? "start" : "end", STYLE_PLAIN,
                        item->label);
    }
}

static char *axis_title(const FigureAxis *axis, const Axis *scale, const Ticks *ticks)
{
    const char *unit = axis->unlabelled || g_str_equal(axis->title, ticks->unit) ? "" : ticks->unit;
    g_autofree char *title = *axis->title && *unit ? g_strdup_printf("%s (%s)", axis->title, unit)
                                                   : g_strconcat(axis->title, unit, NULL);
    return scale->log ? g_strdup_printf(_("%s, log scale"), title) : g_steal_pointer(&title);
}

/* Long labels get fewer ticks. */
static Ticks ticks_across(const Picture *picture)
{
    const int room = (int)(picture->right - picture->left);
    const Ticks ticks = axis_ticks(&picture->x, room / 38);
    const int widest = ticks.count ? surface_measure(ticks.at[ticks.count - 1].label) : 0;
    return widest > 4 ? axis_ticks(&picture->x, room / (LETTER * (widest + 4))) : ticks;
}

static void write_axes(const Picture *picture, const Figure *figure)
{
    GString *out = picture->out;
    const GPtrArray *columns = figure->x.categories, *rows = figure->y.categories;
    const Ticks across = columns->len || figure->x.unlabelled ? (Ticks){0} : ticks_across(picture);
    const Ticks up = rows->len || figure->y.unlabelled ? (Ticks){0} : axis_ticks(&picture->y, 6);
    begin_stroke(out, (Pen){STYLE_RULE, STROKE_SOLID}, 1);
    for (size_t i = 0; i < up.count; i++)
        g_string_append_printf(out, "M%.0f %.1fH%.0f", picture->left, y_of(picture, up.at[i].value),
                               picture->right);
    for (size_t i = 0; i < across.count && picture->sideways; i++)
        g_string_append_printf(out, "M%.1f %.0fV%.0f", x_of(picture, across.at[i].value), picture->top,
                               picture->bottom);
    end_path(out);
    begin_stroke(out, (Pen){STYLE_FAINT, STROKE_SOLID}, 1);
    g_string_append_printf(out, "M%.0f %.0fH%.0f", picture->left, picture->bottom, picture->right);
    for (size_t i = 0; i < across.count; i++)
        g_string_append_printf(out, "M%.1f %.0fv4", x_of(picture, across.at[i].value), picture->bottom);
    end_path(out);

    const double left = picture->left - 6, below = picture->bottom + 17;
    for (size_t i = 0; i < up.count; i++)
        write_label(out, (Point){left, y_of(picture, up.at[i].value) + 4}, "end", STYLE_FAINT,
                    up.at[i].label);
    for (size_t i = 0; i < across.count; i++)
        write_label(out, (Point){x_of(picture, across.at[i].value), below}, "middle", STYLE_FAINT,
                    across.at[i].label);
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *name = text_shorten(rows->pdata[i], LONGEST_CATEGORY);
        write_label(out, (Point){left, y_of(picture, i) + 4}, "end", STYLE_PLAIN, name);
    }
    const size_t letters = (size_t)(picture->right - picture->left) / LETTER;
    for (guint i = 0; i < columns->len; i += (guint)((size_t)columns->len * 5 / letters + 1)) {
        g_autofree char *name = text_shorten(columns->pdata[i], MAX(letters / columns->len, 5) - 1);
        write_label(out, (Point){x_of(picture, i), below}, "middle", STYLE_PLAIN, name);
    }
    g_autofree char *x_title = axis_title(&figure->x, &picture->x, &across);
    g_autofree char *y_title = axis_title(&figure->y, &picture->y, &up);
    write_label(out, (Point){(picture->left + picture->right) / 2, below + 17}, "middle", STYLE_FAINT,
                x_title);
    write_label(out, (Point){4, picture->top - 10}, "start", STYLE_FAINT, y_title);
    write_label(out, (Point){picture->left, below + 17}, "start", STYLE_WARNING, figure->note_below);
    write_label(out, (Point){picture->right, below + 17}, "end", STYLE_WARNING, figure->note_above);
}

/* Under the plot, from `top` down. Returns its height. */
static double write_legend(GString *out, const Figure *figure, double top)
{
    double x = WIDTH, height = 0;
    for (guint i = 0; i < figure->layers->len; i++) {
        const FigureLayer *layer = figure->layers->pdata[i];
        if (!layer->label)
            continue;
        const double width = 32 + (LETTER + 0.5) * surface_measure(layer->label);
        if (x + width > WIDTH) {
            x = 6;
            height += LINE;
        }
        const double y = top + height - 8;
        const bool stroked =
            layer->kind == LAYER_LINE || layer->kind == LAYER_STEPS || layer->kind >= LAYER_LEVELS;
        if (stroked) {
            begin_stroke(out, layer->pen, 1.8);
            add_segment(out, (Point){x, y}, (Point){x + 16, y});
        } else {
            const bool hollow = has_hollow_points(layer);
            begin_stroke(out, (Pen){layer->pen.style, STROKE_SOLID}, hollow ? 1.2 : 7);
            add_point(out, (Point){x + 12, y}, hollow);
        }
        end_path(out);
        write_label(out, (Point){x + 21, y + 4}, "start", STYLE_PLAIN, layer->label);
        x += width;
    }
    return height;
}

static double left_margin(const Figure *figure)
{
    double left = figure->y.unlabelled ? MARGIN_RIGHT : NUMBERS_WIDTH;
    for (guint i = 0; i < figure->y.categories->len; i++)
        left = fmax(left, 14 + (LETTER + 0.5) *
                                   MIN(surface_measure(figure->y.categories->pdata[i]), LONGEST_CATEGORY));
    return ceil(left);
}

/* Long names widen the picture rather than squeeze its field. */
static double picture_width(const Figure *figure)
{
    return fmax(WIDTH, left_margin(figure) + NARROWEST_FIELD + MARGIN_RIGHT);
}

/* Appends its elements, and returns their height. */
static double write_picture(GString *out, const Figure *figure)
{
    const GPtrArray *rows = figure->y.categories;
    Picture picture = {out,
                       figure_scale(figure, &figure->x),
                       figure_scale(figure, &figure->y),
                       figure_is_sideways(figure),
                       left_margin(figure),
                       picture_width(figure) - MARGIN_RIGHT,
                       .top = 22};
    const guint row_height = figure_find_layer(figure, LAYER_VIOLINS) ? VIOLIN_HEIGHT : CATEGORY_HEIGHT;
    picture.bottom = picture.top + (rows->len ? rows->len * row_height : FIELD_HEIGHT);
    write_axes(&picture, figure);

    /* An inner picture clips the data with no id, which would have to be unique on the page. */
    const Rect clip = {(int)picture.left - 4, (int)picture.top - 4, (int)(picture.right - picture.left) + 8,
                       (int)(picture.bottom - picture.top) + 8};
    g_string_append_printf(out, "<svg x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" viewBox=\"%d %d %d %d\">",
                           clip.x, clip.y, clip.width, clip.height, clip.x, clip.y, clip.width, clip.height);
    g_autoptr(GPtrArray) layers = figure_painting_order(figure);
    for (guint i = 0; i < layers->len; i++)
        write_layer(&picture, layers->pdata[i]);
    g_string_append(out, "</svg>");
    /* Steps rise to the top, and leave room at the foot. */
    double mark_y = figure_find_layer(figure, LAYER_STEPS) ? picture.bottom - 2 * LINE : picture.top - 4;
    for (guint i = 0; i < figure->layers->len; i++)
        if (((const FigureLayer *)figure->layers->pdata[i])->kind == LAYER_POINTS)
            write_point_labels(&picture, figure, figure->layers->pdata[i]);
        else
            write_item_labels(&picture, figure->layers->pdata[i], &mark_y);
    return picture.bottom + MARGIN_BOTTOM + write_legend(out, figure, picture.bottom + MARGIN_BOTTOM + 2);
}

static void begin_svg(GString *out, double width, double height)
{
    g_string_append_printf(out,
                           "<svg viewBox=\"0 0 %.0f %.0f\" fill=\"none\" stroke-linecap=\"round\" "
                           "stroke-linejoin=\"round\" font-size=\"%d\"",
                           width, height, FONT_SIZE);
}

void svg_write_figure(GString *out, const Figure *figure)
{
    g_autoptr(GString) elements = g_string_new(NULL);
    begin_svg(out, picture_width(figure), write_picture(elements, figure));
    markup_text(out, " role=\"img\" aria-label=\"", figure->title, "\">");
    g_string_append_printf(out, "%s</svg>", elements->str);
}

void render_svg(const Document *document, GString *out)
{
    g_autoptr(GPtrArray) blocks = document_find(document, BLOCK_FIGURE);
    if (blocks->len == 0)
        return;
    guint abreast = (guint)((const Block *)blocks->pdata[0])->figure->abreast;
    if (abreast == 0)
        abreast = blocks->len <= 3 ? blocks->len : MIN((guint)ceil(sqrt(blocks->len)), MOST_ABREAST);
    g_autoptr(GString) elements = g_string_new(NULL);
    guint width = 0;
    for (guint i = 0; i < blocks->len; i++)
        width = MAX(width, (guint)picture_width(((const Block *)blocks->pdata[i])->figure));
    double top = 0, bottom = 0;
    for (guint i = 0; i < blocks->len; i++) {
        const Figure *figure = ((const Block *)blocks->pdata[i])->figure;
        g_autofree char *title = text_shorten(figure->title, WIDTH / (LETTER + 2));
        top = i % abreast == 0 ? bottom : top;
        g_string_append_printf(
            elements, "<g transform=\"translate(%u %.0f)\"><g font-size=\"13\" font-weight=\"bold\">",
            i % abreast * width, top + TITLE_HEIGHT);
        write_label(elements, (Point){4, -6}, "start", STYLE_STRONG, title);
        g_string_append(elements, "</g>");
        bottom = fmax(bottom, top + TITLE_HEIGHT + write_picture(elements, figure) + 4);
        g_string_append(elements, "</g>\n");
    }
    begin_svg(out, abreast * width, bottom);
    g_string_append_printf(
        out,
        " xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%.0f\" font-family=\"sans-serif\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
        abreast * width, bottom, elements->str);
}

static void write_outline(GString *out, const Sparkline *sparkline, Style style)
{
    g_string_append_printf(
        out,
        "<svg class=\"outline\" viewBox=\"0 0 %d %d\" preserveAspectRatio=\"none\" aria-hidden=\"true\">",
        SPARKLINE_POINTS, SPARKLINE_TOP);
    begin_fill(out, style, 1);
    g_string_append_printf(out, "M0 %d", SPARKLINE_TOP);
    for (size_t first = 0; first < SPARKLINE_POINTS; first += OUTLINE_STEP) {
        int height = 0;
        for (size_t i = first; i < first + OUTLINE_STEP; i++)
            height = MAX(height, sparkline->heights[i]);
        g_string_append_printf(out, " %zu %d", first, SPARKLINE_TOP - height);
    }
    g_string_append_printf(out, "V%dz\"/></svg>", SPARKLINE_TOP);
}

static Picture begin_cell(GString *out, const TableColumn *column)
{
    begin_svg(out, CELL_WIDTH, CELL_HEIGHT);
    g_string_append(out, " class=\"gauge\" aria-hidden=\"true\">");
    return (Picture){out, column->axis, {-1, 1, .unit = ""}, true, LINE, CELL_WIDTH - LINE, 0, CELL_HEIGHT};
}

void svg_write_cell(GString *out, const TableColumn *column, const TableCell *cell)
{
    if (cell->sparkline && cell->sparkline->known)
        write_outline(out, cell->sparkline, cell->style);
    if (cell->sparkline || !(column->axis.low < column->axis.high))
        return;
    const Picture picture = begin_cell(out, column);
    if (column->margin.low < column->margin.high) {
        const double middle = x_of(&picture, (column->margin.low + column->margin.high) / 2);
        begin_fill(out, STYLE_RULE, 1);
        add_rectangle(out, (Point){x_of(&picture, column->margin.low), 0},
                      (Point){x_of(&picture, column->margin.high), CELL_HEIGHT});
        end_path(out);
        begin_stroke(out, (Pen){STYLE_FAINT, STROKE_SOLID}, 1);
        add_segment(out, (Point){middle, 0}, (Point){middle, CELL_HEIGHT});
        end_path(out);
    }
    if (cell->kind == CELL_BAR) {
        begin_fill(out, cell->style, 0.8);
        add_rectangle(out, (Point){picture.left, 4}, (Point){x_of(&picture, cell->value), CELL_HEIGHT - 4});
        end_path(out);
    } else {
        const FigureItem item = {cell->value, 0, cell->low, cell->high, .quartiles = cell->quartiles};
        write_interval(&picture, &item, cell->style, cell->kind == CELL_BOX);
    }
    g_string_append(out, "</svg>");
}

void svg_write_scale(GString *out, const TableColumn *column)
{
    if (column->kind != COLUMN_GRAPHIC || !(column->axis.low < column->axis.high))
        return;
    const Picture picture = begin_cell(out, column);
    const Ticks ticks = axis_ticks(&column->axis, 4);
    for (size_t i = 0; i < ticks.count; i++) {
        g_autofree char *label = g_strconcat(ticks.at[i].label, ticks.unit, NULL);
        write_label(out, (Point){x_of(&picture, ticks.at[i].value), LINE}, "middle", STYLE_FAINT, label);
    }
    g_string_append(out, "</svg>");
}
