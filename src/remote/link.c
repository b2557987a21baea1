#include "remote/link.h"

#include "base/error.h"
#include "base/paths.h"
#include "remote/link_parts.h"
#include "remote/reply.h"
#include "runner/protocol.h"
#include "spec/events.h"

#include <math.h>

/* For the greeting and the answer on events, neither of which waits for a command. */
#define ANSWER_PATIENCE_US (60 * G_TIME_SPAN_SECOND)

/* Some thirty years, which still fit in nanoseconds. */
#define LONGEST_S 1e9

struct Link {
    Channel *channel;
    char *cpu; /* the runner's, as events_expand takes it */
    Counters *counters;
    LaunchNames names; /* of the last launch */
    bool busy;         /* a result is still to be received */
    bool broken;
};

static bool send_line(Message *message, Link *link, GError **error)
{
    const bool sent = message_send(message, link->channel, error);
    link->broken |= !sent;
    return sent;
}

bool link_reject(Link *link, GError **error)
{
    link->broken = true;
    return error_set(error, ERROR_FAILED,
                     _("the runner sent a reply that makes no sense; reinstall varscope"));
}

static bool read_line(Link *link, gint64 deadline_us, char **line, GError **error)
{
    const bool alive = channel_await(link->channel, deadline_us, line, error);
    link->broken |= !alive;
    return alive;
}

static char *await_answer(Link *link, GError **error)
{
    char *line;
    if (read_line(link, g_get_monotonic_time() + ANSWER_PATIENCE_US, &line, error) && !line) {
        link->broken = true;
        error_set(error, ERROR_FAILED, _("the runner does not answer"));
    }
    return line;
}

bool link_take_greeting(Link *link, char *fields, GError **error)
{
    int64_t version = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (field_is(&field, "protocol") && !field_numbers(&field, &version, 1))
            return link_reject(link, error);
        if (field_is(&field, "cpu") && !link->cpu)
            link->cpu = g_utf8_make_valid(field.value, -1);
    }
    if (version != PROTOCOL_VERSION)
        return error_set(error, ERROR_FAILED,
                         _("the runner speaks protocol %lld, and this varscope speaks %d; install the same "
                           "version of both"),
                         (long long)version, PROTOCOL_VERSION);
    return link->cpu || link_reject(link, error);
}

/* Whatever leads to the runner, such as a login shell, may print lines of its own first. */
static bool await_greeting(Link *link, GError **error)
{
    for (size_t i = 0; i < LINK_BANNER_LINES; i++) {
        char *line = await_answer(link, error);
        if (!line)
            return false;
        if (g_str_equal(protocol_verb(&line), PROTOCOL_GREETING))
            return link_take_greeting(link, line, error);
    }
    return link_reject(link, error);
}

Link *link_new(Channel *channel)
{
    Link *link = g_new0(Link, 1);
    link->channel = channel;
    link->counters = counters_new(0);
    return link;
}

Link *link_open_command(const char *const *argv, GError **error)
{
    Channel *channel = channel_open(argv, error);
    if (!channel)
        return NULL;
    g_autoptr(Link) link = link_new(channel);
    link->broken = !await_greeting(link, error);
    return link->broken ? NULL : g_steal_pointer(&link);
}

Link *link_open(GError **error)
{
    g_autofree char *runner = paths_helper("varscope-runner");
    return link_open_command((const char *[]){runner, NULL}, error);
}

static void forget_names(LaunchNames *names)
{
    g_free(names->program);
    g_free(names->cwd);
    g_free(names->stdin_path);
    g_free(names->output_path);
}

void link_close(Link *link)
{
    if (!link)
        return;
    channel_close(link->channel, !link->broken);
    counters_free(link->counters);
    forget_names(&link->names);
    g_free(link->cpu);
    g_free(link);
}

bool link_ask_counters(Link *link, const char *const *names, GError **error)
{
    g_return_val_if_fail(!link->busy, false);
    g_autoptr(GPtrArray) events = events_expand(names, link->cpu, error);
    if (!events)
        return false;
    g_autoptr(Counters) counters = counters_new(events->len);
    Message message;
    FILE *stream = message_begin(&message, "events");
    for (size_t i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        counters->items[i].name = g_strdup(event->name);
        counters->items[i].state = event->code ? COUNTER_UNKNOWN : COUNTER_OTHER_CPU;
        protocol_put_text(stream, "code", event->code ? event->code : "");
    }
    counters_free(link->counters);
    link->counters = g_steal_pointer(&counters);
    return send_line(&message, link, error);
}

bool link_take_counters(Link *link, char *line, GError **error)
{
    return (g_str_equal(protocol_verb(&line), "events") && reply_read_events(line, link->counters)) ||
           link_reject(link, error);
}

bool link_set_counters(Link *link, const char *const *names, GError **error)
{
    char *line = link_ask_counters(link, names, error) ? await_answer(link, error) : NULL;
    return line && link_take_counters(link, line, error);
}

const Counters *link_counters(const Link *link)
{
    return link->counters;
}

static void put_each(FILE *stream, const char *key, const char *const *texts)
{
    for (; texts && *texts; texts++)
        protocol_put_text(stream, key, *texts);
}

static void put_duration(FILE *stream, const char *key, double seconds)
{
    if (seconds > 0)
        protocol_put_number(stream, key, (int64_t)ceil(fmin(seconds, LONGEST_S) * 1e9));
}

static void put_files(FILE *stream, const Launch *launch)
{
    if (launch->cwd)
        protocol_put_text(stream, "cwd", launch->cwd);
    if (launch->cwd && g_path_is_absolute(launch->cwd)) { /* as a shell's cd would; make believes it */
        protocol_put_text(stream, "env", "PWD=");
        protocol_append(stream, launch->cwd, strlen(launch->cwd));
    }
    if (launch->stdin_path)
        protocol_put_text(stream, "stdin", launch->stdin_path);
    if (launch->output == OUTPUT_FILE)
        protocol_put_text(stream, "output", launch->output_path);
    if (launch->output == OUTPUT_PIPE)
        protocol_put_number(stream, "pipe", 1);
}

bool link_send(Link *link, const Launch *launch, GError **error)
{
    g_return_val_if_fail(!link->busy && launch->argv && launch->argv[0], false);
    forget_names(&link->names);
    link->names = (LaunchNames){
        .program = g_strdup(launch->argv[0]),
        .cwd = g_strdup(launch->cwd ? launch->cwd : "."),
        .stdin_path = g_strdup(launch->stdin_path ? launch->stdin_path : "/dev/null"),
        .output_path = g_strdup(launch->output == OUTPUT_FILE ? launch->output_path : "/dev/null"),
    };

    Message message;
    FILE *stream = message_begin(&message, "run");
    put_each(stream, "arg", launch->argv);
    put_files(stream, launch);
    put_each(stream, "env", launch->env);
    put_duration(stream, "timeout_ns", launch->timeout_s);
    for (size_t i = 0; launch->cpus && i < launch->cpus->len; i++)
        protocol_put_number(stream, "cpu", g_array_index(launch->cpus, unsigned, i));
    if (launch->keep_children)
        protocol_put_number(stream, "keep", 1);
    if (launch->count) {
        protocol_put_number(stream, "count", 1);
        protocol_put_number(stream, "rotation", (int64_t)(launch->rotation % link->counters->turns));
        put_duration(stream, "expected_ns", launch->expected_s);
    }
    link->busy = send_line(&message, link, error);
    return link->busy;
}

int link_fd(const Link *link)
{
    struct pollfd watches[CHANNEL_WATCHES];
    channel_watch(link->channel, watches);
    return watches[0].fd;
}

LaunchResult *link_take_result(Link *link, char *line, GError **error)
{
    const bool expected = link->busy && g_str_equal(protocol_verb(&line), "done");
    LaunchResult *result = expected ? reply_read_done(line, link->counters, &link->names) : NULL;
    link->busy = false;
    if (!result)
        link_reject(link, error);
    return result;
}

static bool receive(Link *link, gint64 deadline_us, LaunchResult **result, GError **error)
{
    *result = NULL;
    char *line;
    if (!read_line(link, deadline_us, &line, error))
        return false;
    return !line || (*result = link_take_result(link, line, error));
}

bool link_receive(Link *link, LaunchResult **result, GError **error)
{
    return receive(link, 0, result, error);
}

LaunchResult *link_wait(Link *link, GError **error)
{
    g_return_val_if_fail(link->busy, NULL);
    LaunchResult *result;
    receive(link, CHANNEL_NO_DEADLINE, &result, error);
    return result;
}

LaunchResult *link_run(Link *link, const Launch *launch, GError **error)
{
    return link_send(link, launch, error) ? link_wait(link, error) : NULL;
}

void link_abort(Link *link)
{
    if (link->busy)
        channel_write(link->channel, PROTOCOL_ABORT);
}
