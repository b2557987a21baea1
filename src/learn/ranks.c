#include "learn/ranks.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_LEVELS = UINT16_MAX, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    uint32_t key; /* ordered as the value is */
    uint32_t row;
} KeyedRow;

static float narrow(double value)
{
    /* Adding zero makes -0 and 0 one value. */
    return (float)CLAMP(value, -FLT_MAX, FLT_MAX) + 0.0F;
}

static uint32_t ordered_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return signbit(value) ? ~bits : bits | UINT32_C(1) << 31;
}

/* A radix sort, since qsort would cost a third as much as growing a hundred trees. */
static void sort_entries(KeyedRow *entries, KeyedRow *spare, size_t count)
{
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS) {
        size_t starts[DIGITS + 1] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(entries[i].key >> shift) % DIGITS + 1]++;
        if (count == 0 || starts[(entries[0].key >> shift) % DIGITS + 1] == count)
            continue;
        for (size_t digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[starts[(entries[i].key >> shift) % DIGITS]++] = entries[i];
        memcpy(entries, spare, count * sizeof *entries);
    }
}

static void list_rare_rows(RankedColumn *column, size_t rows)
{
    column->rare_rows = g_new(uint32_t, rows);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        column->rare_rows[count] = (uint32_t)row;
        count += column->ranks[row] != column->commonest;
    }
    column->rare_rows = g_renew(uint32_t, column->rare_rows, count);
    column->rare_count = count;
}

static void rank_column(const Matrix *features, size_t index, KeyedRow *entries, RankedColumn *column)
{
    size_t count = 0;
    for (size_t row = 0; row < features->rows; row++) {
        const double value = matrix_row(features, row)[index];
        if (!isnan(value))
            entries[count++] = (KeyedRow){ordered_bits(narrow(value)), (uint32_t)row};
    }
    sort_entries(entries, entries + features->rows, count);
    size_t distinct = count > 0;
    for (size_t i = 1; i < count; i++)
        distinct += entries[i].key != entries[i - 1].key;

    column->level_count = MIN(distinct, MAX_LEVELS);
    column->levels = g_new(float, column->level_count);
    column->ranks = g_new(uint16_t, features->rows);
    column->commonest = (uint16_t)column->level_count;
    for (size_t row = 0; row < features->rows; row++)
        column->ranks[row] = column->commonest;

    size_t most_rows = features->rows - count;
    for (size_t start = 0, end = 0, seen = 0; start < count; start = end, seen++) {
        const uint16_t rank = (uint16_t)((uint64_t)seen * column->level_count / distinct);
        for (; end < count && entries[end].key == entries[start].key; end++)
            column->ranks[entries[end].row] = rank;
        column->levels[rank] = narrow(matrix_row(features, entries[start].row)[index]);
        if (end - start > most_rows) {
            most_rows = end - start;
            column->commonest = rank;
        }
    }
    list_rare_rows(column, features->rows);
}

RankedMatrix *ranks_new(const Matrix *features)
{
    RankedMatrix *ranked = g_malloc(sizeof *ranked + features->columns * sizeof(RankedColumn));
    ranked->rows = features->rows;
    ranked->column_count = features->columns;
    g_autofree KeyedRow *entries = g_new(KeyedRow, 2 * features->rows);
    for (size_t i = 0; i < features->columns; i++)
        rank_column(features, i, entries, &ranked->columns[i]);
    return ranked;
}

void ranks_free(RankedMatrix *ranked)
{
    if (!ranked)
        return;
    for (size_t i = 0; i < ranked->column_count; i++) {
        g_free(ranked->columns[i].levels);
        g_free(ranked->columns[i].ranks);
        g_free(ranked->columns[i].rare_rows);
    }
    g_free(ranked);
}
