#include "remote/handshake.h"

#include "base/error.h"
#include "base/text.h"
#include "runner/protocol.h"
#include "spec/events.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <sys/stat.h>

enum {
    WORD_COLUMNS = 120,
    BANNER_LINES = 1000, /* that may come before a runner's greeting */
};

/* Slurm's controller is asked about a queued job less and less often. */
#define FIRST_QUEUE_LOOK_US (200 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_QUEUE_LOOK_US (20 * G_TIME_SPAN_SECOND)

#define TURN_LOOK_US (200 * G_TIME_SPAN_MILLISECOND)

/* Those in PHASE_QUEUE. One look at a cluster's queue serves all of its jobs. */
static GList *queued;

void handshake_enter(Connection *connection, Phase phase)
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

/* Replaces `*text` with what a far machine said, or with NULL if that is nothing. */
static void keep_words(char **text, const char *said)
{
    g_free(*text);
    *text = said && *said ? text_shorten(said, WORD_COLUMNS) : NULL;
}

bool handshake_ask_counters(Connection *connection, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) events = events_expand(names, connection->cpu, error);
    if (!events)
        return false;
    handshake_enter(connection, PHASE_COUNTERS);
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
               handshake_ask_counters(connection, (const char *const *)connection->setup->spec->counters,
                                      error);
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
    handshake_enter(connection, PHASE_TURN);
    connection_want_turn(connection, connection->wants_turn);
    return true;
}

/* The runner makes its folder, and sends the files that describe its machine. */
static bool ask_machine(Connection *connection, GError **error)
{
    handshake_enter(connection, PHASE_MACHINE);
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
    handshake_enter(connection, PHASE_LAUNCHES);
    return true;
}

static bool install_runner(Connection *connection, GError **error)
{
    g_autofree char *path = transport_helper(connection->kind, "varscope-runner");
    struct stat status;
    const int fd = stat(path, &status) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return error_set(error, ERROR_INPUT, _("cannot read %s, to copy it: %s"), path, g_strerror(errno));
    g_autofree char *size = g_strdup_printf("%zu\n", (size_t)status.st_size);
    channel_write(connection->channel, size);
    channel_write_file(connection->channel, fd, (size_t)status.st_size);
    handshake_enter(connection, PHASE_INSTALLATION);
    return true;
}

static gint64 next_look_us(const Connection *connection)
{
    const gint64 now_us = g_get_monotonic_time();
    return now_us + CLAMP((now_us - connection->opened_us) / 2, FIRST_QUEUE_LOOK_US, LONGEST_QUEUE_LOOK_US);
}

void handshake_look_at_queue(Connection *connection)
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
        handshake_enter(connection, PHASE_QUEUE);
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
    handshake_enter(connection, PHASE_GREETING);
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
    if (g_str_equal(verb, TRANSPORT_KIND) && !connection->kind) {
        connection->kind = g_strdup(line ? line : "");
    } else if (may_queue && g_str_equal(verb, TRANSPORT_QUEUED)) {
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
    connection->upload = upload_new(connection->setup->manifest, folder, connection->kind);
    return know_machine(connection, machine);
}

bool handshake_continue_upload(Connection *connection, GError **error)
{
    const bool done = !connection->upload || upload_is_done(connection->upload);
    handshake_enter(connection, done ? PHASE_LAUNCHES : PHASE_UPLOAD);
    return done || upload_send(connection->upload, connection->channel, error);
}

bool handshake_take_line(Connection *connection, char *line, GError **error)
{
    if (connection->phase < PHASE_MACHINE)
        return take_early_line(connection, line, error);
    if (connection->asked_turn)
        return g_str_equal(protocol_verb(&line), "turn") && take_turn(connection, line, error);
    switch (connection->phase) {
    case PHASE_MACHINE:
        return g_str_equal(protocol_verb(&line), "enter") && take_machine(connection, line, error);
    case PHASE_COUNTERS:
        return g_str_equal(protocol_verb(&line), "events") && reply_read_events(line, connection->counters) &&
               handshake_continue_upload(connection, error);
    case PHASE_UPLOAD: /* no honest answer comes before the file has gone */
        return !channel_is_sending(connection->channel) &&
               upload_take_answer(connection->upload, line, error) &&
               handshake_continue_upload(connection, error);
    default:
        return false;
    }
}
