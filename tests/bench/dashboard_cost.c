/* The processor time and terminal output of an open dashboard, while runs stream in and when none do. */
#include "tests/bench/dashboard.h"

#include <time.h>

#define WATCH_S 8.0

static double processor_s(pid_t pid)
{
    clockid_t clock;
    struct timespec used = {0};
    g_assert_true(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static bool measure(const char *command)
{
    Store *store = scratch_store_new();
    campaign_start(command);
    Dashboard dashboard = dashboard_open();
    dashboard_watch(&dashboard, 1);
    const double before_s = processor_s(dashboard.pid), bytes = dashboard_watch(&dashboard, WATCH_S);
    const double used_s = processor_s(dashboard.pid) - before_s;
    campaign_stop();
    dashboard_watch(&dashboard, 2.5);
    const double idle_bytes = dashboard_watch(&dashboard, 1.5);
    dashboard_close(&dashboard);
    scratch_store_free(store);

    printf("%s:\n", command);
    bool met = target_at_most("  processor, % of a core", 100 * used_s / WATCH_S, 3);
    met &= target_at_most("  output, kB/s", bytes / 1000 / WATCH_S, 5);
    return target_at_most("  output once it has stopped, bytes", idle_bytes, 0) && met;
}

int main(void)
{
    const bool met = measure("sleep 0.02");
    return !(measure("true") && met);
}
