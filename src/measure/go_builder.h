/* Builds Go test binaries on this machine, one at a time and each once, for all of a campaign's systems. */
#pragma once

#include "machine/record.h"
#include "measure/go_scanner.h"
#include "remote/launch.h"

typedef struct GoBuilder GoBuilder;

/* Binaries go into the folder `scratch`, which must outlive the builder. */
GoBuilder *go_builder_new(const char *scratch);
void go_builder_free(GoBuilder *builder);

/* How the package's build ended; the builder owns that. NULL until then: it starts if no other is running, so
 * ask again. */
const LaunchResult *go_builder_want(GoBuilder *builder, const BenchmarkSpec *spec);

/* Builds it in `folder`, waits, and returns the binary, which the caller frees. NULL if it fails, or outside
 * a module, where the binary would have that folder's name in it. */
char *go_build_now(const BenchmarkSpec *spec, const char *folder);

/* Where that binary is put. The caller frees it. */
char *go_builder_binary(const GoBuilder *builder, const BenchmarkSpec *spec);

/* Whether both have been built, and came out the same, byte for byte. */
bool go_builder_same_binaries(const GoBuilder *builder, const BenchmarkSpec *a, const BenchmarkSpec *b);

/* For the same campaign's source. */
GoScanner *go_builder_scanner(const GoBuilder *builder);

/* To poll, or -1. When it is readable, call go_builder_receive. */
int go_builder_fd(const GoBuilder *builder);
void go_builder_receive(GoBuilder *builder);

/* Ends the build and the scan in progress, if there are any. */
void go_builder_rest(GoBuilder *builder);

/* As machine_record_to_json, with the campaign's Go filled in: a module may choose its toolchain for itself.
 */
char *go_builder_record(const CampaignSpec *spec, MachineRecord machine, const char *counter_scope);
