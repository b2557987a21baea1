/* The `revision` and `date` columns of a table: which campaign a row belongs to, and when that was. */
#pragma once

#include "formats/table.h"

typedef struct TableNights TableNights;

TableNights *table_nights_new(void);
void table_nights_free(TableNights *nights);

/* The campaign of the table's present row, valid until the next call. Without a column of campaigns, each
 * revision on each day is one; a date alone parts nothing. */
const char *table_nights_campaign(TableNights *nights, RunsTable *table);

/* After the last row: gives each campaign its revision and its date. */
bool table_nights_store(const TableNights *nights, const RunsTable *table, GError **error);
