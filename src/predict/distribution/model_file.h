/* Models as bytes and files; doc/guide/prediction.md gives the format. What is damaged or newer is refused by
 * name.
 */
#pragma once

#include "predict/distribution/model.h"

GBytes *model_to_bytes(const Model *model);
Model *model_from_bytes(GBytes *bytes, const char *name, GError **error);

/* Whether the folder can be written, and the file is new, empty or a model: a slip must not cost a file of
 * runs. */
bool model_check_destination(const char *path, GError **error);

/* Replaces the file all at once or not at all. */
bool model_save(const Model *model, const char *path, GError **error);

/* `name` is what the model will be called; errors name `path`. */
Model *model_load(const char *path, const char *name, GError **error);
