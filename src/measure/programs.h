/* A series never mixes two programs: which files a command runs, and whether they are still those that its
 * earlier runs had. Series.program records them, as the hexadecimal digest of each with blanks between, so
 * two series with the same text ran the same bytes. */
#pragma once

#include "remote/launch.h"
#include "store/campaigns.h"
#include "store/requests.h"

/* The program; behind a wrapper such as `taskset` the next one too; an interpreter's script; and the same for
 * each command of a shell line. As Launch.programs takes them. The caller frees them with g_strfreev. */
char **programs_of_command(const char *const *argv);

/* Takes the digests around a run into `recorded`. Returns the index of a program that differs from the
 * record, which then stays as it was; or -1. */
int programs_check(char **recorded, const LaunchResult *run);

/* Takes in those that a `prepare` line has rebuilt. Returns whether there were any. */
bool programs_accept_rebuilt(char **recorded, const LaunchResult *prepare);

/* The domain of the refusals below, after which a front end offers to rerun the campaign. */
#define PROGRAM_CHANGED_ERROR g_quark_from_static_string("varscope-program-changed")

/* Says why the campaign cannot go on, and returns false. */
bool programs_refuse(Store *store, StoreId campaign, const char *program, GError **error);

/* The same if that can be told at once: for the benchmarks of this machine that no setup or prepare line
 * comes before. `request` resumes it, or asks for more runs. */
bool programs_allow_resuming(Store *store, StoreId campaign, const Request *request, GError **error);
