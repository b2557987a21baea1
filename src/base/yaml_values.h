/* The kinds of value that the keys of a YAML file take. Each error names the value's place. */
#pragma once

#include "base/yaml.h"

/* The word that turns a limit or a default off. */
#define VALUE_NONE "none"

/* Any text, also an empty one. */
bool value_is_text(const YamlNode *node, GError **error);

/* Replaces `*name` with text that is not blank. */
bool value_read_name(const YamlNode *node, char **name, GError **error);

bool value_read_whole(const YamlNode *node, size_t lowest, size_t highest, size_t *whole, GError **error);

/* Above 0, or "none" for 0. */
bool value_read_duration(const YamlNode *node, double *seconds, GError **error);

/* The index of one of the NULL-terminated `words`, in any letter case. */
bool value_read_choice(const YamlNode *node, const char *const *words, size_t *index, GError **error);

/* true, false, yes or no. */
bool value_read_bool(const YamlNode *node, bool *truth, GError **error);

/* A list as it is, or a new one in `tree` from text such as "a, b". */
const YamlNode *value_as_list(const YamlNode *node, YamlTree *tree, GError **error);

/* Whether `node` is a map with none but these keys. */
bool value_has_keys(const YamlNode *node, const char *const *keys, GError **error);

/* Says that `key` is none of the `known` ones, and which it may have been meant to be. Returns false. */
bool value_fail_unknown_key(const YamlNode *key, const char *const *known, GError **error);
