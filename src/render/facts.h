/* Labelled values, such as "median  41.9 ms". Every text is copied, and may be any bytes. */
#pragma once

#include "render/style.h"

#include <glib.h>

typedef struct {
    char *label; /* "" to go on from the fact above */
    char *text;
    Style label_style, style;
    int optional; /* where a screen has too few rows, facts above 0 are left out, the highest first */
} Fact;

typedef struct {
    Fact *items;
    size_t count;
} Facts;

Facts *facts_new(void);
Facts *facts_copy(const Facts *facts);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

/* These return the new fact, which can be changed until the next is added. */
Fact *facts_add(Facts *facts, const char *label, Style style, const char *format, ...) G_GNUC_PRINTF(4, 5);
Fact *facts_add_number(Facts *facts, const char *label, Style style, double value, const char *unit);
