/* The user's Go toolchain. */
#pragma once

#include "base/progress.h"

typedef struct {
    char *program; /* the path of `go` */
    char *version; /* such as "go1.19.8" */
    char *root;    /* GOROOT */
    char *host_system, *host_architecture;
    /* This process's, made offline, and with GOROOT, GOPATH, GOMODCACHE and GOFLAGS as `go env` has them. */
    char **environment;
} Toolchain;

/* The `go` on $PATH, with this process's environment and no other field: it may download modules, or another
 * toolchain, as the user's own `go test` would. Where there is none, the error says what to install. */
Toolchain *toolchain_as_set_up(GError **error);

/* The same for a scan, which downloads nothing and leaves go.mod and go.sum alone. It may be too old. */
Toolchain *toolchain_find(GError **error);

/* Each is NAME=value. */
void toolchain_add_variables(Toolchain *toolchain, char *const *variables);

void toolchain_free(Toolchain *toolchain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Toolchain, toolchain_free)

typedef struct {
    const char *program;          /* NULL for `go` */
    const char *const *arguments; /* after the program's name; ends with NULL */
    const char *folder;           /* to run in, or NULL */
    const char *const *settings;  /* names and values in turn, for the environment; ends with NULL; or NULL */
    void (*read_line)(const char *line, void *data); /* takes each line of stdout as it comes; or NULL */
    void *data;
} ToolchainCommand;

/* Runs a command in the toolchain's environment and waits for it; cancelling `progress` ends it.
 * If it fails, the error's message is what it wrote on stderr, such as the compiler's complaint. */
bool toolchain_run(const Toolchain *toolchain, const ToolchainCommand *command, Progress *progress,
                   GError **error);
