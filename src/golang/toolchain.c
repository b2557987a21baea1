#include "golang/toolchain.h"

#include "base/error.h"
#include "base/strv.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OLDEST_MINOR_VERSION = 18, CANCEL_CHECK_MS = 50, READ_BYTES = 65536 };

/* GOPROXY=off alone would still fetch the modules that GOPRIVATE names, straight from their repositories. */
static const char *const offline_settings[] = {"GOPROXY", "off", "GONOPROXY",   "none",  "GOVCS", "*:off",
                                               "GOSUMDB", "off", "GOTOOLCHAIN", "local", NULL};

static char **apply_settings(char **environment, const char *const *settings)
{
    for (; settings && *settings; settings += 2)
        environment = g_environ_setenv(environment, settings[0], settings[1], TRUE);
    return environment;
}

/* Appends what the pipe holds, and closes it at its end. */
static void read_pipe(struct pollfd *pipe, GString *text)
{
    if (pipe->fd < 0 || !pipe->revents)
        return;
    char bytes[READ_BYTES];
    const ssize_t count = read(pipe->fd, bytes, sizeof bytes);
    if (count > 0) {
        g_string_append_len(text, bytes, count);
    } else if (count == 0 || errno != EINTR) {
        close(pipe->fd);
        pipe->fd = -1;
    }
}

/* Takes the whole lines out of `output`. */
static void deliver_lines(const ToolchainCommand *command, GString *output)
{
    char *line = output->str;
    for (char *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        if (command->read_line)
            command->read_line(line, command->data);
    }
    g_string_erase(output, 0, line - output->str);
}

/* Reads stdout and stderr to their ends, or until cancelled, and closes them. */
static void read_output(const ToolchainCommand *command, struct pollfd pipes[2], GString *complaint,
                        const Progress *progress)
{
    g_autoptr(GString) output = g_string_new(NULL);
    while ((pipes[0].fd >= 0 || pipes[1].fd >= 0) && !progress_cancelled(progress, NULL)) {
        if (poll(pipes, 2, CANCEL_CHECK_MS) <= 0)
            continue;
        read_pipe(&pipes[0], output);
        read_pipe(&pipes[1], complaint);
        deliver_lines(command, output);
    }
    for (size_t i = 0; i < 2; i++)
        if (pipes[i].fd >= 0)
            close(pipes[i].fd);
}

/* In the child, which would inherit the blocked signals of a pool thread. */
static void unblock_signals(G_GNUC_UNUSED void *data)
{
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

bool toolchain_run(const Toolchain *toolchain, const ToolchainCommand *command, Progress *progress,
                   GError **error)
{
    const char *program = command->program ? command->program : toolchain->program;
    g_autoptr(GPtrArray) builder = g_ptr_array_new_with_free_func(g_free);
    strv_add(builder, program, NULL);
    strv_add_all(builder, (const char *const *)command->arguments);
    g_auto(GStrv) words = strv_from_array(builder);
    g_auto(GStrv) environment = apply_settings(g_strdupv(toolchain->environment), command->settings);

    GPid child;
    struct pollfd pipes[2] = {{.events = POLLIN}, {.events = POLLIN}};
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes(command->folder, words, environment,
                                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_CLOEXEC_PIPES, unblock_signals, NULL,
                                  &child, NULL, &pipes[0].fd, &pipes[1].fd, &cause))
        return error_set(error, ERROR_FAILED, "%s", cause->message);

    g_autoptr(GString) complaint = g_string_new(NULL);
    read_output(command, pipes, complaint, progress);
    const bool cancelled = progress_cancelled(progress, error);
    if (cancelled)
        kill(child, SIGTERM);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    if (cancelled)
        return false;
    if (g_spawn_check_exit_status(status, &cause))
        return true;
    if (*g_strstrip(complaint->str))
        return error_set(error, ERROR_FAILED, "%s", complaint->str);
    return error_set(error, ERROR_FAILED, "%s: %s", program, cause->message);
}

static void collect_line(const char *line, void *lines)
{
    g_ptr_array_add(lines, g_strdup(line));
}

/* GOFLAGS with -mod=mod, which lets go rewrite go.mod, turned into -mod=readonly. */
static char *read_only_flags(const char *flags)
{
    g_auto(GStrv) parts = g_strsplit(flags, "-mod=mod", -1);
    return g_strjoinv("-mod=readonly", parts);
}

static bool read_settings(Toolchain *toolchain, GError **error)
{
    enum { GO_VERSION, ROOT, SYSTEM, ARCHITECTURE, PATH, MODULE_CACHE, FLAGS, SETTING_COUNT };
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    const ToolchainCommand command = {
        .arguments = (const char *[]){"env", "GOVERSION", "GOROOT", "GOHOSTOS", "GOHOSTARCH", "GOPATH",
                                      "GOMODCACHE", "GOFLAGS", NULL},
        .folder = "/", /* away from any go.mod that this Go might not understand */
        .read_line = collect_line,
        .data = lines};
    if (!toolchain_run(toolchain, &command, NULL, error)) {
        g_prefix_error(error, _("\"%s env\" failed: "), toolchain->program);
        return false;
    }
    char **values = (char **)lines->pdata;
    const char *release = lines->len == SETTING_COUNT ? strstr(values[GO_VERSION], "go1.") : NULL;
    if (!release || g_ascii_strtoll(release + strlen("go1."), NULL, 10) < OLDEST_MINOR_VERSION)
        return error_set(error, ERROR_FAILED, _("%s is too old; install Go 1.%d or later"),
                         toolchain->program, OLDEST_MINOR_VERSION);

    toolchain->version = g_strdup(values[GO_VERSION]);
    toolchain->root = g_strdup(values[ROOT]);
    toolchain->host_system = g_strdup(values[SYSTEM]);
    toolchain->host_architecture = g_strdup(values[ARCHITECTURE]);
    g_autofree char *flags = read_only_flags(values[FLAGS]);
    toolchain->environment = apply_settings(
        toolchain->environment, (const char *[]){"GOROOT", values[ROOT], "GOPATH", values[PATH], "GOMODCACHE",
                                                 values[MODULE_CACHE], "GOFLAGS", flags, NULL});
    return true;
}

Toolchain *toolchain_as_set_up(GError **error)
{
    g_autoptr(Toolchain) toolchain = g_new0(Toolchain, 1);
    toolchain->program = g_find_program_in_path("go");
    if (!toolchain->program) {
        error_set(error, ERROR_FAILED,
                  _("Go is not on the PATH; install Go 1.%d or later (on Debian: apt install golang-go)"),
                  OLDEST_MINOR_VERSION);
        return NULL;
    }
    toolchain->environment = g_get_environ();
    return g_steal_pointer(&toolchain);
}

Toolchain *toolchain_find(GError **error)
{
    g_autoptr(Toolchain) toolchain = toolchain_as_set_up(error);
    if (!toolchain)
        return NULL;
    toolchain->environment = apply_settings(toolchain->environment, offline_settings);
    return read_settings(toolchain, error) ? g_steal_pointer(&toolchain) : NULL;
}

void toolchain_add_variables(Toolchain *toolchain, char *const *variables)
{
    for (; *variables; variables++) {
        g_auto(GStrv) halves = g_strsplit(*variables, "=", 2);
        toolchain->environment = g_environ_setenv(toolchain->environment, halves[0], halves[1], TRUE);
    }
}

void toolchain_free(Toolchain *toolchain)
{
    if (!toolchain)
        return;
    g_free(toolchain->program);
    g_free(toolchain->version);
    g_free(toolchain->root);
    g_free(toolchain->host_system);
    g_free(toolchain->host_architecture);
    g_strfreev(toolchain->environment);
    g_free(toolchain);
}
