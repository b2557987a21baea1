/* The formats of raw runs. Each has a file of its own, and a line in the table in format.c. */
#pragma once

#include "formats/importer.h"

typedef struct {
    const char *name;        /* as --format takes it */
    const char *description; /* marked with N_ */
    bool (*recognise)(Input *input);
    bool (*read)(Importer *importer, GError **error);
    /* Writes the good runs of `campaigns` (of Campaign). The caller checks the stream for errors. */
    bool (*write)(Store *store, const GPtrArray *campaigns, FILE *stream, GError **error);
} Format;

extern const Format format_csv;

/* The error says what can be read, or written. */
const Format *format_recognise(Input *input, GError **error);
const Format *format_find(const char *name, GError **error);
