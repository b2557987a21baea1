/* YAML as a tree of nodes that know where they were written. Aliases and merge keys are resolved, and every
 * scalar stays text: `no` is not a boolean, and `1.10` is not 1.1. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    NODE_EMPTY, /* nothing was written */
    NODE_TEXT,
    NODE_LIST,
    NODE_MAP,
} NodeKind;

typedef struct {
    const char *source;  /* a file, or else a flag */
    size_t line, column; /* from 1; 0 outside a file */
} YamlPlace;

typedef struct {
    NodeKind kind;
    YamlPlace place;
    char *text;       /* UTF-8; "" unless it is NODE_TEXT */
    GPtrArray *items; /* see yaml_item */
    GPtrArray *keys;  /* see yaml_key */
    size_t weight;    /* about the bytes that a copy would take, with aliases expanded */
    bool aliased;     /* an alias stands for it elsewhere */
} YamlNode;

/* Owns nodes. An alias makes one node part of several others. */
typedef struct YamlTree YamlTree;

YamlTree *yaml_tree_new(void);
void yaml_tree_free(YamlTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(YamlTree, yaml_tree_free)

/* Each returns the root, which is NODE_EMPTY for an empty document. `source` and `path` must outlive it. */
const YamlNode *yaml_parse(YamlTree *tree, const char *source, const char *text, size_t size, GError **error);
const YamlNode *yaml_parse_file(YamlTree *tree, const char *path, GError **error);

/* The items of a list, or the values of a map, in order. A scalar has none. */
size_t yaml_count(const YamlNode *node);
const YamlNode *yaml_item(const YamlNode *node, size_t index);

/* A map's keys are text, and differ. */
const YamlNode *yaml_key(const YamlNode *map, size_t index);

/* NULL if `map` lacks the key, or is no map. */
const YamlNode *yaml_get(const YamlNode *map, const char *key);

/* Sets an error that starts with FILE:LINE:COLUMN or the flag, and returns false. */
bool yaml_fail(const YamlNode *node, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts the node's place before an error that is already set, and returns false. */
bool yaml_locate(const YamlNode *node, GError **error);

/* Building. A node must be complete before it is added to another. `key` is NULL for a list. */
YamlNode *yaml_new(YamlTree *tree, NodeKind kind, YamlPlace place);
YamlNode *yaml_new_text(YamlTree *tree, const char *text, YamlPlace place);
void yaml_add(YamlNode *parent, const YamlNode *key, const YamlNode *value);

/* Adds a value to a map, under a new key at the value's place. */
void yaml_set(YamlTree *tree, YamlNode *map, const char *key, const YamlNode *value);

/* A document that parses to the same nodes. */
char *yaml_to_text(const YamlNode *root);

/* Whether a path ends in .yaml or .yml, in any letter case. */
bool yaml_has_extension(const char *path);
