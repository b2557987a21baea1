#include "measure/doctor.h"

#include "base/error.h"
#include "base/units.h"
#include "remote/connection.h"
#include "spec/events.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { COST_RUNS = 11, NOISE_RUNS = 40 };

/* Beside the default threshold of 3% for a stable result. */
#define NOTABLE_NOISE_PERCENT 3.0
#define HIGH_NOISE_PERCENT 10.0

/* Some 10 ms of arithmetic that any POSIX shell can do. */
#define FIXED_WORK "i=0; while [ $i -lt 8000 ]; do i=$((i + 1)); done"
#define PROBE_TIMEOUT_S 10

/* Fills in `count` sorted times, after one warm-up. */
static bool time_runs(Connection *runner, const char *const *argv, double *times_s, size_t count)
{
    const Launch launch = {.argv = argv, .timeout_s = PROBE_TIMEOUT_S};
    for (size_t i = 0; i <= count; i++) {
        g_autoptr(LaunchResult) result = connection_run(runner, &launch, NULL);
        if (!result || result->outcome != LAUNCH_EXITED || result->status != 0)
            return false;
        if (i > 0)
            times_s[i - 1] = result->time_s;
    }
    gsl_sort(times_s, 1, count);
    return true;
}

/* The median time of a few runs of `true` over an idle runner, in seconds; NaN if that fails. Some 5 ms. */
static double doctor_launch_cost(Connection *runner)
{
    double times_s[COST_RUNS];
    if (!time_runs(runner, (const char *[]){"true", NULL}, times_s, COST_RUNS))
        return NAN;
    return gsl_stats_median_from_sorted_data(times_s, 1, COST_RUNS);
}

static double measure_noise_percent(Connection *runner)
{
    double times_s[NOISE_RUNS];
    if (!time_runs(runner, (const char *[]){"/bin/sh", "-c", FIXED_WORK, NULL}, times_s, NOISE_RUNS))
        return NAN;
    const double spread_s = gsl_stats_quantile_from_sorted_data(times_s, 1, NOISE_RUNS, 0.75) -
                            gsl_stats_quantile_from_sorted_data(times_s, 1, NOISE_RUNS, 0.25);
    return 100 * spread_s / gsl_stats_median_from_sorted_data(times_s, 1, NOISE_RUNS);
}

static void judge_counters(DoctorReport *report)
{
    const Counters *counters = report->counters;
    size_t available = 0;
    for (size_t i = 0; i < counters->count; i++)
        available += counters->items[i].state == COUNTER_AVAILABLE;
    g_autofree char *seen = g_strdup_printf(
        ngettext("%zu of %zu event can be counted", "%zu of %zu events can be counted", counters->count),
        available, counters->count);
    g_autofree char *trouble = counters_explain(counters);
    findings_add(report->findings, "counters", _("Counters"), trouble ? FINDING_NOTE : FINDING_OK, seen,
                 trouble ? _("Time, CPU time, peak memory, faults and switches are measured in any case.")
                         : NULL,
                 trouble);
    if (counters->turns == 1)
        return;
    g_autofree char *turns = g_strdup_printf(
        ngettext("%zu run covers all events", "%zu runs cover all events", counters->turns), counters->turns);
    findings_add(report->findings, "rotation", _("Rotation"), FINDING_OK, turns,
                 _("The events outnumber the CPU's counters, so short runs count them in turns."), NULL);
}

static void judge_timing(DoctorReport *report)
{
    if (!isnan(report->launch_cost_s))
        findings_add(report->findings, "launch_cost", _("Launch cost"), FINDING_OK,
                     units_format(report->launch_cost_s, UNIT_SECONDS).text,
                     _("Every time includes about this much for starting a program; nothing is subtracted."),
                     NULL);
    const double noise = report->noise_percent;
    if (isnan(noise))
        return;
    g_autofree char *seen =
        g_strdup_printf(_("%s between the quartiles of equal runs"), units_format_percent(noise).text);
    if (noise < NOTABLE_NOISE_PERCENT)
        findings_add(report->findings, "noise", _("Noise"), FINDING_OK, seen, NULL, NULL);
    else
        findings_add(report->findings, "noise", _("Noise"),
                     noise < HIGH_NOISE_PERCENT ? FINDING_NOTE : FINDING_WARNING, seen,
                     _("Stable results take more runs, and small differences stay hidden."),
                     _("Fix the other findings, and pin benchmarks to a CPU with \"cpus\"."));
}

static void examine_runner(DoctorReport *report, DoctorDepth depth, const char *const *counter_names)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Connection) runner = connection_open_here(&error);
    if (!runner || !connection_set_counters(runner, counter_names, &error)) {
        report->counters = counters_new(0);
        findings_add(report->findings, "runner", _("Runner"), FINDING_WARNING, _("does not work"),
                     _("Nothing can be measured without it."), error->message);
        return;
    }
    report->counters = counters_copy(connection_counters(runner));
    judge_counters(report);
    if (depth == DOCTOR_MEASURE) {
        report->launch_cost_s = doctor_launch_cost(runner);
        report->noise_percent = measure_noise_percent(runner);
        judge_timing(report);
    }
}

static void sum_up(DoctorReport *report)
{
    static const char *const summaries[] = {
        [FINDING_OK] = N_("This machine is fit to measure on."),
        [FINDING_NOTE] = N_("This machine is fit to measure on, within the limits noted."),
        [FINDING_WARNING] = N_("Fix the warnings before you trust small differences on this machine."),
    };
    for (size_t i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        report->level = MAX(report->level, finding->level);
    }
    report->summary = _(summaries[report->level]);
}

DoctorReport *doctor_run(DoctorDepth depth, const char *const *counter_names)
{
    static const char *const default_names[] = {EVENTS_DEFAULT, NULL};
    g_autoptr(MachineRecord) record = machine_record_read(MACHINE_ROOT);
    machine_record_limit(record, allowance_read(""));
    DoctorReport *report = g_new(DoctorReport, 1);
    *report = (DoctorReport){
        .findings = doctor_examine(MACHINE_ROOT, record), .launch_cost_s = NAN, .noise_percent = NAN};
    examine_runner(report, depth, counter_names ? counter_names : default_names);
    report->machine_json = machine_record_to_json(record, counters_scope(report->counters));
    sum_up(report);
    return report;
}

void doctor_free(DoctorReport *report)
{
    if (!report)
        return;
    g_free(report->machine_json);
    g_ptr_array_unref(report->findings);
    counters_free(report->counters);
    g_free(report);
}
