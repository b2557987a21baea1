/* Figures and table cells in SVG: their frames, axes, labels and legends. */
#include "render/svg.h"

#include "base/error.h"
#include "base/text.h"
#include "render/render.h"
#include "render/surface.h"
#include "render/svg_shapes.h"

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
            const double x = picture_x(picture, layer_item(layer, j)->x),
                         y = picture_y(picture, layer_item(layer, j)->y);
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
        const Point point = {picture_x(picture, item->x), picture_y(picture, item->y)};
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
            svg_label(picture->out, (Point){near.x, near.y + 4}, to_right ? "start" : "end", STYLE_PLAIN,
                      item->label);
            if (attempt % HEIGHTS > 0) {
                svg_begin_stroke(picture->out, (Pen){STYLE_FAINT, STROKE_SOLID}, 0.6);
                g_string_append_printf(picture->out, "M%.1f %.1fV%.1fh%d", point.x, point.y, near.y,
                                       to_right ? 4 : -4);
                svg_end_path(picture->out);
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
        const double x = picture_x(picture, picture->sideways && item->high > item->x ? item->high : item->x);
        double y =
            picture_y(picture, layer->kind == LAYER_MARKS ? (item->low + item->high) / 2 : item->y) + 4;
        if (layer->kind == LAYER_MARKS && !(item->low < item->high))
            y = *mark_y += LINE;
        const bool fits = x + 6 + LETTER * surface_measure(item->label) <= picture->right + MARGIN_RIGHT;
        if (layer->kind == LAYER_HEAT && !isnan(y))
            svg_label(picture->out, (Point){x, y}, "middle", STYLE_PLAIN, item->label);
        else if (!isnan(y))
            svg_label(picture->out, (Point){x + (fits ? 6 : -6), y}, fits ? "start" : "end", STYLE_PLAIN,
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
    svg_begin_stroke(out, (Pen){STYLE_RULE, STROKE_SOLID}, 1);
    for (size_t i = 0; i < up.count; i++)
        g_string_append_printf(out, "M%.0f %.1fH%.0f", picture->left, picture_y(picture, up.at[i].value),
                               picture->right);
    for (size_t i = 0; i < across.count && picture->sideways; i++)
        g_string_append_printf(out, "M%.1f %.0fV%.0f", picture_x(picture, across.at[i].value), picture->top,
                               picture->bottom);
    svg_end_path(out);
    svg_begin_stroke(out, (Pen){STYLE_FAINT, STROKE_SOLID}, 1);
    g_string_append_printf(out, "M%.0f %.0fH%.0f", picture->left, picture->bottom, picture->right);
    for (size_t i = 0; i < across.count; i++)
        g_string_append_printf(out, "M%.1f %.0fv4", picture_x(picture, across.at[i].value), picture->bottom);
    svg_end_path(out);

    const double left = picture->left - 6, below = picture->bottom + 17;
    for (size_t i = 0; i < up.count; i++)
        svg_label(out, (Point){left, picture_y(picture, up.at[i].value) + 4}, "end", STYLE_FAINT,
                  up.at[i].label);
    for (size_t i = 0; i < across.count; i++)
        svg_label(out, (Point){picture_x(picture, across.at[i].value), below}, "middle", STYLE_FAINT,
                  across.at[i].label);
    for (guint i = 0; i < rows->len; i++) {
        g_autofree char *name = text_shorten(rows->pdata[i], LONGEST_CATEGORY);
        svg_label(out, (Point){left, picture_y(picture, i) + 4}, "end", STYLE_PLAIN, name);
    }
    const size_t letters = (size_t)(picture->right - picture->left) / LETTER;
    for (guint i = 0; i < columns->len; i += (guint)((size_t)columns->len * 5 / letters + 1)) {
        g_autofree char *name = text_shorten(columns->pdata[i], MAX(letters / columns->len, 5) - 1);
        svg_label(out, (Point){picture_x(picture, i), below}, "middle", STYLE_PLAIN, name);
    }
    g_autofree char *x_title = axis_title(&figure->x, &picture->x, &across);
    g_autofree char *y_title = axis_title(&figure->y, &picture->y, &up);
    svg_label(out, (Point){(picture->left + picture->right) / 2, below + 17}, "middle", STYLE_FAINT, x_title);
    svg_label(out, (Point){4, picture->top - 10}, "start", STYLE_FAINT, y_title);
    svg_label(out, (Point){picture->left, below + 17}, "start", STYLE_WARNING, figure->note_below);
    svg_label(out, (Point){picture->right, below + 17}, "end", STYLE_WARNING, figure->note_above);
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
            svg_begin_stroke(out, layer->pen, 1.8);
            svg_add_segment(out, (Point){x, y}, (Point){x + 16, y});
        } else {
            const bool hollow = svg_has_hollow_points(layer);
            svg_begin_stroke(out, (Pen){layer->pen.style, STROKE_SOLID}, hollow ? 1.2 : 7);
            svg_add_point(out, (Point){x + 12, y}, hollow);
        }
        svg_end_path(out);
        svg_label(out, (Point){x + 21, y + 4}, "start", STYLE_PLAIN, layer->label);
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
        svg_write_layer(&picture, layers->pdata[i]);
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
        svg_label(elements, (Point){4, -6}, "start", STYLE_STRONG, title);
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
    svg_begin_fill(out, style, 1);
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
        const double middle = picture_x(&picture, (column->margin.low + column->margin.high) / 2);
        svg_begin_fill(out, STYLE_RULE, 1);
        svg_add_rectangle(out, (Point){picture_x(&picture, column->margin.low), 0},
                          (Point){picture_x(&picture, column->margin.high), CELL_HEIGHT});
        svg_end_path(out);
        svg_begin_stroke(out, (Pen){STYLE_FAINT, STROKE_SOLID}, 1);
        svg_add_segment(out, (Point){middle, 0}, (Point){middle, CELL_HEIGHT});
        svg_end_path(out);
    }
    if (cell->kind == CELL_BAR) {
        svg_begin_fill(out, cell->style, 0.8);
        svg_add_rectangle(out, (Point){picture.left, 4},
                          (Point){picture_x(&picture, cell->value), CELL_HEIGHT - 4});
        svg_end_path(out);
    } else {
        const FigureItem item = {cell->value, 0, cell->low, cell->high, .quartiles = cell->quartiles};
        svg_write_interval(&picture, &item, cell->style, cell->kind == CELL_BOX);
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
        svg_label(out, (Point){picture_x(&picture, ticks.at[i].value), LINE}, "middle", STYLE_FAINT, label);
    }
    g_string_append(out, "</svg>");
}
