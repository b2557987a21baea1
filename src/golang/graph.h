/* A project's functions, their counts, and the wide call graph over them. data/goscan/graph.go describes the
 * nodes. */
#pragma once

#include "golang/features.h"
#include "golang/review.h"

#include <glib.h>
#include <json.h>

typedef struct {
    size_t node;
    char *package, *name, *file;
    size_t line;
    Review *review; /* NULL unless it is a benchmark */
    guint32 counts[FEATURE_KINDS];
} GraphFunction;

typedef struct CallGraph CallGraph;

CallGraph *graph_new(void);
void graph_free(CallGraph *graph);

/* Adds the next node, as the Go parser prints it. */
void graph_add_node(CallGraph *graph, json_object *record);

/* Whether every edge ends at a node. Only such a graph may be walked. */
bool graph_is_whole(const CallGraph *graph);

size_t graph_size(const CallGraph *graph);

/* NULL if the node is not a declared function. */
const GraphFunction *graph_function(const CallGraph *graph, size_t node);

/* Each GraphFunction that a node reaches, once, itself first. The caller frees the array. */
GPtrArray *graph_reach(const CallGraph *graph, size_t start);
