#include "remote/connection.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/units.h"
#include "remote/handshake.h"
#include "runner/protocol.h"

#include <math.h>

enum {
    OPENING_PATIENCES = 3,     /* a login, through jump hosts, takes longer than a ping */
    INSTALLING_PATIENCES = 30, /* ssh takes in megabytes at once, and says nothing as they trickle through */
};

/* Longer than a runner tries to kill a command. */
#define ABORT_PATIENCE_US (10 * G_TIME_SPAN_SECOND)

void connection_close(Connection *connection)
{
    if (connection->phase == PHASE_END)
        return;
    /* A queued job's script must hear the end of its input, and cancel; so must a runner, to leave in order.
     */
    const bool listens = connection->phase > PHASE_GREETING || !connection->system->ssh;
    handshake_enter(connection, PHASE_END);
    connection->status.has_ended = !connection->channel;
    if (connection->channel)
        channel_hang_up(connection->channel, listens);
}

static void fail(Connection *connection, const char *cause, bool is_final)
{
    ConnectionStatus *status = &connection->status;
    /* One that never greeted on this machine is broken, not lost. */
    status->fault_is_final =
        is_final || (!connection->transport->is_far && connection->phase < PHASE_LAUNCHES);
    status->fault = g_strdup(cause);
    if (connection->channel)
        channel_hang_up(connection->channel, connection->cause_is_unknown || connection->system->slurm);
    connection_close(connection);
    status->state = NODE_LOST;
}

/* For a link that has ended, where its command's complaints do not say why. */
static char *describe_cut(const Connection *connection, const char *cause_here)
{
    if (connection->phase != PHASE_GREETING || !connection->system->ssh)
        return g_strdup(connection->transport->is_far ? _("the link was cut, or the runner was killed")
                                                      : cause_here);
    if (connection->early_words)
        return g_strdup_printf(_("the session ended with \"%s\" before a runner started; check that ssh can "
                                 "run commands there"),
                               connection->early_words);
    return g_strdup(_("the session ended before a runner started; check \"ssh_options\" and \"runner\""));
}

static void fail_as_cut(Connection *connection, const char *cause_here)
{
    g_autofree char *cause = describe_cut(connection, cause_here);
    connection->cause_is_unknown = true;
    fail(connection, cause, false);
}

static Connection *connection_new(const SystemSpec *system, const ConnectionSetup *setup)
{
    Connection *connection = g_new0(Connection, 1);
    connection->system = system;
    connection->transport = transport_of(system);
    connection->setup = setup;
    connection->counters = counters_new(0);
    connection->opened_us = connection->silent_us = g_get_monotonic_time();
    handshake_enter(connection, PHASE_GREETING);
    return connection;
}

Connection *connection_open(const Route *route, const ConnectionSetup *setup)
{
    Connection *connection = connection_new(route->system, setup);
    connection->tag = g_strdup(route->tag);
    g_autoptr(GError) error = NULL;
    g_autofree char *opening = NULL;
    g_auto(GStrv) words = connection->transport->command(route, &opening, &error);
    connection->channel = words ? channel_open((const char *const *)words, &error) : NULL;
    if (!connection->channel)
        fail(connection, error->message, true);
    else if (opening)
        channel_write(connection->channel, opening);
    return connection;
}

static void forget_names(LaunchNames *names)
{
    g_free(names->program);
    g_free(names->cwd);
    g_free(names->stdin_path);
    g_free(names->output_path);
}

void connection_free(Connection *connection)
{
    if (!connection)
        return;
    connection_close(connection);
    g_clear_pointer(&connection->channel, channel_close);
    counters_free(connection->counters);
    forget_names(&connection->names);
    launch_result_free(connection->first_side);
    whole_output_clear(&connection->printed);
    g_free(connection->cpu);
    g_free(connection->tag);
    g_clear_pointer(&connection->upload, upload_free);
    machine_record_free(connection->status.machine);
    g_free(connection->status.node);
    g_free(connection->status.job);
    g_free(connection->status.reason);
    g_free(connection->status.fault);
    g_free(connection->early_words);
    g_free(connection->kind);
    g_free(connection->old_complaints);
    g_free(connection);
}

const ConnectionStatus *connection_status(const Connection *connection)
{
    return &connection->status;
}

bool connection_is_closing(const Connection *connection)
{
    return connection->phase == PHASE_END;
}

const Counters *connection_counters(const Connection *connection)
{
    return connection->counters;
}

const Upload *connection_upload(const Connection *connection)
{
    return connection->upload;
}

char *connection_locate(const Connection *connection, const BenchmarkSpec *spec, const char *path)
{
    if (connection->upload)
        return upload_locate(connection->upload, spec, path);
    if (path)
        return g_strdup(path);
    return g_strdup(spec->cwd ? spec->cwd : connection->setup->scratch);
}

const char *connection_bring(Connection *connection, const char *program)
{
    if (!connection->upload)
        return program;
    const char *far_path = upload_add_helper(connection->upload, program);
    g_autoptr(GError) error = NULL;
    if (!handshake_continue_upload(connection, &error))
        fail(connection, error->message, true);
    return far_path;
}

static bool take_result(Connection *connection, char *fields, LaunchResult **result)
{
    LaunchResult *taken = reply_read_done(fields, connection->counters, &connection->names);
    if (!taken)
        return false;
    reply_take_printed(&connection->printed, taken);
    if (connection->in_lockstep && !connection->first_side) {
        connection->first_side = taken;
        return true;
    }
    taken->partner = g_steal_pointer(&connection->first_side);
    connection->busy = connection->in_lockstep = false;
    if (connection->transport->is_far) /* one clock for all, so that runs from several nodes have an order */
        taken->started_us = connection->launched_us;
    connection->abort_due_us = 0;
    *result = taken;
    return true;
}

/* False with no error for a line that makes no sense. */
static bool take_line(Connection *connection, char *line, LaunchResult **result, GError **error)
{
    if (connection->phase >= PHASE_MACHINE && g_str_equal(line, PROTOCOL_ALIVE))
        return true;
    if (connection->phase < PHASE_LAUNCHES || connection->asked_turn)
        return handshake_take_line(connection, line, error);
    if (connection->busy && g_str_has_prefix(line, "printed "))
        return reply_read_printed(line, &connection->printed);
    return connection->busy && g_str_equal(protocol_verb(&line), "done") &&
           take_result(connection, line, result);
}

static void await_end(Connection *connection)
{
    ConnectionStatus *status = &connection->status;
    if (status->has_ended || !channel_has_ended(connection->channel))
        return;
    status->has_ended = true;
    g_autofree char *complaints = channel_complaints(connection->channel);
    char *cause = connection->cause_is_unknown
                      ? transport_explain(connection->system, complaints, connection->old_complaints,
                                          &status->fault_is_final)
                      : NULL;
    if (cause) {
        g_free(status->fault);
        status->fault = cause;
    }
}

LaunchResult *connection_pump(Connection *connection)
{
    g_autoptr(GError) error = NULL;
    LaunchResult *result = NULL;
    if (connection->phase != PHASE_END && !channel_pump(connection->channel, &error)) {
        if (channel_is_cut(connection->channel))
            fail_as_cut(connection, error->message);
        else
            fail(connection, error->message, false);
    }
    for (char *line; connection->phase != PHASE_END && (line = channel_line(connection->channel));) {
        if (g_str_has_suffix(line, TRANSPORT_ENDED)) {
            fail_as_cut(connection, line);
        } else if (!take_line(connection, line, &result, &error)) {
            if (!error)
                error_set(&error, ERROR_FAILED,
                          _("the runner sent a reply that makes no sense; reinstall varscope"));
            fail(connection, error->message, error->code == ERROR_INPUT);
        }
    }
    if (connection->phase == PHASE_END)
        await_end(connection);
    else if (connection->transport->is_far)
        connection->silent_us = connection->phase < PHASE_MACHINE ? g_get_monotonic_time() : 0;
    else if (connection->phase >= PHASE_TURN)
        connection->silent_us = 0;
    return result;
}

static void send_launch(Connection *connection, const Launch *launch, Message *message)
{
    connection->spoke_us = g_get_monotonic_time();
    connection->launched_us = g_get_real_time();
    forget_names(&connection->names);
    connection->names = (LaunchNames){
        .program = g_strdup(launch->argv[0]),
        .cwd = g_strdup(launch->cwd ? launch->cwd : "."),
        .stdin_path = g_strdup(launch->stdin_path ? launch->stdin_path : "/dev/null"),
        .output_path = g_strdup(launch->output == OUTPUT_FILE ? launch->output_path : "/dev/null"),
    };
    connection->busy = true;
    g_autoptr(GError) error = NULL;
    if (!message_send(message, connection->channel, &error))
        fail(connection, error->message, false);
}

void connection_launch(Connection *connection, const Launch *launch)
{
    g_return_if_fail(!connection->busy && launch->argv && launch->argv[0]);
    Message message;
    launch_write(launch, connection->counters, message_begin(&message, "run"));
    send_launch(connection, launch, &message);
}

void connection_launch_lockstep(Connection *connection, const Launch sides[2], double slice_s)
{
    g_return_if_fail(!connection->busy);
    Message message;
    FILE *stream = message_begin(&message, "lockstep");
    protocol_put_number(stream, "slice_ns", llround(slice_s * 1e9));
    for (size_t i = 0; i < 2; i++) {
        Message side;
        launch_write(&sides[i], connection->counters, message_begin(&side, "run"));
        fclose(side.stream);
        protocol_put_text(stream, "side", side.bytes);
        free(side.bytes);
    }
    connection->in_lockstep = true;
    send_launch(connection, sides, &message);
}

void connection_abort(Connection *connection)
{
    if (!connection->busy)
        return;
    channel_write(connection->channel, PROTOCOL_ABORT);
    connection->abort_due_us = g_get_monotonic_time() + ABORT_PATIENCE_US;
}

void connection_watch(const Connection *connection, struct pollfd watches[CHANNEL_WATCHES])
{
    if (!connection->status.has_ended)
        channel_watch(connection->channel, watches);
}

int connection_fd(const Connection *connection)
{
    struct pollfd watches[CHANNEL_WATCHES] = {{.fd = -1}};
    if (connection)
        connection_watch(connection, watches);
    return watches[0].fd;
}

static void ping(Connection *connection, gint64 now_us)
{
    const gint64 interval_us = (gint64)(connection->system->patience_s * G_USEC_PER_SEC) / PINGS_IN_PATIENCE;
    if (now_us - connection->spoke_us < interval_us)
        return;
    connection->spoke_us = now_us;
    if (!connection->silent_us)
        connection->silent_us = now_us;
    if (!channel_is_sending(connection->channel)) /* a runner that is taking a file speaks unasked */
        channel_write(connection->channel, PROTOCOL_PING);
}

static void check_silence(Connection *connection, gint64 now_us)
{
    const double patience_s =
        connection->system->patience_s * (connection->phase == PHASE_INSTALLATION ? INSTALLING_PATIENCES
                                          : connection->phase == PHASE_GREETING   ? OPENING_PATIENCES
                                                                                  : 1);
    if (connection->silent_us && (double)(now_us - connection->silent_us) > patience_s * G_USEC_PER_SEC) {
        g_autofree char *cause = g_strdup_printf(_("the link is frozen: nothing has come through it for %s"),
                                                 units_format(patience_s, UNIT_SECONDS).text);
        fail(connection, cause, false);
    } else if (connection->abort_due_us && now_us > connection->abort_due_us) {
        fail(connection, _("the runner does not answer"), false);
    }
}

void connection_tick(Connection *connection)
{
    if (connection->phase == PHASE_END) {
        await_end(connection);
        return;
    }
    const gint64 now_us = g_get_monotonic_time();
    g_free(channel_complaints(connection->channel));
    if (connection->phase != PHASE_QUEUE) {
        if (connection->phase >= PHASE_MACHINE && connection->transport->is_far)
            ping(connection, now_us);
        check_silence(connection, now_us);
    } else if (connection->look_due_us && now_us >= connection->look_due_us) {
        handshake_look_at_queue(connection);
    }
}

/* Until the runner has answered all that it was asked. */
static bool await_answers(Connection *connection, LaunchResult **result, GError **error)
{
    while (connection->phase < PHASE_LAUNCHES || (connection->phase == PHASE_LAUNCHES && connection->busy)) {
        channel_wait(connection->channel);
        LaunchResult *taken = connection_pump(connection);
        if (taken)
            *result = taken;
        else
            connection_tick(connection);
    }
    return *result || connection->phase == PHASE_LAUNCHES ||
           error_set(error, ERROR_FAILED, "%s", connection->status.fault);
}

Connection *connection_open_command(const char *const *argv, GError **error)
{
    static const SystemSpec here = {.patience_s = 60};
    g_autoptr(Connection) connection = connection_new(&here, NULL);
    connection->channel = channel_open(argv, error);
    LaunchResult *none = NULL;
    return connection->channel && await_answers(connection, &none, error) ? g_steal_pointer(&connection)
                                                                          : NULL;
}

Connection *connection_open_here(GError **error)
{
    g_autofree char *runner = paths_helper("varscope-runner");
    return connection_open_command((const char *[]){runner, NULL}, error);
}

bool connection_set_counters(Connection *connection, const char *const *names, GError **error)
{
    LaunchResult *none = NULL;
    return handshake_ask_counters(connection, names, error) && await_answers(connection, &none, error);
}

LaunchResult *connection_wait(Connection *connection, GError **error)
{
    LaunchResult *result = NULL;
    await_answers(connection, &result, error);
    return result;
}

LaunchResult *connection_run(Connection *connection, const Launch *launch, GError **error)
{
    connection_launch(connection, launch);
    return connection_wait(connection, error);
}
