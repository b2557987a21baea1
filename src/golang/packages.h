/* From the value of `go` to the packages that have benchmarks. This builds and runs none of their code. */
#pragma once

#include "golang/settings.h"

#include <stdbool.h>

typedef struct {
    char *import_path, *folder;
} GoPackage;

/* Whether a word on the command line means Go packages, as ./... and a folder do. */
bool go_is_pattern(const char *word);

/* The whole path of the module or workspace that `folder` is in; without one, of the folder if it has Go
 * tests; else NULL. The caller frees it. */
char *go_project_root(const char *folder);

/* The whole path of the module that `folder` is in, or NULL. The caller frees it. */
char *go_module_root(const char *folder);

/* Whether it starts with a host's name, as example.org/x does. */
bool go_path_has_host(const char *import_path);

/* Cuts the last part off both, if that is the same; else returns false. */
bool go_path_go_up(char *folder, char *import_path);

/* The GoPackages that go->package means in `cwd`, with `env` added. Finding none is an error. */
GPtrArray *go_packages_find(const GoSpec *go, const char *cwd, char *const *env, GError **error);

/* The -test.bench pattern for as much of one function as `match` selects, or NULL for none of it. `match` is
 * such a pattern itself, or NULL for everything. */
char *go_narrow_match(const char *match, const char *function);
