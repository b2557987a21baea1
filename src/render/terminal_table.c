/* Fits a table to a width, and writes its cells in characters. */
#include "render/terminal.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    SHORT_NAME = 24,
    WHOLE_GO_NAME = 44, /* optional columns give way to a Go benchmark's name of up to this width */
    SQUEEZED = 12,
    SHORT_GRAPHIC = 10,
    USUAL_GRAPHIC = 14,
    USUAL_SCALE = 32,
    TICK_ROOM = 9
};

/* The widths that a column can take. */
typedef struct {
    int squeezed, least, whole, whole_short;
} Needs;

static bool has_axis(const TableColumn *column)
{
    return column->kind == COLUMN_GRAPHIC && column->axis.low < column->axis.high;
}

static char *title_text(const TableColumn *column)
{
    g_autofree char *safe = text_safe(column->title);
    return column->keeps_case ? g_steal_pointer(&safe) : g_utf8_strup(safe, -1);
}

static Needs measure_column(Table *table, size_t index, size_t first, size_t count, bool may_cut)
{
    const TableColumn *column = table_column_at(table, index);
    if (column->data_only)
        return (Needs){0};
    g_autofree char *title = title_text(column);
    const int title_width = (int)text_width(title), asked = MAX(title_width, column->width);
    int whole = asked, whole_short = asked;
    for (size_t row = first; row < first + count; row++) {
        const TableCell *cell = table_cell(table, row, index);
        const int width = surface_measure(cell->text);
        whole = MAX(whole, width);
        whole_short = MAX(whole_short, cell->short_text ? surface_measure(cell->short_text) : width);
    }
    if (column->kind == COLUMN_NUMBER)
        return (Needs){whole, whole, whole, whole};
    if (column->kind == COLUMN_GRAPHIC) {
        const int least = MAX(asked, has_axis(column) && !column->width ? 2 * SHORT_GRAPHIC : SHORT_GRAPHIC);
        whole = MAX(least, column->widest ? 0 : has_axis(column) ? USUAL_SCALE : USUAL_GRAPHIC);
        return (Needs){MAX(title_width, SHORT_GRAPHIC), least, whole, whole};
    }
    int least = column->width && may_cut ? asked : whole_short;
    if (column->kind == COLUMN_NAME) {
        whole = whole_short = MAX(title_width, table_name_width(table, index));
        least = MIN(whole, MAX(asked, column->width ? 0 : SHORT_NAME));
        if (table_name_package(table, index)) {
            g_autofree char *with_package = table_title_text(table, index);
            least = MAX(least, MIN(whole, WHOLE_GO_NAME));
            whole = whole_short = MAX(whole, surface_measure(with_package));
        }
    }
    const bool squeezes = may_cut || (column->kind == COLUMN_NAME && column->width == 0);
    return (Needs){squeezes ? MIN(least, MAX(title_width, SQUEEZED)) : least, least, whole, whole_short};
}

static int spare_room(const TableFit *fit, int room)
{
    room += TABLE_GAP;
    for (size_t i = 0; i < table_column_count(fit->table); i++)
        room -= fit->columns[i].width > 0 ? fit->columns[i].width + TABLE_GAP : 0;
    return room;
}

/* Returns false if no optional column was left. */
static bool drop_columns(TableFit *fit)
{
    const size_t count = table_column_count(fit->table);
    int level = 0;
    for (size_t i = 0; i < count; i++)
        if (fit->columns[i].width > 0)
            level = MAX(level, table_column_at(fit->table, i)->optional);
    for (size_t i = 0; i < count && level > 0; i++)
        if (table_column_at(fit->table, i)->optional == level)
            fit->columns[i].width = 0;
    return level > 0;
}

/* The columns take turns to grow or shrink by one, until the table fills the room or none can. */
static void share_room(TableFit *fit, const Needs *needs, int room)
{
    int spare = spare_room(fit, room);
    for (int before = 0; spare != 0 && spare != before;) {
        before = spare;
        for (size_t i = 0; i < table_column_count(fit->table); i++) {
            const int whole = fit->columns[i].short_texts ? needs[i].whole_short : needs[i].whole;
            int *width = &fit->columns[i].width, step = 0;
            if (spare > 0 && *width > 0 && *width < MAX(whole, table_column_at(fit->table, i)->widest))
                step = 1;
            else if (spare < 0 && *width > needs[i].squeezed)
                step = -1;
            *width += step;
            spare -= step;
        }
    }
}

static bool needs_short_texts(Table *table, size_t column, size_t first, size_t count, int width)
{
    for (size_t row = first; row < first + count; row++) {
        const TableCell *cell = table_cell(table, row, column);
        if (cell->short_text && surface_measure(cell->text) > width)
            return true;
    }
    return false;
}

TableFit *table_fit(Table *table, size_t first, size_t count, int room, bool may_cut)
{
    const size_t columns = table_column_count(table);
    TableFit *fit = g_malloc0(sizeof *fit + columns * sizeof fit->columns[0]);
    g_autofree Needs *needs = g_new(Needs, columns);
    fit->table = table;
    for (size_t i = 0; i < columns; i++) {
        needs[i] = measure_column(table, i, first, count, may_cut);
        fit->columns[i].width = needs[i].least;
    }
    while (spare_room(fit, room) < 0 && drop_columns(fit))
        continue;
    share_room(fit, needs, room);

    /* A column takes its short texts in every row or in none, so that it reads alike. */
    for (size_t i = 0; i < columns; i++) {
        fit->columns[i].short_texts = needs_short_texts(table, i, first, count, fit->columns[i].width);
        if (fit->columns[i].short_texts)
            fit->columns[i].width = MIN(fit->columns[i].width, needs[i].whole_short);
    }
    share_room(fit, needs, room);
    return fit;
}

static char *pad(const char *safe_text, int width, bool right)
{
    const int padding = MAX(0, width - (int)text_width(safe_text));
    return g_strdup_printf("%*s%s%*s", right ? padding : 0, "", safe_text, right ? 0 : padding, "");
}

/* One place beyond either end stands for all that lies there. */
static int place_of(const Axis *axis, int width, double value)
{
    const double position = axis_position(axis, value);
    return position > 1 ? width : position >= 0 ? (int)lround(position * (width - 1)) : -1;
}

typedef struct {
    gunichar *glyphs;
    int width;
} Strip;

static void strip_fill(Strip strip, int from, int to, gunichar glyph)
{
    for (int i = MAX(from, 0); i <= MIN(to, strip.width - 1); i++)
        strip.glyphs[i] = glyph;
}

static void strip_put(Strip strip, int at, gunichar glyph)
{
    strip.glyphs[CLAMP(at, 0, strip.width - 1)] = glyph;
}

static void draw_whiskers(Strip strip, const Axis *axis, const TableCell *cell)
{
    const int low = place_of(axis, strip.width, cell->low), high = place_of(axis, strip.width, cell->high);
    for (int i = MAX(low, 0); i <= MIN(high, strip.width - 1); i++)
        strip.glyphs[i] = strip.glyphs[i] == U'│' ? U'┼' : U'─';
    strip_put(strip, low, low < 0 ? U'◂' : U'├');
    strip_put(strip, high, high >= strip.width ? U'▸' : U'┤');
}

static char *draw_along_axis(const TableColumn *column, const TableCell *cell, int width)
{
    const Axis *axis = &column->axis;
    g_autofree gunichar *glyphs = g_new0(gunichar, (size_t)width);
    const Strip strip = {glyphs, width};
    strip_fill(strip, 0, width, ' ');
    if (column->margin.low < column->margin.high) {
        const int middle = place_of(axis, width, (column->margin.low + column->margin.high) / 2);
        strip_fill(strip, place_of(axis, width, column->margin.low),
                   place_of(axis, width, column->margin.high), U'░');
        strip_fill(strip, middle, middle, U'│');
    }
    const int at = place_of(axis, width, cell->value);
    if (cell->kind == CELL_BAR && cell->value > axis->low) {
        strip_fill(strip, 0, at, U'▄');
    } else if (cell->kind != CELL_BAR && !isnan(cell->value)) {
        if (cell->low <= cell->high)
            draw_whiskers(strip, axis, cell);
        if (cell->kind == CELL_BOX)
            strip_fill(strip, place_of(axis, width, cell->quartiles.low),
                       place_of(axis, width, cell->quartiles.high), U'▒');
        strip_put(strip, at, cell->kind == CELL_BOX ? U'█' : U'●');
    }
    return g_ucs4_to_utf8(glyphs, width, NULL, NULL, NULL);
}

char *table_fit_cell(const TableFit *fit, size_t row, size_t column)
{
    const TableColumn *description = table_column_at(fit->table, column);
    const TableCell *cell = table_cell(fit->table, row, column);
    const int width = fit->columns[column].width;
    if (cell->sparkline)
        return sparkline_text(cell->sparkline, (size_t)width);
    if (has_axis(description) && !*cell->text)
        return draw_along_axis(description, cell, width);
    const char *text = fit->columns[column].short_texts && cell->short_text ? cell->short_text : cell->text;
    g_autofree char *safe = description->kind == COLUMN_NAME
                                ? table_fit_name(fit->table, column, text, (size_t)width)
                                : text_safe(text);
    return pad(safe, width, description->kind == COLUMN_NUMBER);
}

char *table_fit_scale(const TableFit *fit, size_t column)
{
    const TableColumn *description = table_column_at(fit->table, column);
    const int width = fit->columns[column].width;
    if (!has_axis(description))
        return pad("", width, false);
    const Ticks ticks = axis_ticks(&description->axis, width / TICK_ROOM + 1);
    g_autoptr(GString) line = g_string_new(NULL);
    for (size_t i = 0; i < ticks.count; i++) {
        const bool with_unit = text_width(ticks.unit) == 1 || i + 1 == ticks.count;
        g_autofree char *label = g_strconcat(ticks.at[i].label, with_unit ? ticks.unit : "", NULL);
        g_autofree char *safe = text_safe(label);
        const int size = (int)text_width(safe), used = (int)text_width(line->str);
        const int centred = place_of(&description->axis, width, ticks.at[i].value) - (size - 1) / 2;
        const int start = MIN(MAX(centred, 0), width - size);
        if (start >= used + (used > 0))
            g_string_append_printf(line, "%*s%s", start - used, "", safe);
    }
    return pad(line->str, width, false);
}

/* The title and the import path; else the path alone, or its end. */
static char *fit_package(const char *title, const char *package, int width)
{
    g_autofree char *safe = text_safe(package), *both = g_strdup_printf("%s (%s)", title, safe);
    if ((int)text_width(both) <= width)
        return pad(both, width, false);
    const char *start = safe;
    while ((int)text_width(start) + (start > safe) > width && strchr(start + 1, '/'))
        start = strchr(start + 1, '/');
    g_autofree char *end = g_strconcat(start > safe ? "…" : "", start, NULL);
    g_autofree char *fitted = text_shorten(end, (size_t)width);
    return pad(fitted, width, false);
}

char *table_fit_title(const TableFit *fit, size_t column)
{
    const TableColumn *description = table_column_at(fit->table, column);
    if (!*description->title && !table_has_scale_line(fit->table))
        return table_fit_scale(fit, column);
    g_autofree char *title = title_text(description);
    const char *package = table_name_package(fit->table, column);
    if (*title && package && *package)
        return fit_package(title, package, fit->columns[column].width);
    return pad(title, fit->columns[column].width, description->kind == COLUMN_NUMBER);
}

bool table_has_scale_line(const Table *table)
{
    for (size_t i = 0; i < table_column_count(table); i++)
        if (has_axis(table_column_at(table, i)) &&
            (*table_column_at(table, i)->title || !table_has_titles(table)))
            return true;
    return false;
}
