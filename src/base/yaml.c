#include "base/yaml.h"

#include "base/error.h"
#include "base/unpack.h"

#include <string.h>
#include <yaml.h>

struct YamlTree {
    GPtrArray *nodes;
};

static void node_free(void *data)
{
    YamlNode *node = data;
    g_free(node->text);
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_clear_pointer(&node->keys, g_ptr_array_unref);
    g_free(node);
}

YamlTree *yaml_tree_new(void)
{
    YamlTree *tree = g_new(YamlTree, 1);
    tree->nodes = g_ptr_array_new_with_free_func(node_free);
    return tree;
}

void yaml_tree_free(YamlTree *tree)
{
    g_ptr_array_unref(tree->nodes);
    g_free(tree);
}

static YamlNode *node_new(YamlTree *tree, NodeKind kind, const char *text, YamlPlace place)
{
    YamlNode *node = g_new(YamlNode, 1);
    *node = (YamlNode){
        .kind = kind,
        .place = place,
        .text = g_strdup(text),
        .items = kind == NODE_LIST || kind == NODE_MAP ? g_ptr_array_new() : NULL,
        .keys = kind == NODE_MAP ? g_ptr_array_new() : NULL,
        .weight = sizeof(YamlNode) + strlen(text),
    };
    g_ptr_array_add(tree->nodes, node);
    return node;
}

YamlNode *yaml_new(YamlTree *tree, NodeKind kind, YamlPlace place)
{
    return node_new(tree, kind, "", place);
}

YamlNode *yaml_new_text(YamlTree *tree, const char *text, YamlPlace place)
{
    return node_new(tree, NODE_TEXT, text, place);
}

void yaml_add(YamlNode *parent, const YamlNode *key, const YamlNode *value)
{
    if (key)
        g_ptr_array_add(parent->keys, (void *)key);
    g_ptr_array_add(parent->items, (void *)value);
    parent->weight += value->weight + (key ? key->weight : 0);
}

void yaml_set(YamlTree *tree, YamlNode *map, const char *key, const YamlNode *value)
{
    yaml_add(map, yaml_new_text(tree, key, value->place), value);
}

size_t yaml_count(const YamlNode *node)
{
    return node->items ? node->items->len : 0;
}

const YamlNode *yaml_item(const YamlNode *node, size_t index)
{
    return node->items->pdata[index];
}

const YamlNode *yaml_key(const YamlNode *map, size_t index)
{
    return map->keys->pdata[index];
}

const YamlNode *yaml_get(const YamlNode *map, const char *key)
{
    for (size_t i = 0; map->kind == NODE_MAP && i < yaml_count(map); i++)
        if (g_str_equal(yaml_key(map, i)->text, key))
            return yaml_item(map, i);
    return NULL;
}

bool yaml_locate(const YamlNode *node, GError **error)
{
    const YamlPlace *place = &node->place;
    if (place->line > 0)
        g_prefix_error(error, "%s:%zu:%zu: ", place->source, place->line, place->column);
    else
        g_prefix_error(error, "%s: ", place->source);
    return false;
}

bool yaml_fail(const YamlNode *node, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(VARSCOPE_ERROR, ERROR_INPUT, format, arguments));
    va_end(arguments);
    return yaml_locate(node, error);
}

/* Returns the node's number in the document. */
static int add_to_document(yaml_document_t *document, const YamlNode *node)
{
    if (!node->items) {
        /* Bare, these would be an empty node and a merge key. */
        const bool quoted = node->kind == NODE_TEXT && (!*node->text || g_str_equal(node->text, "<<"));
        return yaml_document_add_scalar(document, NULL, (yaml_char_t *)node->text, -1,
                                        quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
    }
    const int number = node->keys ? yaml_document_add_mapping(document, NULL, YAML_ANY_MAPPING_STYLE)
                                  : yaml_document_add_sequence(document, NULL, YAML_ANY_SEQUENCE_STYLE);
    for (size_t i = 0; i < yaml_count(node); i++) {
        const int item = add_to_document(document, yaml_item(node, i));
        if (node->keys)
            yaml_document_append_mapping_pair(document, number, add_to_document(document, yaml_key(node, i)),
                                              item);
        else
            yaml_document_append_sequence_item(document, number, item);
    }
    return number;
}

static int append_output(void *text, unsigned char *bytes, size_t size)
{
    g_string_append_len(text, (const char *)bytes, (gssize)size);
    return 1;
}

char *yaml_to_text(const YamlNode *root)
{
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    add_to_document(&document, root);

    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document); /* which deletes the document */
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}

bool yaml_has_extension(const char *path)
{
    g_autofree char *name = unpacked_name(path), *lower = g_ascii_strdown(name, -1);
    return g_str_has_suffix(lower, ".yaml") || g_str_has_suffix(lower, ".yml");
}
