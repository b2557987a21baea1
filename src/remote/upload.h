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

/* Its way to one runner, whose own folder is `far_folder`, on a machine of that TRANSPORT_KIND. */
typedef struct Upload Upload;

Upload *upload_new(const Manifest *manifest, const char *far_folder, const char *kind);
void upload_free(Upload *upload);

/* Adds a program, unless it was added before. Returns its path over there, which the upload owns. */
const char *upload_add_helper(Upload *upload, const char *path);

bool upload_is_done(const Upload *upload);

/* Sends the next request, of a upload that is not done. Its answer must be taken before another is sent. */
bool upload_send(Upload *upload, Channel *channel, GError **error);

/* False with no error for an answer that makes no sense. */
bool upload_take_answer(Upload *upload, char *line, GError **error);

/* Where a benchmark's folder (with `path` NULL), or a file of its, lies over there. The caller frees it. */
char *upload_locate(const Upload *upload, const BenchmarkSpec *spec, const char *path);

/* A folder that had to be copied, or NULL. */
const char *upload_copied_folder(const Upload *upload);
