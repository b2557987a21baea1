/* hyperfine's flags, for `varscope run`. doc/guide/hyperfine.md lists them. */
#pragma once

#include "cli/cli.h"
#include "spec/spec.h"

enum { HYPERFINE_EXPORT_COUNT = 3 };

/* Those that are not just another spelling of one of varscope's. All zeros is none. */
typedef struct {
    char *reference, *reference_name;
    char *exports[HYPERFINE_EXPORT_COUNT]; /* paths */
} HyperfineFlags;

void hyperfine_flags_clear(HyperfineFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HyperfineFlags, hyperfine_flags_clear)

/* Adds to an array of GOptionEntry. */
void hyperfine_add_entries(HyperfineFlags *flags, GArray *entries);

/* The words of a command line, respelt for those `entries`. A flag that has no counterpart is an error that
 * says what to use. Free with g_strfreev. */
char **hyperfine_respell(int argc, char *const *argv, const GOptionEntry *entries, GError **error);

/* Puts the reference before the invocation's commands, and the hooks under the chosen shell. It refuses an
 * export that could not be written, before anything is measured. */
bool hyperfine_apply(const HyperfineFlags *flags, Invocation *call, SpecFlags *spec, GError **error);

bool hyperfine_exports(const HyperfineFlags *flags);
bool hyperfine_export(const HyperfineFlags *flags, Store *store, StoreId campaign, GError **error);
