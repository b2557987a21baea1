#include "remote/launch.h"

#include "runner/protocol.h"

#include <math.h>

/* Some thirty years, which still fit in nanoseconds. */
#define LONGEST_S 1e9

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
    if (launch->whole_output)
        protocol_put_number(stream, "whole", 1);
}

void launch_write(const Launch *launch, const Counters *counters, FILE *stream)
{
    put_each(stream, "arg", launch->argv);
    put_files(stream, launch);
    put_each(stream, "program", launch->programs);
    put_each(stream, "env", launch->env);
    put_duration(stream, "timeout_ns", launch->timeout_s);
    for (size_t i = 0; launch->cpus && i < launch->cpus->len; i++)
        protocol_put_number(stream, "cpu", g_array_index(launch->cpus, unsigned, i));
    if (launch->keep)
        protocol_put_number(stream, "keep", launch->keep);
    put_each(stream, "watch", launch->watched);
    if (launch->probe)
        protocol_put_number(stream, "probe", 1);
    if (launch->count) {
        protocol_put_number(stream, "count", 1);
        protocol_put_number(stream, "rotation", (int64_t)(launch->rotation % counters->turns));
    }
    put_duration(stream, "expected_ns", launch->expected_s);
}

RunOutcome launch_outcome(const LaunchResult *result, const GArray *expected_exits)
{
    switch (result->outcome) {
    case LAUNCH_EXITED:
        for (guint i = 0; expected_exits && i < expected_exits->len; i++)
            if (g_array_index(expected_exits, int, i) == result->status)
                return RUN_GOOD;
        return !expected_exits && result->status == 0 ? RUN_GOOD : RUN_BAD_EXIT;
    case LAUNCH_SIGNALLED:
        return RUN_SIGNALLED;
    case LAUNCH_TIMED_OUT:
        return RUN_TIMED_OUT;
    default:
        return RUN_NOT_STARTED;
    }
}

/* A process that never slept (its exit counts as one switch) was ready to run all along. Otherwise the kernel
 * knows only how long the first thread waited, which is the answer if that did the work. The waits of several
 * threads are left unknown, since they may have waited for one another. */
Probes launch_probes(const LaunchResult *result)
{
    const double cpu_s = result->usage.user_s + result->usage.system_s;
    const double off_cpu_s = fmax(0, result->time_s - cpu_s);
    Probes probes = result->probes;
    probes.values[PROBE_ON_CPU] = (float)(cpu_s / result->time_s);
    probes.values[PROBE_PREEMPTED] = cpu_s > 0 ? (float)(result->usage.involuntary_switches / cpu_s) : NAN;
    if (result->usage.voluntary_switches <= 1)
        probes.values[PROBE_WAITED] = (float)(off_cpu_s / result->time_s);
    else if (result->thread_running_s >= 0.8 * cpu_s)
        probes.values[PROBE_WAITED] = (float)(fmin(result->thread_queued_s, off_cpu_s) / result->time_s);
    return probes;
}

char *launch_output(const LaunchResult *result)
{
    if (result->cause)
        return g_strdup(result->cause);
    const size_t length = strlen(result->stdout_text);
    const char *tail =
        length > LINK_STDERR_BYTES
            ? g_utf8_next_char(g_utf8_prev_char(result->stdout_text + length - LINK_STDERR_BYTES))
            : result->stdout_text;
    return g_strconcat(tail, *tail && !g_str_has_suffix(tail, "\n") ? "\n" : "", result->stderr_text, NULL);
}

void whole_output_clear(WholeOutput *whole)
{
    if (whole->out)
        g_string_free(whole->out, TRUE);
    if (whole->err)
        g_string_free(whole->err, TRUE);
    *whole = (WholeOutput){0};
}

void launch_result_free(LaunchResult *result)
{
    if (!result)
        return;
    launch_result_free(result->partner);
    g_free(result->cause);
    whole_output_clear(&result->whole);
    g_clear_pointer(&result->follow_ups, g_ptr_array_unref);
    g_free(result->busy);
    g_clear_pointer(&result->changed, g_array_unref);
    g_free(result->readings);
    g_free(result->stdout_text);
    g_free(result->stderr_text);
    g_free(result);
}
