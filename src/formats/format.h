/* The formats that can be read; view/export.h has those that can be written. Each has a file of its own,
 * and a line in the table in format.c. */
#pragma once

#include "formats/importer.h"

/* The flags for tables that a format has a use for. */
enum { TAKES_UNIT = 1, TAKES_DECIMAL = 2, TAKES_TIME_COLUMN = 4, TAKES_COLUMNS = 8, TAKES_ALL = 15 };

typedef struct {
    const char *name;
    const char *description; /* marked with N_; NULL for one that is known only to be refused */
    /* It has one of these two. The second is for results that may stand amid other text; see log.h. */
    bool (*recognise)(InputFile *input);
    const char *log_pattern;
    bool (*read)(Importer *importer, GError **error);
    unsigned takes;
} Format;

extern const Format format_benchmark_dotnet;
extern const Format format_criterion_csv;
extern const Format format_criterion_json;
extern const Format format_csv;
extern const Format format_go;
extern const Format format_google_benchmark;
extern const Format format_hyperfine;
extern const Format format_jmh;
extern const Format format_json;
extern const Format format_number_list;
extern const Format format_perf_stat;
extern const Format format_pyperf;
extern const Format format_pytest_benchmark;
extern const Format format_rebench;
extern const Format format_summaries;
extern const Format format_table;
extern const Format format_time;

/* By the start of the input. The error says what can be read. */
const Format *format_recognise(InputFile *input, const ImportOptions *options, GError **error);

/* By the whole input, for what its start did not explain; or NULL. The input may then start further on, where
 * JSON does. */
const Format *format_search_log(InputFile *input);

/* Refuses the flags that the format has no use for. */
bool format_check_flags(const Format *format, const char *file, const ImportOptions *options, GError **error);
