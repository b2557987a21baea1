/* The formats that can be read; view/export.h has those that can be written. Each has a file of its own,
 * and a line in the table in format.c. */
#pragma once

#include "formats/importer.h"

typedef struct {
    const char *name;        /* as --format takes it */
    const char *description; /* marked with N_ */
    bool (*recognise)(InputFile *input);
    bool (*read)(Importer *importer, GError **error);
} Format;

extern const Format format_csv;
extern const Format format_go;
extern const Format format_google_benchmark;
extern const Format format_hyperfine;
extern const Format format_jmh;
extern const Format format_json;
extern const Format format_number_list;
extern const Format format_perf_stat;
extern const Format format_pyperf;
extern const Format format_sharp;
extern const Format format_table;

/* The error says what can be read. */
const Format *format_recognise(InputFile *input, const ImportOptions *options, GError **error);
