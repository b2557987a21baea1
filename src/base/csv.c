#include "base/csv.h"

#include "base/csv_rows.h"
#include "base/error.h"
#include "base/question.h"

#include <csv.h>
#include <string.h>

enum { HEADER_SEARCH_ROWS = 100, DECIMAL_SEARCH_ROWS = 1000, MAX_COLUMNS = 10000 };

/* These keep a large file that is no table from being refused slowly. Under the wrong separator a row is one
 * long cell, which counts for several. */
enum { HEADER_SEARCH_CELLS = 3 * MAX_COLUMNS, LONGEST_WANTED_HEADER = 256, LONG_CELL_BYTES = 32 };

typedef struct {
    char *header;
    DecimalSign decimal; /* as its own cells prove */
} Column;

/* Where a table starts, and how it is written. */
typedef struct {
    char separator;
    size_t line;
    size_t words; /* cells of the header that are text; 0 if there is no header */
    size_t width;
} Layout;

/* What marks the header: a key that passes `test`, or else this very `key`. */
typedef struct {
    CsvKeyTest test;
    const char *key;
} Wanted;

struct CsvTable {
    InputFile *input;
    CsvRows *rows;
    Layout layout;
    Column *columns;
    DecimalSign given_decimal;
    DecimalSign seen_decimal; /* in any column that has been read as numbers */
};

char *csv_key(const char *text)
{
    g_autofree char *header = g_utf8_make_valid(text, -1);
    GString *key = g_string_new(NULL);
    bool parted = false;
    for (const char *at = header; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        if (!g_unichar_isalnum(character)) {
            parted = true;
            continue;
        }
        parted |= at > header && g_ascii_islower(at[-1]) && g_ascii_isupper(at[0]) && g_ascii_islower(at[1]);
        if (parted && key->len > 0)
            g_string_append_c(key, '_');
        parted = false;
        g_string_append_unichar(key, g_unichar_tolower(character));
    }
    return g_string_free(key, FALSE);
}

/* How many cells of the row are text. Sets whether one of them is wanted, and whether another is a number. */
static size_t count_words(const CsvRows *rows, Wanted wanted, bool *found, bool *has_number)
{
    size_t words = 0;
    for (size_t i = 0; i < MIN(csv_rows_filled_width(rows), HEADER_SEARCH_CELLS); i++) {
        const char *cell = csv_rows_cell(rows, i);
        if (!*found && strnlen(cell, LONGEST_WANTED_HEADER) < LONGEST_WANTED_HEADER) {
            g_autofree char *key = csv_key(cell);
            *found = wanted.test ? wanted.test(key) : g_strcmp0(key, wanted.key) == 0;
        }
        const Number number = number_parse(cell, DECIMAL_POINT);
        words += number.status == NUMBER_INVALID;
        *has_number |= number.status == NUMBER_VALID && !*number.unit;
    }
    return words;
}

/* A title or a row of data may also hold a wanted word, but the header has the most words. A single column
 * gets the first separator, which leaves its decimal commas alone. Sets `error` only if there is no header.
 */
static Layout find_layout(InputFile *input, Wanted wanted, GError **error)
{
    Layout best = {0};
    g_autoptr(GError) cause = NULL;
    for (const char *separator = ";,\t|"; *separator; separator++) {
        g_autoptr(CsvRows) rows = csv_rows_new(input, *separator);
        g_clear_error(&cause);
        for (size_t i = 0, cells = 0, most_words = 0;
             i < HEADER_SEARCH_ROWS && cells < HEADER_SEARCH_CELLS && csv_rows_next(rows, &cause); i++) {
            cells += csv_rows_filled_width(rows) + strlen(csv_rows_cell(rows, 0)) / LONG_CELL_BYTES;
            bool found = false, has_number = false;
            const size_t words = count_words(rows, wanted, &found, &has_number);
            /* Numbers below a wordier row are data, whatever stands beside them. */
            const bool is_data = has_number && most_words > words;
            most_words = MAX(most_words, words);
            const Layout layout = {*separator, csv_rows_line(rows), found && !is_data ? words : 0,
                                   csv_rows_width(rows)};
            if (layout.words > best.words ||
                (layout.words == best.words && layout.line == best.line && layout.width > best.width))
                best = layout;
        }
    }
    if (best.words == 0 && cause)
        g_propagate_error(error, g_steal_pointer(&cause));
    else if (best.words == 0)
        error_set(error, ERROR_INPUT, _("%s: none of the first %d rows is a header with the columns needed"),
                  input->name, HEADER_SEARCH_ROWS);
    return best;
}

bool csv_has_header(InputFile *input, CsvKeyTest is_wanted)
{
    return find_layout(input, (Wanted){.test = is_wanted}, NULL).words > 0;
}

bool csv_has_key(InputFile *input, const char *key)
{
    return find_layout(input, (Wanted){.key = key}, NULL).words > 0;
}

void csv_rewind(CsvTable *table)
{
    g_clear_pointer(&table->rows, csv_rows_free);
    table->rows = csv_rows_new(table->input, table->layout.separator);
    while (csv_rows_line(table->rows) < table->layout.line && csv_rows_next(table->rows, NULL))
        continue;
}

/* "1,234" in the first row is settled by a "0,5" further down. */
static void find_decimal_signs(CsvTable *table)
{
    for (size_t row = 0; row < DECIMAL_SEARCH_ROWS && csv_next(table, NULL); row++)
        for (size_t i = 0; i < MIN(table->layout.width, csv_rows_filled_width(table->rows)); i++)
            if (!table->columns[i].decimal)
                table->columns[i].decimal =
                    number_parse(csv_rows_cell(table->rows, i), DECIMAL_UNKNOWN).decimal;
}

static CsvTable *open_table(InputFile *input, Wanted wanted, DecimalSign decimal, GError **error)
{
    const Layout layout = find_layout(input, wanted, error);
    if (layout.words == 0)
        return NULL;
    if (layout.width > MAX_COLUMNS) {
        error_set(error, ERROR_INPUT, _("%s:%zu: there are more than %d columns; remove some"), input->name,
                  layout.line, MAX_COLUMNS);
        return NULL;
    }
    CsvTable *table = g_new(CsvTable, 1);
    *table = (CsvTable){
        .input = input, .layout = layout, .columns = g_new0(Column, layout.width), .given_decimal = decimal};
    csv_rewind(table);
    for (size_t i = 0; i < layout.width; i++)
        table->columns[i].header = g_strdup(csv_text(table, i));
    find_decimal_signs(table);
    csv_rewind(table);
    return table;
}

CsvTable *csv_open(InputFile *input, CsvKeyTest is_wanted, DecimalSign decimal, GError **error)
{
    return open_table(input, (Wanted){.test = is_wanted}, decimal, error);
}

CsvTable *csv_open_at_key(InputFile *input, const char *key, DecimalSign decimal, GError **error)
{
    return open_table(input, (Wanted){.key = key}, decimal, error);
}

void csv_close(CsvTable *table)
{
    for (size_t i = 0; i < table->layout.width; i++)
        g_free(table->columns[i].header);
    g_free(table->columns);
    csv_rows_free(table->rows);
    g_free(table);
}

size_t csv_column_count(const CsvTable *table)
{
    return table->layout.width;
}

size_t csv_find_column(const CsvTable *table, const char *name, size_t start)
{
    g_autofree char *wanted = csv_key(name);
    for (size_t i = start; i < table->layout.width; i++) {
        g_autofree char *key = csv_key(table->columns[i].header);
        if (g_str_equal(key, wanted))
            return i;
    }
    return NO_COLUMN;
}

const char *csv_header(const CsvTable *table, size_t column)
{
    return table->columns[column].header;
}

/* As in files that were joined with cat. */
static bool repeats_header(const CsvTable *table)
{
    for (size_t i = 0; i < table->layout.width; i++)
        if (!g_str_equal(csv_text(table, i), table->columns[i].header))
            return false;
    return true;
}

static bool is_comment(const CsvTable *table)
{
    const char *first = csv_rows_cell(table->rows, 0);
    return csv_rows_filled_width(table->rows) == 1 &&
           ((first[0] == '#' && (table->layout.width > 1 || first[1] == ' ')) || g_str_equal(first, "```"));
}

/* The rule below a Markdown table's header, and the prose around a table whose rows start with a bar. */
static bool is_markup(const CsvTable *table)
{
    if (table->layout.separator != '|')
        return false;
    const char *first = csv_rows_cell(table->rows, 0), *cell = *first ? first : csv_rows_cell(table->rows, 1);
    return (*first && !*table->columns[0].header && csv_rows_width(table->rows) == 1) ||
           (strlen(cell) > 1 && !cell[strspn(cell, "-:+=")]);
}

bool csv_next(CsvTable *table, GError **error)
{
    do {
        if (!csv_rows_next(table->rows, error))
            return false;
    } while (is_comment(table) || is_markup(table) || repeats_header(table));
    const size_t width = csv_rows_filled_width(table->rows);
    return width <= table->layout.width ||
           csv_fail(table, error,
                    _("this row has %zu cells, but the header has %zu; put quotation marks around a name or "
                      "number that holds the separator"),
                    width, table->layout.width);
}

bool csv_row_lacks(const CsvTable *table, size_t column)
{
    return column >= csv_rows_width(table->rows);
}

/* Text that is a formula after its apostrophes counts too, so that adding one can always be undone. */
static bool looks_like_formula(const char *text)
{
    while (*text == '\'')
        text++;
    return *text && strchr("=+-@\t\r", *text);
}

const char *csv_text(const CsvTable *table, size_t column)
{
    const char *cell = csv_rows_cell(table->rows, column);
    return cell[0] == '\'' && looks_like_formula(cell) ? cell + 1 : cell;
}

/* Failing all proof, semicolons go with decimal commas and other separators with points. That settles only
 * the expected sign: the other one may part thousands, or come from a tool that knows no better. */
static DecimalSign assume_decimal(const CsvTable *table, size_t column, const char *cell)
{
    const DecimalSign proofs[] = {table->given_decimal, table->columns[column].decimal, table->seen_decimal};
    for (size_t i = 0; i < G_N_ELEMENTS(proofs); i++)
        if (proofs[i])
            return proofs[i];
    const DecimalSign expected =
        table->layout.separator == ';' && table->layout.width > 1 ? DECIMAL_COMMA : DECIMAL_POINT;
    return strchr(cell, (int)expected) ? expected : DECIMAL_UNKNOWN;
}

bool csv_number(CsvTable *table, size_t column, Number *number, GError **error)
{
    const char *cell = csv_text(table, column);
    *number = number_parse(cell, assume_decimal(table, column, cell));
    if (number->status == NUMBER_VALID && !table->seen_decimal)
        table->seen_decimal = table->columns[column].decimal;
    if (number->status != NUMBER_AMBIGUOUS)
        return true;
    csv_fail(table, error,
             _("\"%s\" in column \"%s\" may have decimals or thousands; name the decimal sign:"), cell,
             table->columns[column].header);
    question_offer(error, "--decimal", "point", NULL);
    return question_offer(error, "--decimal", "comma", NULL);
}

bool csv_fail(const CsvTable *table, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%zu: %s", table->input->name, csv_rows_line(table->rows), cause);
}

void csv_write_text(FILE *stream, const char *text)
{
    g_autofree char *cell = g_strconcat(looks_like_formula(text) ? "'" : "", text, NULL);
    if (strpbrk(cell, ",;|\"\t\r\n") || cell[0] == ' ' || g_str_has_suffix(cell, " "))
        csv_fwrite(stream, cell, strlen(cell));
    else
        fputs(cell, stream);
}
