#include "remote/reply.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/units.h"
#include "runner/protocol.h"

#include <errno.h>
#include <limits.h>
#include <math.h>

enum { MAX_STATUS = 255, MAX_ERRNO = 4095 };

static bool in_range(int64_t number, int64_t highest)
{
    return number >= 0 && number <= highest;
}

static bool read_natural(const Field *field, int64_t highest, int64_t *number)
{
    return field_numbers(field, number, 1) && in_range(*number, highest);
}

static bool read_naturals(const Field *field, int64_t *numbers, size_t count)
{
    bool valid = field_numbers(field, numbers, count);
    for (size_t i = 0; valid && i < count; i++)
        valid = numbers[i] >= 0;
    return valid;
}

char *reply_read_greeting(char *fields, Allowance *allowance, GError **error)
{
    int64_t version = 0, number;
    const char *cpu = NULL;
    for (Field field; protocol_next(&fields, &field);) {
        if (field_is(&field, "protocol") && !field_numbers(&field, &version, 1))
            return NULL;
        if (field_is(&field, "cpu"))
            cpu = field.value;
        if (field_is(&field, "cpus") && read_natural(&field, INT_MAX, &number))
            allowance->cpus = (int)number;
        if (field_is(&field, "quota_millis") && read_natural(&field, INT_MAX, &number))
            allowance->quota_millis = number;
    }
    if (version == PROTOCOL_VERSION)
        return cpu ? g_utf8_make_valid(cpu, -1) : NULL;
    error_set(error, ERROR_FAILED,
              _("the runner speaks protocol %lld, and this varscope speaks %d; install the same "
                "version of both"),
              (long long)version, PROTOCOL_VERSION);
    return NULL;
}

bool reply_read_turn(char *fields, TurnReply *turn)
{
    int64_t held = -1, shared = 0;
    *turn = (TurnReply){0};
    bool valid = true;
    for (Field field; valid && protocol_next(&fields, &field);) {
        if (field_is(&field, "held"))
            valid = read_natural(&field, 1, &held);
        else if (field_is(&field, "shared"))
            valid = read_natural(&field, 1, &shared);
        else if (field_is(&field, "label"))
            turn->label = field.value;
    }
    turn->held = held > 0;
    turn->shared = shared > 0;
    return valid && held >= 0 && (turn->held || turn->label);
}

static bool read_event(const Field *field, Counter *counter)
{
    enum { STATE, SCOPE, IS_CLOCK, NUMBERS };
    int64_t numbers[NUMBERS];
    if (!field_numbers(field, numbers, NUMBERS) || !in_range(numbers[STATE], COUNTER_UNKNOWN) ||
        !in_range(numbers[SCOPE], SCOPE_FROM_USAGE))
        return false;
    if (counter->state != COUNTER_OTHER_CPU)
        counter->state = (CounterState)numbers[STATE];
    counter->scope = (CounterScope)numbers[SCOPE];
    counter->unit = numbers[IS_CLOCK] ? UNIT_SECONDS : "";
    return true;
}

bool reply_read_events(char *fields, Counters *counters)
{
    size_t answered = 0;
    int64_t turns = 0, paranoid = 0, permit = PERMIT_NOTHING;
    bool valid = true;
    for (Field field; valid && protocol_next(&fields, &field);) {
        if (field_is(&field, "event"))
            valid = answered < counters->count && read_event(&field, &counters->items[answered++]);
        else if (field_is(&field, "turns"))
            valid = read_natural(&field, EVENTS_MAX, &turns);
        else if (field_is(&field, "permit"))
            valid = read_natural(&field, PERMIT_EVERYTHING, &permit);
        else if (field_is(&field, "paranoid"))
            valid = field_numbers(&field, &paranoid, 1);
    }
    counters->turns = (size_t)turns;
    counters->permit = (CounterPermit)permit;
    counters->paranoid = (int)CLAMP(paranoid, G_MININT, G_MAXINT);
    return valid && turns > 0 && answered == counters->count;
}

static char *explain_lookup(const char *program, int error_number)
{
    if (error_number == ENOENT && !strchr(program, '/'))
        return g_strdup_printf(_("%s: command not found; check its spelling and PATH, or use \"shell\" for a "
                                 "shell's own commands"),
                               program);
    if (error_number == ENOENT)
        return g_strdup_printf(_("%s: command not found; check the path, which starts at \"cwd\""), program);
    if (error_number == EACCES)
        return g_strdup_printf(_("%s: permission denied; make it executable with chmod +x"), program);
    return g_strdup_printf(_("cannot run %s: %s"), program, g_strerror(error_number));
}

static char *explain_exec(const char *program, int error_number)
{
    if (error_number == ENOENT) /* the file itself was just seen */
        return g_strdup_printf(
            _("%s: its interpreter was not found; check its #! line, and that the file has "
              "Unix line ends"),
            program);
    if (error_number == ENOEXEC)
        return g_strdup_printf(_("%s is not a program for this machine; a script needs a #! line"), program);
    return g_strdup_printf(_("cannot run %s: %s"), program, g_strerror(error_number));
}

static char *explain_failure(LaunchStep step, int error_number, const LaunchNames *names)
{
    const char *reason = g_strerror(error_number);
    switch (step) {
    case STEP_CWD:
        return g_strdup_printf(_("cannot enter the folder %s: %s; check \"cwd\""), names->cwd, reason);
    case STEP_STDIN:
        return g_strdup_printf(_("cannot read %s: %s; check \"stdin\""), names->stdin_path, reason);
    case STEP_OUTPUT:
        return g_strdup_printf(_("cannot write %s: %s; check \"output\""), names->output_path, reason);
    case STEP_CPUS:
        return g_strdup(_("a CPU in \"cpus\" is not on this machine, or may not be used; they count from 0"));
    case STEP_LOOKUP:
        return explain_lookup(names->program, error_number);
    case STEP_EXEC:
        return explain_exec(names->program, error_number);
    case STEP_NOEXEC:
        return g_strdup_printf(
            _("%s lies on a file system that forbids programs (noexec); move it, or set TMPDIR"),
            names->program);
    case STEP_RESOURCES:
        break;
    }
    return g_strdup_printf(_("cannot start a process for %s: %s"), names->program, reason);
}

static bool read_usage(const Field *field, LaunchUsage *usage)
{
    enum { USER_US, SYSTEM_US, MAX_RSS_KIB, MINOR, MAJOR, VOLUNTARY, INVOLUNTARY, NUMBERS };
    int64_t numbers[NUMBERS];
    if (!read_naturals(field, numbers, NUMBERS))
        return false;
    *usage = (LaunchUsage){.user_s = (double)numbers[USER_US] / 1e6,
                           .system_s = (double)numbers[SYSTEM_US] / 1e6,
                           .max_rss_bytes = (double)numbers[MAX_RSS_KIB] * 1024,
                           .minor_faults = (double)numbers[MINOR],
                           .major_faults = (double)numbers[MAJOR],
                           .voluntary_switches = (double)numbers[VOLUNTARY],
                           .involuntary_switches = (double)numbers[INVOLUNTARY]};
    return true;
}

/* Readings come in the counters' order, so there are never more of them than counters. */
static bool read_reading(const Field *field, const Counters *counters, LaunchResult *result)
{
    enum { INDEX, COUNT, ENABLED_NS, RUNNING_NS, NUMBERS };
    int64_t numbers[NUMBERS];
    if (!read_naturals(field, numbers, NUMBERS) || numbers[INDEX] >= (int64_t)counters->count)
        return false;
    const size_t index = (size_t)numbers[INDEX];
    if (counters->items[index].state != COUNTER_AVAILABLE ||
        (result->reading_count > 0 && index <= result->readings[result->reading_count - 1].counter))
        return false;
    if (numbers[RUNNING_NS] == 0) /* it never had a counter: missing, not 0 */
        return true;

    const double coverage =
        (double)numbers[RUNNING_NS] / (double)MAX(numbers[ENABLED_NS], numbers[RUNNING_NS]);
    const double per_unit = g_str_equal(counters->items[index].unit, UNIT_SECONDS) ? 1e9 : 1;
    result->readings[result->reading_count++] = (CounterReading){
        .counter = index, .value = (double)numbers[COUNT] / coverage / per_unit, .coverage = coverage};
    return true;
}

static bool read_changed(const Field *field, LaunchResult *result)
{
    int64_t number;
    if (!read_natural(field, G_MAXINT, &number))
        return false;
    if (!result->changed)
        result->changed = g_array_new(FALSE, FALSE, sizeof(guint));
    const guint index = (guint)number;
    g_array_append_val(result->changed, index);
    return true;
}

static bool read_program(const Field *field, LaunchResult *result)
{
    int64_t digests[2];
    if (result->program_count == PROGRAMS_MAX || !read_naturals(field, digests, G_N_ELEMENTS(digests)))
        return false;
    result->programs[result->program_count++] = (ProgramDigests){digests[0], digests[1]};
    return true;
}

static bool read_probe(const Field *field, ProbeField work, Probes *probes)
{
    int64_t numbers[PROBE_KINDS];
    if (!read_naturals(field, numbers, G_N_ELEMENTS(numbers)))
        return false;
    for (size_t kind = 0; kind < PROBE_KINDS; kind++)
        probes->values[work + kind] = numbers[kind] > 0 ? (float)((double)numbers[kind] / 1e9) : NAN;
    return true;
}

static bool read_load(const Field *field, Probes *probes)
{
    int64_t ppm[2];
    if (!read_naturals(field, ppm, G_N_ELEMENTS(ppm)))
        return false;
    probes->values[PROBE_STOLEN] = (float)ppm[0] / 1e6F;
    probes->values[PROBE_IDLE] = (float)ppm[1] / 1e6F;
    return true;
}

static bool read_thread(const Field *field, LaunchResult *result)
{
    int64_t times_ns[2];
    if (!read_naturals(field, times_ns, G_N_ELEMENTS(times_ns)))
        return false;
    result->thread_running_s = (double)times_ns[0] / 1e9;
    result->thread_queued_s = (double)times_ns[1] / 1e9;
    return true;
}

/* Zero bytes and broken characters become U+FFFD. */
static bool read_output(const Field *field, size_t limit_bytes, char **text)
{
    if (*text || field->length > limit_bytes)
        return false;
    *text = g_utf8_make_valid(field->value, (gssize)field->length);
    return true;
}

bool reply_read_printed(char *fields, WholeOutput *whole)
{
    for (Field field; protocol_next(&fields, &field);) {
        whole->overflowed |= field_is(&field, "overflow");
        if (!field_is(&field, "stdout") && !field_is(&field, "stderr"))
            continue;
        GString **text = field_is(&field, "stdout") ? &whole->out : &whole->err;
        if (!*text)
            *text = g_string_new(NULL);
        if (g_string_append_len(*text, field.value, (gssize)field.length)->len > LINK_WHOLE_BYTES)
            return false;
    }
    return true;
}

/* In place, as the text may be huge. */
static void replace_broken_bytes(GString *text)
{
    const char *at = text->str;
    while (!g_utf8_validate(at, text->str + text->len - at, &at))
        text->str[at - text->str] = '?';
}

void reply_take_printed(WholeOutput *whole, LaunchResult *result)
{
    if (whole->out)
        replace_broken_bytes(whole->out);
    if (whole->err)
        replace_broken_bytes(whole->err);
    result->whole = *whole;
    *whole = (WholeOutput){0};
}

typedef enum {
    DONE_OUTCOME,
    DONE_STATUS,
    DONE_STEP,
    DONE_ERRNO,
    DONE_STARTED_US,
    DONE_TIME_NS,
    DONE_LEFTOVERS,
    DONE_STDOUT_BYTES,
    DONE_ASLEEP_NS,
    DONE_IN_IO_NS,
    DONE_PARALLEL_NS,
    DONE_COUNT_COST_NS,
    DONE_OTHERS,
    DONE_NUMBERS
} DoneNumber;

static bool read_done_number(const Field *field, int64_t numbers[DONE_NUMBERS])
{
    static const struct {
        const char *key;
        int64_t highest;
    } known[DONE_NUMBERS] = {
        [DONE_OUTCOME] = {"outcome", LAUNCH_NOT_STARTED},
        [DONE_STATUS] = {"status", MAX_STATUS},
        [DONE_STEP] = {"step", STEP_NOEXEC},
        [DONE_ERRNO] = {"errno", MAX_ERRNO},
        [DONE_STARTED_US] = {"started_us", INT64_MAX},
        [DONE_TIME_NS] = {"time_ns", INT64_MAX},
        [DONE_LEFTOVERS] = {"leftovers", INT32_MAX},
        [DONE_COUNT_COST_NS] = {"count_cost_ns", INT64_MAX},
        [DONE_OTHERS] = {"others", INT32_MAX},
        [DONE_STDOUT_BYTES] = {"stdout_bytes", INT64_MAX},
        [DONE_ASLEEP_NS] = {"asleep_ns", INT64_MAX},
        [DONE_IN_IO_NS] = {"in_io_ns", INT64_MAX},
        [DONE_PARALLEL_NS] = {"parallel_ns", INT64_MAX},
    };
    for (size_t i = 0; i < DONE_NUMBERS; i++)
        if (field_is(field, known[i].key))
            return read_natural(field, known[i].highest, &numbers[i]);
    return true;
}

static bool read_done_fields(char *fields, const Counters *counters, LaunchResult *result, int64_t *numbers)
{
    bool valid = true;
    for (Field field; valid && protocol_next(&fields, &field);) {
        if (field_is(&field, "usage"))
            valid = read_usage(&field, &result->usage);
        else if (field_is(&field, "reading"))
            valid = read_reading(&field, counters, result);
        else if (field_is(&field, "program"))
            valid = read_program(&field, result);
        else if (field_is(&field, "probe"))
            valid = read_probe(&field, PROBE_AFTER, &result->probes);
        else if (field_is(&field, "probe_before"))
            valid = read_probe(&field, PROBE_BEFORE, &result->probes);
        else if (field_is(&field, "load_ppm"))
            valid = read_load(&field, &result->probes);
        else if (field_is(&field, "thread_ns"))
            valid = read_thread(&field, result);
        else if (field_is(&field, "busy"))
            valid = read_output(&field, PROCESS_NAME_BYTES, &result->busy);
        else if (field_is(&field, "changed"))
            valid = read_changed(&field, result);
        else if (field_is(&field, "stdout"))
            valid = read_output(&field, LINK_STDOUT_BYTES, &result->stdout_text);
        else if (field_is(&field, "stderr"))
            valid = read_output(&field, LINK_STDERR_BYTES, &result->stderr_text);
        else
            valid = read_done_number(&field, numbers);
    }
    return valid;
}

LaunchResult *reply_read_done(char *fields, const Counters *counters, const LaunchNames *names)
{
    g_autoptr(LaunchResult) result = g_new0(LaunchResult, 1);
    result->usage = (LaunchUsage){NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    result->readings = g_new(CounterReading, counters->count);
    result->probes = probes_unknown();
    result->thread_running_s = result->thread_queued_s = NAN;
    int64_t numbers[DONE_NUMBERS] = {[DONE_OUTCOME] = -1, [DONE_OTHERS] = -1};
    if (!read_done_fields(fields, counters, result, numbers) || numbers[DONE_OUTCOME] < 0)
        return NULL;

    result->outcome = (LaunchOutcome)numbers[DONE_OUTCOME];
    result->status = (int)numbers[DONE_STATUS];
    result->started_us = numbers[DONE_STARTED_US];
    result->time_s = numbers[DONE_TIME_NS] > 0 ? (double)numbers[DONE_TIME_NS] / 1e9 : NAN;
    result->count_cost_s = (double)numbers[DONE_COUNT_COST_NS] / 1e9;
    result->asleep_s = (double)numbers[DONE_ASLEEP_NS] / 1e9;
    result->in_io_s = (double)numbers[DONE_IN_IO_NS] / 1e9;
    result->parallel_s = (double)numbers[DONE_PARALLEL_NS] / 1e9;
    if (numbers[DONE_OTHERS] >= 0)
        result->probes.values[PROBE_OTHERS] = (float)numbers[DONE_OTHERS];
    result->leftovers = (size_t)numbers[DONE_LEFTOVERS];
    result->stdout_cut = numbers[DONE_STDOUT_BYTES] > LINK_STDOUT_BYTES;
    if (!result->stdout_text)
        result->stdout_text = g_strdup("");
    if (!result->stderr_text)
        result->stderr_text = g_strdup("");
    if (result->outcome == LAUNCH_NOT_STARTED)
        result->cause = explain_failure((LaunchStep)numbers[DONE_STEP], (int)numbers[DONE_ERRNO], names);
    if (result->outcome == LAUNCH_EXITED && (isnan(result->time_s) || isnan(result->usage.user_s)))
        return NULL;
    return g_steal_pointer(&result);
}

/* The file's name is ours; only its bytes are the runner's. */
static bool keep_fact(const char *root, const char *file, const Field *field, GError **error)
{
    g_autofree char *path = g_build_filename(root, file, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return field->length <= WORKSPACE_FACT_BYTES &&
           g_file_set_contents_full(path, field->value, (gssize)field->length, G_FILE_SET_CONTENTS_NONE, 0600,
                                    error);
}

static bool read_facts(char *fields, const char *root, const char **far_folder, GError **error)
{
    const char *const *file = machine_record_files;
    int64_t failure = -1;
    bool valid = true;
    for (Field field; valid && protocol_next(&fields, &field);) {
        if (field_is(&field, "fact"))
            valid = *file && keep_fact(root, *file++, &field, error);
        else if (field_is(&field, "absent"))
            valid = *file++ != NULL;
        else if (field_is(&field, "folder"))
            *far_folder = field.value;
        else if (field_is(&field, "errno"))
            valid = field_numbers(&field, &failure, 1) && failure <= MAX_ERRNO;
    }
    if (valid && failure > 0)
        return error_set(error, ERROR_INPUT,
                         _("cannot create a scratch folder there: %s; set TMPDIR there to a writable folder"),
                         g_strerror((int)failure));
    return valid && failure == 0 && !*file && g_path_is_absolute(*far_folder) &&
           strlen(*far_folder) < PATH_MAX;
}

MachineRecord *reply_read_machine(char *fields, const char *scratch, char **far_folder, GError **error)
{
    g_autofree char *root = g_build_filename(scratch, ".varscope-far-machine", NULL);
    const char *folder = "";
    const bool valid = read_facts(fields, root, &folder, error);
    MachineRecord *record = valid ? machine_record_read(root) : NULL;
    paths_remove_tree(root);
    *far_folder = g_strdup(folder);
    return record;
}
