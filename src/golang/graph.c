#include "golang/graph.h"

typedef struct {
    size_t first_edge, end_edge;
    GraphFunction *function;
} GraphNode;

struct CallGraph {
    GArray *nodes, *edges;
};

static void clear_node(void *data)
{
    GraphFunction *function = ((GraphNode *)data)->function;
    if (!function)
        return;
    g_free(function->package);
    g_free(function->name);
    g_free(function->file);
    review_free(function->review);
    g_free(function);
}

CallGraph *graph_new(void)
{
    CallGraph *graph = g_new(CallGraph, 1);
    graph->nodes = g_array_new(FALSE, FALSE, sizeof(GraphNode));
    graph->edges = g_array_new(FALSE, FALSE, sizeof(guint32));
    g_array_set_clear_func(graph->nodes, clear_node);
    return graph;
}

void graph_free(CallGraph *graph)
{
    if (!graph)
        return;
    g_array_unref(graph->nodes);
    g_array_unref(graph->edges);
    g_free(graph);
}

static void read_counts(GraphFunction *function, json_object *counts)
{
    json_object_object_foreach(counts, name, count)
    {
        const size_t kind = features_find_kind(name);
        if (kind < FEATURE_KINDS)
            function->counts[kind] += (guint32)json_object_get_int(count);
    }
}

static void read_library_calls(GraphFunction *function, json_object *calls)
{
    json_object_object_foreach(calls, import_path, count)
    {
        for (size_t kind = 0; kind < FEATURE_KINDS; kind++)
            if (features_kind_covers(kind, import_path))
                function->counts[kind] += (guint32)json_object_get_int(count);
    }
}

static char *copy_text(json_object *record, const char *key)
{
    return g_strdup(json_object_get_string(json_object_object_get(record, key)));
}

static GraphFunction *read_function(json_object *record, size_t node)
{
    json_object *tallies;
    if (!json_object_object_get_ex(record, "counts", &tallies))
        return NULL;
    GraphFunction *function = g_new(GraphFunction, 1);
    *function = (GraphFunction){
        .node = node,
        .package = copy_text(record, "package"),
        .name = copy_text(record, "name"),
        .file = copy_text(record, "file"),
        .line = (size_t)json_object_get_int(json_object_object_get(record, "line")),
    };
    if (json_object_get_boolean(json_object_object_get(record, "benchmark")))
        function->review = review_read(record);
    read_counts(function, tallies);
    if (json_object_object_get_ex(record, "library", &tallies))
        read_library_calls(function, tallies);
    return function;
}

static void read_edges(CallGraph *graph, json_object *record, const char *key)
{
    json_object *list = json_object_object_get(record, key);
    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        json_object *edge = json_object_array_get_idx(list, i);
        if (json_object_is_type(edge, json_type_array)) /* a method, and its type */
            edge = json_object_array_get_idx(edge, 0);
        const guint32 target = (guint32)json_object_get_int(edge);
        g_array_append_val(graph->edges, target);
    }
}

void graph_add_node(CallGraph *graph, json_object *record)
{
    GraphNode node = {.first_edge = graph->edges->len, .function = read_function(record, graph->nodes->len)};
    read_edges(graph, record, "uses");
    read_edges(graph, record, "dispatch");
    read_edges(graph, record, "guesses");
    node.end_edge = graph->edges->len;
    g_array_append_val(graph->nodes, node);
}

bool graph_is_whole(const CallGraph *graph)
{
    for (size_t i = 0; i < graph->edges->len; i++)
        if (g_array_index(graph->edges, guint32, i) >= graph->nodes->len)
            return false;
    return true;
}

size_t graph_size(const CallGraph *graph)
{
    return graph->nodes->len;
}

const GraphFunction *graph_function(const CallGraph *graph, size_t node)
{
    return g_array_index(graph->nodes, GraphNode, node).function;
}

GPtrArray *graph_reach(const CallGraph *graph, size_t start)
{
    g_autofree bool *reached = g_new0(bool, graph->nodes->len);
    g_autofree size_t *queue = g_new(size_t, graph->nodes->len);
    GPtrArray *functions = g_ptr_array_new();
    reached[start] = true;
    queue[0] = start;
    for (size_t next = 0, queued = 1; next < queued; next++) {
        const GraphNode *node = &g_array_index(graph->nodes, GraphNode, queue[next]);
        if (node->function)
            g_ptr_array_add(functions, node->function);
        for (size_t i = node->first_edge; i < node->end_edge; i++) {
            const guint32 target = g_array_index(graph->edges, guint32, i);
            if (!reached[target])
                queue[queued++] = target;
            reached[target] = true;
        }
    }
    return functions;
}
