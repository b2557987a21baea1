#include "base/memory.h"
#include "base/yaml.h"

#include "base/error.h"
#include "base/unpack.h"

#include <errno.h>
#include <string.h>
#include <yaml.h>

enum { MAX_FILE_MEBIBYTES = 4, MAX_EXPANDED_MEBIBYTES = 128, MAX_DEPTH = 32, MAX_FILE_NODES = 500000 };

typedef struct {
    YamlTree *tree;
    const char *source, *text;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;       /* the current one */
    GHashTable *anchors;      /* of Anchor, by name */
    size_t weight;            /* of everything so far */
    size_t nodes, most_nodes; /* as written, so an alias is one */
    size_t deepest;           /* level reached within the node being read, aliases included */
} Parser;

typedef struct {
    const YamlNode *node;
    size_t height; /* levels below it */
} Anchor;

static YamlPlace place_of(const Parser *parser, yaml_mark_t mark)
{
    return (YamlPlace){parser->source, mark.line + 1, mark.column + 1};
}

/* A node that stands for a place, in an error. */
static const YamlNode *at(Parser *parser, yaml_mark_t mark)
{
    return yaml_new(parser->tree, NODE_EMPTY, place_of(parser, mark));
}

static yaml_mark_t mark_at_byte(const Parser *parser, size_t offset)
{
    yaml_mark_t mark = {0};
    for (size_t i = 0; i < MIN(offset, parser->size); i++) {
        mark.line += parser->text[i] == '\n';
        mark.column = parser->text[i] == '\n' ? 0 : mark.column + 1;
    }
    return mark;
}

static bool is_indented_with_tab(const Parser *parser, size_t line)
{
    g_autofree char *text = g_strndup(parser->text, parser->size);
    const char *start = text;
    for (; line > 0 && strchr(start, '\n'); line--)
        start = strchr(start, '\n') + 1;
    return start[strspn(start, " -")] == '\t';
}

static bool fail_syntax(Parser *parser, GError **error)
{
    const yaml_parser_t *state = &parser->parser;
    const char *problem = state->problem ? state->problem : g_strerror(ENOMEM);
    if (state->error == YAML_READER_ERROR)
        return yaml_fail(at(parser, mark_at_byte(parser, state->problem_offset)), error,
                         _("this is not UTF-8 text (%s); save the file as UTF-8"), problem);
    const YamlNode *place = at(parser, state->problem_mark);
    if (is_indented_with_tab(parser, state->problem_mark.line))
        return yaml_fail(place, error, _("this line is indented with a tab; YAML takes only spaces"));
    /* Text that is copied from a web page often has one, and it cannot be seen. */
    const char *no_break = g_strstr_len(parser->text, (gssize)parser->size, "\u00a0");
    const yaml_mark_t mark = mark_at_byte(parser, no_break ? (size_t)(no_break - parser->text) : 0);
    if (no_break && mark.line <= state->problem_mark.line && mark.line + 1 >= state->problem_mark.line)
        return yaml_fail(at(parser, mark), error,
                         _("this is a no-break space, which YAML takes for a letter; type a plain one"));
    if (state->context && state->context_mark.line != state->problem_mark.line)
        return yaml_fail(place, error,
                         _("this is not valid YAML (%s); check the indentation, quotation marks and brackets "
                           "from line %zu on"),
                         problem, state->context_mark.line + 1);
    return yaml_fail(place, error,
                     _("this is not valid YAML (%s); check the indentation, and put single quotation marks "
                       "around text that holds a colon, a backslash, braces or brackets"),
                     problem);
}

static bool advance(Parser *parser, GError **error)
{
    yaml_event_delete(&parser->event);
    return yaml_parser_parse(&parser->parser, &parser->event) || fail_syntax(parser, error);
}

/* Counts a node that reaches down to `depth` against the limits. */
static bool admit(Parser *parser, size_t weight, size_t depth, GError **error)
{
    parser->weight += weight;
    parser->deepest = MAX(parser->deepest, depth);
    if (depth > MAX_DEPTH)
        return yaml_fail(at(parser, parser->event.start_mark), error,
                         _("lists and maps are nested more than %d deep; flatten them"), MAX_DEPTH);
    if (++parser->nodes > parser->most_nodes)
        return yaml_fail(at(parser, parser->event.start_mark), error,
                         _("the file holds more than %zu keys and values; split it"), parser->most_nodes);
    if (parser->weight > (size_t)MAX_EXPANDED_MEBIBYTES << 20)
        return yaml_fail(
            at(parser, parser->event.start_mark), error,
            _("with its aliases expanded the document takes more than %d MiB; use fewer aliases"),
            MAX_EXPANDED_MEBIBYTES);
    return true;
}

static const YamlNode *read_node(Parser *parser, size_t depth, GError **error);

static const YamlNode *read_alias(Parser *parser, size_t depth, GError **error)
{
    const char *name = (const char *)parser->event.data.alias.anchor;
    const Anchor *anchor = g_hash_table_lookup(parser->anchors, name);
    if (!anchor) {
        yaml_fail(
            at(parser, parser->event.start_mark), error,
            _("no anchor &%s is complete above this alias; define it first, or put quotation marks around "
              "text that starts with *"),
            name);
        return NULL;
    }
    ((YamlNode *)anchor->node)->aliased = true; /* the tree is still being built */
    return admit(parser, anchor->node->weight, depth + anchor->height, error) ? anchor->node : NULL;
}

static bool read_items(Parser *parser, YamlNode *list, size_t depth, GError **error)
{
    while (advance(parser, error)) {
        if (parser->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const YamlNode *item = read_node(parser, depth + 1, error);
        if (!item)
            return false;
        yaml_add(list, NULL, item);
    }
    return false;
}

/* Adds the keys of `source` that are not yet `taken`: a map's own keys win, and then the earlier merges. */
static bool merge(YamlNode *map, GHashTable *taken, const YamlNode *source, GError **error)
{
    if (source->kind != NODE_MAP && source->kind != NODE_LIST)
        return yaml_fail(source, error, _("only maps can be merged with <<; write it like <<: *defaults"));
    for (size_t i = 0; i < yaml_count(source); i++) {
        if (source->kind == NODE_LIST) {
            if (!merge(map, taken, yaml_item(source, i), error))
                return false;
        } else if (g_hash_table_insert(taken, yaml_key(source, i)->text, NULL)) {
            yaml_add(map, yaml_key(source, i), yaml_item(source, i));
        }
    }
    return true;
}

static bool check_key(GHashTable *taken, const YamlNode *key, GError **error)
{
    if (key->kind != NODE_TEXT)
        return yaml_fail(key, error,
                         _("a key must be text; put quotation marks around text that starts with "
                           "a brace or a bracket"));
    const YamlNode *earlier = g_hash_table_lookup(taken, key->text);
    if (earlier)
        return yaml_fail(key, error, _("the key \"%s\" is already on line %zu; remove one of them"),
                         key->text, earlier->place.line);
    g_hash_table_insert(taken, key->text, (void *)key);
    return true;
}

static bool read_pairs(Parser *parser, YamlNode *map, size_t depth, GError **error)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    const YamlNode *merged = NULL;
    while (advance(parser, error)) {
        const yaml_event_t *event = &parser->event;
        if (event->type == YAML_MAPPING_END_EVENT)
            return !merged || merge(map, taken, merged, error);
        const bool bare =
            event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
        const YamlNode *key = read_node(parser, depth + 1, error);
        if (!key || !check_key(taken, key, error) || !advance(parser, error))
            return false;
        const YamlNode *value = read_node(parser, depth + 1, error);
        if (!value)
            return false;
        if (bare && g_str_equal(key->text, "<<"))
            merged = value;
        else
            yaml_add(map, key, value);
    }
    return false;
}

/* The node that the current event starts, without its children. */
static YamlNode *start_node(Parser *parser, const yaml_char_t **anchor, const yaml_char_t **tag)
{
    const yaml_event_t *event = &parser->event;
    const YamlPlace place = place_of(parser, event->start_mark);
    switch (event->type) {
    case YAML_SEQUENCE_START_EVENT:
        *anchor = event->data.sequence_start.anchor;
        *tag = event->data.sequence_start.tag;
        return yaml_new(parser->tree, NODE_LIST, place);
    case YAML_MAPPING_START_EVENT:
        *anchor = event->data.mapping_start.anchor;
        *tag = event->data.mapping_start.tag;
        return yaml_new(parser->tree, NODE_MAP, place);
    default:
        *anchor = event->data.scalar.anchor;
        *tag = event->data.scalar.tag;
        if (event->data.scalar.length == 0 && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE)
            return yaml_new(parser->tree, NODE_EMPTY, place);
        return yaml_new_text(parser->tree, (const char *)event->data.scalar.value, place);
    }
}

static bool check_start(const Parser *parser, const YamlNode *node, const char *tag, GError **error)
{
    /* Otherwise `! grep x` would silently lose its first word. */
    if (tag && !g_str_has_prefix(tag, "tag:yaml.org,2002:"))
        return yaml_fail(node, error, _("YAML takes \"%s\" for a tag; put quotation marks around the text"),
                         tag);
    if (node->kind == NODE_TEXT && strlen(node->text) != parser->event.data.scalar.length)
        return yaml_fail(node, error,
                         _("text cannot hold the character \\0; remove it, or use single "
                           "quotation marks to keep the backslash"));
    return true;
}

static const YamlNode *read_node(Parser *parser, size_t depth, GError **error)
{
    if (parser->event.type == YAML_ALIAS_EVENT)
        return read_alias(parser, depth, error);
    const yaml_char_t *anchor, *tag;
    YamlNode *node = start_node(parser, &anchor, &tag);
    g_autofree char *name = g_strdup((const char *)anchor);
    const size_t deepest_outside = parser->deepest;
    parser->deepest = depth;
    if (!check_start(parser, node, (const char *)tag, error) || !admit(parser, node->weight, depth, error) ||
        (node->kind == NODE_LIST && !read_items(parser, node, depth, error)) ||
        (node->kind == NODE_MAP && !read_pairs(parser, node, depth, error)))
        return NULL;
    /* Only now, so that no node can hold itself. */
    if (name) {
        const Anchor complete = {node, parser->deepest - depth};
        g_hash_table_insert(parser->anchors, g_steal_pointer(&name), memory_copy(&complete, sizeof complete));
    }
    parser->deepest = MAX(parser->deepest, deepest_outside);
    return node;
}

static const YamlNode *read_documents(Parser *parser, GError **error)
{
    const YamlNode *root = at(parser, (yaml_mark_t){0});
    while (advance(parser, error)) {
        if (parser->event.type == YAML_STREAM_END_EVENT)
            return root;
        if (parser->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        const YamlNode *node = advance(parser, error) ? read_node(parser, 0, error) : NULL;
        if (!node)
            return NULL;
        if (node->kind != NODE_EMPTY && root->kind != NODE_EMPTY) {
            yaml_fail(node, error,
                      _("a second document starts here; remove the --- above, or split the file"));
            return NULL;
        }
        root = node->kind == NODE_EMPTY ? root : node;
    }
    return NULL;
}

static const YamlNode *parse(Parser parser, GError **error)
{
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    parser.anchors = anchors;
    yaml_parser_initialize(&parser.parser);
    yaml_parser_set_input_string(&parser.parser, (const unsigned char *)parser.text, parser.size);
    const YamlNode *root = read_documents(&parser, error);
    yaml_event_delete(&parser.event);
    yaml_parser_delete(&parser.parser);
    return root;
}

const YamlNode *yaml_parse(YamlTree *tree, const char *source, const char *text, size_t size, GError **error)
{
    return parse(
        (Parser){.tree = tree, .source = source, .text = text, .size = size, .most_nodes = G_MAXSIZE}, error);
}

const YamlNode *yaml_parse_file(YamlTree *tree, const char *path, GError **error)
{
    const size_t limit = (size_t)MAX_FILE_MEBIBYTES << 20;
    g_autofree char *text = g_malloc(limit + 1);
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, ERROR_INPUT, _("%s: cannot read it: %s"), path, g_strerror(errno));
        return NULL;
    }
    g_autoptr(Unpacker) unpacker = unpacker_new(file, path, error);
    const gssize count = unpacker ? unpacker_read(unpacker, text, limit + 1, error) : -1;
    g_clear_pointer(&unpacker, unpacker_free);
    fclose(file);
    if (count < 0)
        return NULL;
    if ((size_t)count > limit) {
        error_set(error, ERROR_INPUT, _("%s: this is larger than %d MiB; split it"), path,
                  MAX_FILE_MEBIBYTES);
        return NULL;
    }
    const Parser parser = {
        .tree = tree, .source = path, .text = text, .size = (size_t)count, .most_nodes = MAX_FILE_NODES};
    return parse(parser, error);
}
