/* 2,000 runs of `true` through a link, beside hyperfine. The two alternate, and the middle round counts. */
#include "remote/connection.h"
#include "tests/bench/target.h"

#include <glib/gstdio.h>
#include <gsl/gsl_statistics_double.h>
#include <json.h>

#define RUNS 2000
#define ROUNDS 5

typedef struct {
    double total_s, median_s;
} Timing;

static double seconds_since(gint64 start_us)
{
    return (double)(g_get_monotonic_time() - start_us) / 1e6;
}

static Timing time_link(const char *counters)
{
    static double times_s[RUNS];
    const gint64 start_us = g_get_monotonic_time();
    Connection *link = connection_open_here(NULL);
    g_assert_true(link && connection_set_counters(link, (const char *[]){counters, NULL}, NULL));
    for (size_t i = 0; i < RUNS; i++) {
        const Launch launch = {
            .argv = (const char *[]){"true", NULL}, .cwd = "/", .count = true, .rotation = i};
        g_autoptr(LaunchResult) result = connection_run(link, &launch, NULL);
        g_assert_true(result && result->outcome == LAUNCH_EXITED);
        times_s[i] = result->time_s;
    }
    connection_free(link);
    return (Timing){seconds_since(start_us), gsl_stats_median(times_s, 1, RUNS)};
}

static Timing time_hyperfine(void)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    char *argv[] = {"hyperfine",     "-N", "--style=none", "--runs", G_STRINGIFY(RUNS),
                    "--export-json", path, "true",         NULL};
    const gint64 start_us = g_get_monotonic_time();
    g_assert_true(g_spawn_sync(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL,
                               NULL, NULL, NULL, NULL));
    Timing timing = {.total_s = seconds_since(start_us)};
    json_object *root = json_object_from_file(path), *median;
    g_assert_cmpint(json_pointer_get(root, "/results/0/median", &median), ==, 0);
    timing.median_s = json_object_get_double(median);
    json_object_put(root);
    g_remove(path);
    return timing;
}

int main(void)
{
    g_autofree char *peer = g_find_program_in_path("hyperfine");
    if (!peer) {
        puts("skipped: hyperfine is not installed");
        return 0;
    }
    double totals[ROUNDS], medians[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        const Timing ours = time_link("none"), theirs = time_hyperfine();
        printf("link %.3f s, median %.0f us; hyperfine %.3f s, median %.0f us\n", ours.total_s,
               ours.median_s * 1e6, theirs.total_s, theirs.median_s * 1e6);
        totals[i] = ours.total_s / theirs.total_s;
        medians[i] = ours.median_s / theirs.median_s;
    }
    const Timing counted = time_link("default");
    printf("link with the default counters %.3f s, median %.0f us\n", counted.total_s,
           counted.median_s * 1e6);
    bool met =
        target_at_most("2,000 launches, over hyperfine's time", gsl_stats_median(totals, 1, ROUNDS), 1);
    met &= target_at_most("Their median, over hyperfine's", gsl_stats_median(medians, 1, ROUNDS), 1);
    return !met;
}
