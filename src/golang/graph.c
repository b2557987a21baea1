#include "golang/graph.h"

typedef enum {
    EDGE_USE,      /* in both graphs */
    EDGE_DISPATCH, /* to a method; in the narrow graph only once its type is reached */
    EDGE_GUESS,    /* in the wide graph alone */
} EdgeKind;

typedef struct {
    EdgeKind kind;
    guint32 target, type;
} Edge;

typedef struct {
    size_t first_edge, end_edge;
    GraphFunction *function;
} Node;

struct CallGraph {
    GArray *nodes, *edges;
};

static void clear_node(void *data)
{
    GraphFunction *function = ((Node *)data)->function;
    if (!function)
        return;
    g_free(function->package);
    g_free(function->name);
    g_free(function->file);
    g_free(function);
}

CallGraph *graph_new(void)
{
    CallGraph *graph = g_new(CallGraph, 1);
    graph->nodes = g_array_new(FALSE, FALSE, sizeof(Node));
    graph->edges = g_array_new(FALSE, FALSE, sizeof(Edge));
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

static guint32 number_at(json_object *array, size_t index)
{
    return (guint32)json_object_get_int(json_object_array_get_idx(array, index));
}

/* A tally is [amount, first line]. */
static void add_tally(GraphFunction *function, size_t kind, json_object *tally)
{
    const guint32 line = number_at(tally, 1);
    if (function->counts[kind] == 0 || line < function->first_lines[kind])
        function->first_lines[kind] = line;
    function->counts[kind] += number_at(tally, 0);
}

static void read_counts(GraphFunction *function, json_object *counts)
{
    json_object_object_foreach(counts, name, tally)
    {
        const size_t kind = features_find_kind(name);
        if (kind < FEATURE_KINDS)
            add_tally(function, kind, tally);
    }
}

static void read_library_calls(GraphFunction *function, json_object *calls)
{
    json_object_object_foreach(calls, import_path, tally)
    {
        for (size_t kind = 0; kind < FEATURE_KINDS; kind++)
            if (features_kind_covers(kind, import_path))
                add_tally(function, kind, tally);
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
        .is_benchmark = json_object_get_boolean(json_object_object_get(record, "benchmark")),
    };
    read_counts(function, tallies);
    if (json_object_object_get_ex(record, "library", &tallies))
        read_library_calls(function, tallies);
    return function;
}

static void read_edges(CallGraph *graph, json_object *record, const char *key, EdgeKind kind)
{
    json_object *list = json_object_object_get(record, key);
    for (size_t i = 0; list && i < json_object_array_length(list); i++) {
        Edge edge = {.kind = kind};
        if (kind == EDGE_DISPATCH) {
            json_object *pair = json_object_array_get_idx(list, i);
            edge.target = number_at(pair, 0);
            edge.type = number_at(pair, 1);
        } else {
            edge.target = number_at(list, i);
        }
        g_array_append_val(graph->edges, edge);
    }
}

void graph_add_node(CallGraph *graph, json_object *record)
{
    Node node = {.first_edge = graph->edges->len, .function = read_function(record, graph->nodes->len)};
    read_edges(graph, record, "uses", EDGE_USE);
    read_edges(graph, record, "dispatch", EDGE_DISPATCH);
    read_edges(graph, record, "guesses", EDGE_GUESS);
    node.end_edge = graph->edges->len;
    g_array_append_val(graph->nodes, node);
}

bool graph_is_whole(const CallGraph *graph)
{
    for (size_t i = 0; i < graph->edges->len; i++) {
        const Edge *edge = &g_array_index(graph->edges, Edge, i);
        if (MAX(edge->target, edge->type) >= graph->nodes->len)
            return false;
    }
    return true;
}

size_t graph_size(const CallGraph *graph)
{
    return graph->nodes->len;
}

const GraphFunction *graph_function(const CallGraph *graph, size_t node)
{
    return g_array_index(graph->nodes, Node, node).function;
}

/* A breadth-first search. */
typedef struct {
    bool *reached;
    size_t *queue, queued;
    GPtrArray *waiting; /* dispatch edges whose type is not reached yet */
} Walk;

static void reach(Walk *walk, size_t node)
{
    if (!walk->reached[node]) {
        walk->reached[node] = true;
        walk->queue[walk->queued++] = node;
    }
}

static void follow_edges(const CallGraph *graph, const Node *node, GraphWidth width, Walk *walk)
{
    for (size_t i = node->first_edge; i < node->end_edge; i++) {
        Edge *edge = &g_array_index(graph->edges, Edge, i);
        if (width == GRAPH_WIDE || edge->kind == EDGE_USE)
            reach(walk, edge->target);
        else if (edge->kind == EDGE_DISPATCH)
            g_ptr_array_add(walk->waiting, edge);
    }
}

/* Rapid type analysis (Bacon and Sweeney, 1996): an interface call reaches the types that reached code uses.
 */
static void follow_waiting_edges(Walk *walk)
{
    for (guint i = walk->waiting->len; i-- > 0;) {
        const Edge *edge = walk->waiting->pdata[i];
        if (walk->reached[edge->type]) {
            reach(walk, edge->target);
            g_ptr_array_remove_index_fast(walk->waiting, i);
        }
    }
}

GPtrArray *graph_reach(const CallGraph *graph, size_t start, GraphWidth width)
{
    g_autofree bool *reached = g_new0(bool, graph->nodes->len);
    g_autofree size_t *queue = g_new(size_t, graph->nodes->len);
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    Walk walk = {.reached = reached, .queue = queue, .waiting = waiting};
    GPtrArray *functions = g_ptr_array_new();
    reach(&walk, start);
    for (size_t next = 0; next < walk.queued; next++) {
        const Node *node = &g_array_index(graph->nodes, Node, queue[next]);
        if (node->function)
            g_ptr_array_add(functions, node->function);
        follow_edges(graph, node, width, &walk);
        if (next + 1 == walk.queued)
            follow_waiting_edges(&walk);
    }
    return functions;
}
