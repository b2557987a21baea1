/* The keys of a study's YAML file, which are also its flags. */
#pragma once

#include "base/yaml.h"

/* A table of them ends in one with a NULL name. */
typedef struct {
    const char *name;
    bool (*read)(void *plan, const YamlNode *node, GError **error); /* of a list, it adds one item */
    void (*empty)(void *plan, const char *name); /* before a list is read; NULL for a single value */
} PlanKey;

/* Replaces what the file has keys for. An error starts with FILE:LINE:COLUMN. */
bool plan_keys_read(const PlanKey *keys, void *plan, const char *path, GError **error);

/* Replaces one of the keys, such as "models" with "rf,lr". An error names the key's flag. */
bool plan_keys_set(const PlanKey *keys, void *plan, const char *name, const char *text, GError **error);

/* For the keys that both studies have. */
enum { PLAN_MAX_FOLDS = 100000, PLAN_MAX_REPEATS = 1000, PLAN_MAX_THREADS = 256, PLAN_DEFAULT_SEED = 1 };
bool plan_read_subject(const YamlNode *node, const char *subject, GError **error);
bool plan_read_seed(const YamlNode *node, guint64 *seed, GError **error);

/* A file's paths are relative to it. The caller frees the result. */
char *plan_path_of(const YamlNode *node);

void plan_add_once(GArray *list, const void *item);

/* An item of one of the lists of size_t. */
static inline size_t plan_item(const GArray *list, size_t index)
{
    return g_array_index(list, size_t, index);
}
