/* The flags that settle how files of results are read, for every command that reads them. */
#pragma once

#include "cli/cli.h"
#include "formats/import.h"
#include "view/gates.h"

/* As typed; NULL where one was not given. */
typedef struct {
    char *name, *system, *threshold, *measure, *unit, *decimal, *time_column, *warmup;
    char **ignore, **benchmark_columns, **parameter_columns, **counter_columns;
} ImportFlags;

void import_flags_clear(ImportFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImportFlags, import_flags_clear)

/* For a command with options of its own: those that settle what a table leaves open, and their meaning. */
// clang-format off
#define IMPORT_TABLE_OPTIONS(flags) \
    {"unit", 0, 0, G_OPTION_ARG_FILENAME, &(flags).unit, \
     N_("The unit of times that have none: s, ms, us or ns"), N_("UNIT")}, \
    {"decimal", 0, 0, G_OPTION_ARG_FILENAME, &(flags).decimal, \
     N_("The decimal sign in numbers like 1,234: point or comma"), N_("SIGN")}, \
    {"time-column", 0, 0, G_OPTION_ARG_FILENAME, &(flags).time_column, \
     N_("Take a table's times from this column"), N_("COLUMN")}, \
    {"benchmark-column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).benchmark_columns, \
     N_("Name benchmarks by this column; may be repeated"), N_("COLUMN")}, \
    {"parameter-column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).parameter_columns, \
     N_("Make a series for each value of this column; may be repeated"), N_("COLUMN")}, \
    {"counter-column", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).counter_columns, \
     N_("Take this column as a counter; may be repeated"), N_("COLUMN")}, \
    {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(flags).ignore, \
     N_("Leave this column out; may be repeated"), N_("COLUMN")}
// clang-format on

// clang-format off
#define WARMUP_OPTION(text) \
    {"warmup", 0, 0, G_OPTION_ARG_FILENAME, &(text), \
     N_("auto leaves out runs or samples until they settle; none keeps all"), N_("HOW")}
// clang-format on

/* `text` is NULL where the flag was not given. */
bool warmup_flag_read(const char *text, WarmupChoice *choice, GError **error);

bool import_flags_read(const ImportFlags *flags, ImportOptions *options, GError **error);

/* cli_parse with all the flags, and those of `gates` unless it is NULL. `options` then points into `flags`.
 */
bool import_flags_parse(Invocation *call, ImportFlags *flags, ImportOptions *options, Gates *gates,
                        GError **error);

/* Imports the invocation's arguments, all or none, with progress. Returns an ImportResult for each. */
GPtrArray *import_arguments(Invocation *call, const ImportOptions *options, GError **error);

/* Whether the word is one of the flags of an import that take a value, such as "--name". */
bool import_flags_include(const char *word);
