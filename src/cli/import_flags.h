/* The flags that settle how files of results are read, for every command that reads them. */
#pragma once

#include "cli/cli.h"
#include "formats/import.h"

/* As typed; NULL where one was not given. */
typedef struct {
    char *name, *system, *threshold, *measure, *unit, *decimal;
    char **ignore;
} ImportFlags;

void import_flags_clear(ImportFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ImportFlags, import_flags_clear)

/* cli_parse with these flags. `options` then points into `flags`. */
bool import_flags_parse(Invocation *call, ImportFlags *flags, ImportOptions *options, GError **error);

/* Imports the invocation's arguments, all or none, with progress. Returns an ImportResult for each. */
GPtrArray *import_arguments(Invocation *call, const ImportOptions *options, GError **error);
