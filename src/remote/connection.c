#include "remote/connection.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "remote/reply.h"
#include "runner/protocol.h"
#include "spec/events.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

enum {
    PINGS_IN_PATIENCE = 4,
    OPENING_PATIENCES = 3,     /* a login, through jump hosts, takes longer than a ping */
    INSTALLING_PATIENCES = 30, /* ssh takes in megabytes at once, and says nothing as they trickle through */
    WORD_COLUMNS = 120,
    BANNER_LINES = 1000, /* that may come before a runner's greeting */
};

/* Longer than a runner tries to kill a command. */
#define ABORT_PATIENCE_US (10 * G_TIME_SPAN_SECOND)

/* Slurm's controller is asked about a queued job less and less often. */
#define FIRST_QUEUE_LOOK_US (200 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_QUEUE_LOOK_US (20 * G_TIME_SPAN_SECOND)

#define TURN_LOOK_US (200 * G_TIME_SPAN_MILLISECOND)

/* What it waits for. */
typedef enum {
    PHASE_GREETING,
    PHASE_QUEUE,
    PHASE_INSTALLATION,
    PHASE_MACHINE,
    PHASE_TURN, /* the first; copying files would disturb whoever has it */
    PHASE_COUNTERS,
    PHASE_UPLOAD,
    PHASE_LAUNCHES,
    PHASE_END,
} Phase;

struct Connection {
    const SystemSpec *system;
    const Transport *transport;
    char *tag;                    /* its job's name */
    const ConnectionSetup *setup; /* NULL for one that belongs to no campaign */
    Channel *channel;             /* NULL if the command did not start */
    char *cpu;                    /* the runner's, as events_expand takes it */
    Allowance allowance;
    bool wants_turn, asked_turn; /* and the answer is still to come */
    bool is_in_line;
    gint64 turn_due_us; /* when to ask again */
    Counters *counters;
    LaunchNames names; /* of the last launch */
    bool busy;         /* its result is still to come */
    bool in_lockstep;
    WholeOutput printed;      /* by the launch in progress */
    LaunchResult *first_side; /* of that, until the second has come */
    Upload *upload;
    Phase phase;
    ConnectionStatus status;
    size_t early_lines;
    char *early_words;     /* the last of them, unless it was empty */
    char *old_complaints;  /* what was on stderr by the greeting, such as a banner; NULL before it */
    bool cause_is_unknown; /* but for what the command says as it ends */
    gint64 opened_us, spoke_us;
    gint64 launched_us; /* since 1970 */
    /* 0 for none: since when it owes a sign of life; when an abort is overdue; when to look at the queue. */
    gint64 silent_us, abort_due_us, look_due_us;
};

/* Those in PHASE_QUEUE. One look at a cluster's queue serves all of its jobs. */
static GList *queued;

static void enter(Connection *connection, Phase phase)
{
    static const NodeState states[] = {[PHASE_GREETING] = NODE_CONNECTING,
                                       [PHASE_QUEUE] = NODE_QUEUED,
                                       [PHASE_INSTALLATION] = NODE_COPYING,
                                       [PHASE_MACHINE] = NODE_CONNECTING,
                                       [PHASE_TURN] = NODE_CONNECTING,
                                       [PHASE_COUNTERS] = NODE_CONNECTING,
                                       [PHASE_UPLOAD] = NODE_COPYING,
                                       [PHASE_LAUNCHES] = NODE_RUNNING,
                                       [PHASE_END] = NODE_ENDED};
    if (connection->phase == PHASE_QUEUE)
        queued = g_list_remove(queued, connection);
    if (phase == PHASE_QUEUE)
        queued = g_list_prepend(queued, connection);
    connection->phase = phase;
    connection->status.state = states[phase];
    if (phase != PHASE_QUEUE)
        g_clear_pointer(&connection->status.reason, g_free);
}

void connection_close(Connection *connection)
{
    if (connection->phase == PHASE_END)
        return;
    /* A queued job's script must hear the end of its input, and cancel; so must a runner, to leave in order.
     */
    const bool listens = connection->phase > PHASE_GREETING || !connection->system->ssh;
    enter(connection, PHASE_END);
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
    enter(connection, PHASE_GREETING);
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

/* Replaces `*text` with what a far machine said, or with NULL if that is nothing. */
static void keep_words(char **text, const char *said)
{
    g_free(*text);
    *text = said && *said ? text_shorten(said, WORD_COLUMNS) : NULL;
}

static bool ask_counters(Connection *connection, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) events = events_expand(names, connection->cpu, error);
    if (!events)
        return false;
    enter(connection, PHASE_COUNTERS);
    counters_free(connection->counters);
    connection->counters = counters_new(events->len);
    Message message;
    FILE *stream = message_begin(&message, "events");
    for (size_t i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        connection->counters->items[i].name = g_strdup(event->name);
        connection->counters->items[i].state = event->code ? COUNTER_UNKNOWN : COUNTER_OTHER_CPU;
        protocol_put_text(stream, "code", event->code ? event->code : "");
    }
    return message_send(&message, connection->channel, error);
}

/* The label is the user's name and the campaign's. */
static void ask_turn(Connection *connection)
{
    const ConnectionSetup *setup = connection->setup;
    const char *queue = g_getenv("VARSCOPE_TURNS");
    g_autofree char *label = g_strconcat(g_get_user_name(), " ", setup->name, NULL);
    Message message;
    FILE *stream = message_begin(&message, "turn");
    protocol_put_number(stream, "queue", queue && *queue ? g_str_hash(queue) : 0);
    protocol_put_number(stream, "campaign", g_str_hash(setup->scratch));
    protocol_put_text(stream, "label", label);
    protocol_put_number(stream, "wait", !setup->spec->no_wait);
    for (size_t i = 0; setup->spec->cpus && i < setup->spec->cpus->len; i++)
        protocol_put_number(stream, "cpu", g_array_index(setup->spec->cpus, unsigned, i));
    connection->asked_turn = connection->is_in_line = message_send(&message, connection->channel, NULL);
}

void connection_want_turn(Connection *connection, bool wanted)
{
    connection->wants_turn = wanted;
    if ((connection->phase != PHASE_TURN && connection->phase != PHASE_LAUNCHES) || connection->busy ||
        connection->asked_turn)
        return;
    if (wanted && !connection->status.has_turn && g_get_monotonic_time() >= connection->turn_due_us) {
        ask_turn(connection);
    } else if (!wanted && connection->is_in_line) {
        channel_write(connection->channel, "leave\n");
        connection->is_in_line = connection->status.has_turn = false;
        g_clear_pointer(&connection->status.reason, g_free);
    }
}

static bool take_turn(Connection *connection, char *fields, GError **error)
{
    ConnectionStatus *status = &connection->status;
    TurnReply turn;
    if (!reply_read_turn(fields, &turn))
        return false;
    connection->asked_turn = false;
    status->has_turn = turn.held;
    status->shares_turn = turn.shared;
    g_clear_pointer(&status->reason, g_free);
    if (turn.held)
        return connection->phase != PHASE_TURN ||
               ask_counters(connection, (const char *const *)connection->setup->spec->counters, error);
    g_autofree char *user = text_shorten(turn.label, WORD_COLUMNS);
    char *name = user + strcspn(user, " ");
    if (*name)
        *name++ = '\0';
    status->reason = g_strdup_printf(_("the campaign \"%s\" of %s"), name, user);
    connection->turn_due_us = g_get_monotonic_time() + TURN_LOOK_US;
    return true;
}

static bool know_machine(Connection *connection, MachineRecord *machine)
{
    machine_record_limit(machine, connection->allowance);
    connection->status.machine = machine;
    if (!connection->status.node)
        keep_words(&connection->status.node, machine->host);
    enter(connection, PHASE_TURN);
    connection_want_turn(connection, connection->wants_turn);
    return true;
}

/* The runner makes its folder, and sends the files that describe its machine. */
static bool ask_machine(Connection *connection, GError **error)
{
    enter(connection, PHASE_MACHINE);
    connection->old_complaints = channel_complaints(connection->channel);
    const double patience_s = connection->system->patience_s;
    Message message;
    FILE *stream = message_begin(&message, "enter");
    protocol_put_number(stream, "patience_s", (int64_t)ceil(patience_s + patience_s / PINGS_IN_PATIENCE));
    for (const char *const *file = machine_record_files; *file; file++) {
        protocol_put_text(stream, "fact", "/");
        protocol_append(stream, *file, strlen(*file));
    }
    return message_send(&message, connection->channel, error);
}

static bool take_greeting(Connection *connection, char *fields, GError **error)
{
    connection->cpu = reply_read_greeting(fields, &connection->allowance, error);
    if (!connection->cpu) {
        if (*error)
            (*error)->code = ERROR_INPUT; /* it would say the same again */
        return false;
    }
    if (connection->transport->is_far)
        return ask_machine(connection, error);
    if (connection->setup)
        return know_machine(connection, machine_record_read(MACHINE_ROOT));
    enter(connection, PHASE_LAUNCHES);
    return true;
}

static bool install_runner(Connection *connection, GError **error)
{
    g_autofree char *path = paths_helper("varscope-runner");
    struct stat status;
    const int fd = stat(path, &status) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return error_set(error, ERROR_INPUT, _("cannot read %s, to copy it: %s"), path, g_strerror(errno));
    g_autofree char *size = g_strdup_printf("%zu\n", (size_t)status.st_size);
    channel_write(connection->channel, size);
    channel_write_file(connection->channel, fd, (size_t)status.st_size);
    enter(connection, PHASE_INSTALLATION);
    return true;
}

static gint64 next_look_us(const Connection *connection)
{
    const gint64 now_us = g_get_monotonic_time();
    return now_us + CLAMP((now_us - connection->opened_us) / 2, FIRST_QUEUE_LOOK_US, LONGEST_QUEUE_LOOK_US);
}

static void look_at_queue(Connection *connection)
{
    g_autoptr(GString) ping = g_string_new("? ");
    const gint64 due_us = next_look_us(connection);
    for (const GList *each = queued; each; each = each->next) {
        Connection *other = each->data;
        if (g_strcmp0(other->system->ssh, connection->system->ssh) != 0)
            continue;
        g_string_append_printf(ping, "%s,", other->tag);
        if (other->look_due_us)
            other->look_due_us = due_us;
    }
    connection->look_due_us = 0; /* until it has answered */
    ping->str[ping->len - 1] = '\n';
    channel_write(connection->channel, ping->str);
}

static void take_queue_news(Connection *connection, char *words)
{
    const char *tag = protocol_verb(&words);
    if (!tag) {
        enter(connection, PHASE_QUEUE);
        connection->look_due_us = next_look_us(connection);
        return;
    }
    for (const GList *each = queued; each; each = each->next) {
        Connection *other = each->data;
        if (!g_str_equal(other->tag, tag))
            continue;
        keep_words(&other->status.job, protocol_verb(&words));
        keep_words(&other->status.reason, g_strcmp0(words, "None") == 0 ? NULL : words);
    }
}

static void take_start(Connection *connection, char *words)
{
    enter(connection, PHASE_GREETING);
    keep_words(&connection->status.job, protocol_verb(&words));
    keep_words(&connection->status.node, words);
    channel_write(connection->channel, TRANSPORT_GO "\n");
}

/* Whatever leads to the runner, such as a login shell, may print lines of its own among the scripts'. */
static bool take_early_line(Connection *connection, char *line, GError **error)
{
    g_autofree char *whole = g_strstrip(g_strdup(line));
    const char *verb = protocol_verb(&line);
    const bool may_queue = connection->system->slurm && !connection->status.node;
    if (g_str_equal(verb, PROTOCOL_GREETING))
        return take_greeting(connection, line, error);
    if (g_str_equal(verb, TRANSPORT_ABSENT) && connection->phase == PHASE_GREETING)
        return install_runner(connection, error);
    if (g_str_equal(verb, TRANSPORT_FOREIGN)) {
        g_autofree char *kind = text_shorten(line ? line : "", WORD_COLUMNS);
        return error_set(error, ERROR_INPUT,
                         _("this machine's runner cannot run on %s; install varscope %s"
                           " there, or build its varscope-runner there and set \"runner\" to its path"),
                         kind, PACKAGE_VERSION);
    }
    if (may_queue && g_str_equal(verb, TRANSPORT_QUEUED)) {
        take_queue_news(connection, line);
    } else if (may_queue && g_str_equal(verb, TRANSPORT_STARTED)) {
        take_start(connection, line);
    } else {
        /* The scripts start with an empty line, so whatever came before one did not keep them from running.
         */
        keep_words(&connection->early_words, whole);
        return ++connection->early_lines < BANNER_LINES;
    }
    return true;
}

static bool take_machine(Connection *connection, char *fields, GError **error)
{
    g_autofree char *folder = NULL;
    MachineRecord *machine = reply_read_machine(fields, connection->setup->scratch, &folder, error);
    if (!machine)
        return false;
    connection->upload = upload_new(connection->setup->manifest, folder);
    return know_machine(connection, machine);
}

static bool continue_upload(Connection *connection, GError **error)
{
    const bool done = !connection->upload || upload_is_done(connection->upload);
    enter(connection, done ? PHASE_LAUNCHES : PHASE_UPLOAD);
    return done || upload_send(connection->upload, connection->channel, error);
}

const char *connection_bring(Connection *connection, const char *program)
{
    if (!connection->upload)
        return program;
    const char *far_path = upload_add_helper(connection->upload, program);
    g_autoptr(GError) error = NULL;
    if (!continue_upload(connection, &error))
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
    if (connection->phase < PHASE_MACHINE)
        return take_early_line(connection, line, error);
    if (g_str_equal(line, PROTOCOL_ALIVE))
        return true;
    if (connection->asked_turn)
        return g_str_equal(protocol_verb(&line), "turn") && take_turn(connection, line, error);
    switch (connection->phase) {
    case PHASE_MACHINE:
        return g_str_equal(protocol_verb(&line), "enter") && take_machine(connection, line, error);
    case PHASE_COUNTERS:
        return g_str_equal(protocol_verb(&line), "events") && reply_read_events(line, connection->counters) &&
               continue_upload(connection, error);
    case PHASE_UPLOAD: /* no honest answer comes before the file has gone */
        return !channel_is_sending(connection->channel) &&
               upload_take_answer(connection->upload, line, error) && continue_upload(connection, error);
    default:
        if (connection->busy && g_str_has_prefix(line, "printed "))
            return reply_read_printed(line, &connection->printed);
        return connection->busy && g_str_equal(protocol_verb(&line), "done") &&
               take_result(connection, line, result);
    }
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
        look_at_queue(connection);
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
    return ask_counters(connection, names, error) && await_answers(connection, &none, error);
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
