/* The files that a campaign needs on another machine, and where its paths lead there. A benchmark runs in its
 * own folder if the machine has that, with the same input files; else in a private copy that holds only them.
 */
#pragma once

#include "remote/channel.h"
#include "spec/spec.h"

/* The list, made once for a campaign. */
typedef struct Manifest Manifest;

Manifest *manifest_new(const CampaignSpec *spec, GError **error);
void manifest_free(Manifest *manifest);

/* Its way to one runner, whose own folder is `far_folder`. */
typedef struct Shipment Shipment;

Shipment *shipment_new(const Manifest *manifest, const char *far_folder);
void shipment_free(Shipment *shipment);

/* Adds a program, unless it was added before. Returns its path over there, which the shipment owns. */
const char *shipment_add_helper(Shipment *shipment, const char *path);

bool shipment_is_done(const Shipment *shipment);

/* Sends the next request, of a shipment that is not done. Its answer must be taken before another is sent. */
bool shipment_send(Shipment *shipment, Channel *channel, GError **error);

/* False with no error for an answer that makes no sense. */
bool shipment_take_answer(Shipment *shipment, char *line, GError **error);

/* Where a benchmark's folder (with `path` NULL), or a file of its, lies over there. The caller frees it. */
char *shipment_locate(const Shipment *shipment, const BenchmarkSpec *spec, const char *path);

/* A folder that had to be copied, or NULL. */
const char *shipment_copied_folder(const Shipment *shipment);
