/* The kinds of benchmark: how each is built, discovered, launched and read. */
#pragma once

#include "measure/checks.h"
#include "measure/go_builder.h"
#include "measure/go_discovery.h"
#include "measure/go_selector.h"
#include "measure/schedule.h"

/* What the kinds keep for one system. Its workers share it, and discover one entry at a time. */
typedef struct {
    Schedule *schedule;
    GoBuilder *builder;
    GoSelector *selector; /* NULL until it is needed */
    GoDiscovery discovery;
    StoreId discovered; /* the series that `discovery` is of */
} KindState;

/* A command is run as it is, so all its functions are NULL. Each returns false on an error of the store's. */
typedef struct {
    /* Sets `program` to a file of this machine's once that is built, and the caller frees it. Ask again until
     * then, unless it has failed the entry. */
    bool (*build)(KindState *state, Entry *entry, char **program, GError **error);

    /* The same outside a campaign, in `folder`: it waits, and gives NULL if it cannot. */
    char *(*build_now)(const BenchmarkSpec *spec, const char *folder);

    /* Whether the entry only stands for benchmarks that its program has yet to reveal. */
    bool (*is_placeholder)(const Entry *entry);

    /* Takes the result of a placeholder's command. It may fail the entry, or replace it with what was found.
     */
    bool (*discover)(KindState *state, Entry *entry, const LaunchResult *result, GError **error);

    /* The words of one run, or of a placeholder's next command. `program` is the path where it is to run. */
    char **(*command)(KindState *state, const Entry *entry, const char *program);

    /* For a kind that runs for a set time: how many operations of `time_s` suit a lockstep round; and its
     * command, which this takes, changed to do exactly so many. */
    double (*count_operations)(const BenchmarkSpec *spec, double time_s);
    char **(*fix_work)(char **words, double operations);

    /* Such a kind is checked with fixed work before its first run. The second takes the result of
     * `checks->next` operations, and stores what the checks find. */
    Checks (*start_checks)(KindState *state, const Entry *entry);
    bool (*take_check)(KindState *state, Entry *entry, Checks *checks, const LaunchResult *result,
                       GError **error);

    /* For a kind that times itself, so that the runner's figures cover more than its time. It changes `run`
     * to what the benchmark reported, and appends to an array of Reading. `note` is a notice with a good run,
     * else NULL or the failure's output; the caller frees it. */
    bool (*parse)(const BenchmarkSpec *spec, const Series *series, const LaunchResult *result, Store *store,
                  Run *run, GArray *readings, char **note, GError **error);
} BenchmarkKind;

const BenchmarkKind *kind_of(const Series *series);

void kind_state_clear(KindState *state);
