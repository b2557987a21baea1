/* What probes cost, and whether they move a command's time. Short blocks of runs with and without them
 * alternate through one runner, so that the two blocks of a pair meet the same spell of the machine. */
#include "remote/connection.h"
#include "stats/variability.h"
#include "tests/bench/target.h"

#include <glib/gstdio.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { SECONDS_EACH = 20, MOST_BLOCK_RUNS = 15, INPUT_LINES = 12000 };

typedef struct {
    double median_s, running_s, outside_s;
} Block;

/* The first run follows the other kind of block, and is left out. */
static Block time_block(Connection *connection, const Launch *launch, size_t runs)
{
    double times_s[MOST_BLOCK_RUNS];
    launch_result_free(connection_run(connection, launch, NULL));
    Block block = {0};
    const gint64 start_us = g_get_monotonic_time();
    for (size_t i = 0; i < runs; i++) {
        g_autoptr(LaunchResult) result = connection_run(connection, launch, NULL);
        g_assert_true(result && result->outcome == LAUNCH_EXITED && result->status == 0);
        block.running_s += times_s[i] = result->time_s;
    }
    block.outside_s = (double)(g_get_monotonic_time() - start_us) / 1e6 - block.running_s;
    block.median_s = gsl_stats_median(times_s, 1, runs);
    return block;
}

static bool measure(const char *const *argv, size_t block_runs)
{
    Connection *connection = connection_open_here(NULL);
    g_assert_nonnull(connection);
    g_autoptr(GArray) ratios = g_array_new(FALSE, FALSE, sizeof(double));
    double outside_s[2] = {0}, running_s = 0;
    const gint64 end_us = g_get_monotonic_time() + SECONDS_EACH * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < end_us) {
        Block blocks[2];
        for (guint turn = 0; turn < 2; turn++) {
            const bool probe = (turn + ratios->len) % 2;
            blocks[probe] = time_block(connection, &(Launch){.argv = argv, .probe = probe}, block_runs);
            outside_s[probe] += blocks[probe].outside_s;
        }
        running_s += blocks[true].running_s;
        g_array_append_vals(ratios, &(double){blocks[true].median_s / blocks[false].median_s}, 1);
    }
    connection_free(connection);

    g_autoptr(SortedSample) sample = sample_sort((double *)ratios->data, ratios->len);
    const Variability ratio = variability_of(sample);
    const double low = 100 * (ratio.interval.low - 1), high = 100 * (ratio.interval.high - 1);
    printf("%s: %u pairs of blocks; probes move the median by %+.2f%% (%+.2f%% to %+.2f%%)\n", argv[0],
           ratios->len, 100 * (ratio.median - 1), low, high);
    bool met = target_at_most("  The far end of that 99% interval, in percent", fmax(-low, high), 1);
    met &= target_at_most("  The probes' share of the time, in percent",
                          100 * (outside_s[true] - outside_s[false]) / (running_s + outside_s[true]), 3);
    return met;
}

int main(void)
{
    g_autofree char *path = NULL;
    FILE *input = fdopen(g_file_open_tmp(NULL, &path, NULL), "w");
    g_assert_nonnull(input);
    for (unsigned i = 0; i < INPUT_LINES; i++)
        fprintf(input, "%u\n", i * i * 7919 % 2000003);
    fclose(input);
    bool met = measure((const char *[]){"true", NULL}, MOST_BLOCK_RUNS);
    met &= measure((const char *[]){"gzip", "-c", path, NULL}, 1);
    met &= measure((const char *[]){"perl", "-e", "$h{$_} = 1 for 1..10000", NULL}, 1);
    g_remove(path);
    return !met;
}
