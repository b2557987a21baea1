/* Which benchmarks a change cannot have touched. data/goscan/reach.go finds that out. */
#pragma once

#include "base/progress.h"

/* Of one package. With a `doubt`, nothing is unchanged. */
typedef struct {
    GPtrArray *unchanged; /* names of the benchmark functions that reach no changed code */
    bool has_others;
    char *doubt; /* a translated clause such as "go.mod changed"; or NULL */
} GoChange;

typedef struct {
    char *roots[2];      /* the two checkouts */
    char **folders;      /* the packages, from those */
    char **import_paths; /* of each that is built through GOPATH; "" for any other */
    char *tags;          /* or NULL */
    char **env;          /* NAME=value, as for the build */
} GoChangesRequest;

/* A GoChange for each of the folders, by its name. A failure is a doubt about all of them. */
GHashTable *go_changes_find(const GoChangesRequest *request, Progress *progress);
