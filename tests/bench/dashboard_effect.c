/* How far an open dashboard moves the median of a 20 ms benchmark. The machine drifts by more than that, so
 * short open and closed phases alternate, and each open phase is compared with the closed ones around it.
 * A stopped dashboard stands in for a closed one. */
#include "tests/bench/dashboard.h"

#include "stats/variability.h"

#include <math.h>

enum { OPEN_PHASES = 24, PHASES = 2 * OPEN_PHASES + 1 };
#define PHASE_S 0.5

static void spin(guint64 steps)
{
    volatile guint64 state = 1;
    for (guint64 i = 0; i < steps; i++)
        state = state * 6364136223846793005U + i;
}

static char *command_of_20_ms(void)
{
    enum { TRIAL_STEPS = 50000000 };
    const double started_s = now_s();
    spin(TRIAL_STEPS);
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *quoted = g_shell_quote(self);
    return g_strdup_printf("%s %.0f", quoted, TRIAL_STEPS * 0.018 / (now_s() - started_s));
}

static double median_between(const RunTable *runs, gint64 from_us, gint64 to_us)
{
    size_t first = 0, count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        first += runs->started_us[i] < from_us;
        count += runs->started_us[i] >= from_us && runs->started_us[i] < to_us;
    }
    g_autoptr(SortedSample) sample = sample_sort(runs->metrics->values + first, count);
    return variability_median(sample);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        spin(g_ascii_strtoull(argv[1], NULL, 10));
        return 0;
    }
    Store *store = scratch_store_new();
    g_autofree char *command = command_of_20_ms();
    campaign_start(command);
    Dashboard dashboard = dashboard_open();
    dashboard_watch(&dashboard, 1);
    gint64 edges_us[PHASES + 1] = {g_get_real_time()};
    for (int phase = 0; phase < PHASES; phase++) {
        kill(dashboard.pid, phase % 2 ? SIGCONT : SIGSTOP);
        dashboard_watch(&dashboard, PHASE_S);
        edges_us[phase + 1] = g_get_real_time();
    }
    dashboard_close(&dashboard);
    campaign_stop();

    g_autoptr(RunTable) runs = store_load_runs(store, 1, LOAD_TIME_ONLY, NULL);
    scratch_store_free(store);
    double shifts_percent[OPEN_PHASES];
    for (size_t i = 0; i < OPEN_PHASES; i++) {
        const gint64 *edge = &edges_us[2 * i];
        const double closed_s =
            (median_between(runs, edge[0], edge[1]) + median_between(runs, edge[2], edge[3])) / 2;
        shifts_percent[i] = 100 * (median_between(runs, edge[1], edge[2]) / closed_s - 1);
    }
    g_autoptr(SortedSample) shifts = sample_sort(shifts_percent, OPEN_PHASES);
    const Interval interval = variability_of(shifts).interval;
    printf("%zu runs of %.1f ms; the shift's 99%% interval is %+.2f%% to %+.2f%%\n", runs->count,
           1000 * median_between(runs, 0, G_MAXINT64), interval.low, interval.high);
    return !target_at_most("shift of the median with the dashboard open, %", fabs(variability_median(shifts)),
                           1);
}
