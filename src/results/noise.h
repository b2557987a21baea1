/* Is it the machine or the benchmark? The cause of a drift, the machine's share of the variation, and the
 * median with that share taken out; see doc/methods/noise.md. */
#pragma once

#include "results/slowdown.h"
#include "results/summary.h"

/* Runs that waited less than this had no neighbour worth a word. */
#define NOTABLE_WAIT_PERCENT 5

/* Below this share of the variation, a quieter machine would not help. */
#define LITTLE_MACHINE_PERCENT 25

typedef enum {
    CAUSE_NONE, /* nothing drifts */
    CAUSE_UNKNOWN,
    CAUSE_MACHINE,
    CAUSE_BENCHMARK,
    CAUSE_WARM_UP,
    CAUSE_COUNT
} DriftCause;

/* As in JSON; NULL for CAUSE_NONE. */
const char *drift_cause_name(DriftCause cause);

typedef struct {
    DriftCause cause;
    double own_change_percent; /* with CAUSE_BENCHMARK and CAUSE_WARM_UP: from early to late, adjusted */
    size_t warm_up_runs;       /* with CAUSE_WARM_UP */

    /* NULL where nothing is known of the machine. The rest is then NaN, NULL or false. */
    Slowdown *slowdown;
    bool from_probes; /* and not from the interleaved benchmarks */

    double machine_percent; /* of the variance of the times' logarithms */
    double drift_percent;   /* with CAUSE_MACHINE: its share of the variance between stretches; else NaN */
    double median;          /* adjusted: on this machine at its usual speed, with a CPU to itself; or NaN */
    Interval interval;      /* 99% */
    bool stable_if_steady;

    /* Means over the runs; only from probes. */
    double waited_percent, stolen_percent;
    const char *busy; /* the process that was most often found busy, if the runs waited; the runs' own text */
} Noise;

/* `summary` is of the runs' times. It takes `slowdown`, which may be NULL. Free with noise_clear. */
Noise noise_find(const RunTable *runs, const Summary *summary, Slowdown *slowdown);
void noise_clear(Noise *noise);

/* Whether the machine caused the drift, or else most of the variation. */
bool noise_blames_machine(const Noise *noise);

/* The share that belongs beside a verdict: of the drift if the machine caused that, else of the variation. */
double noise_share_percent(const Noise *noise);

/* Whether there is an adjusted median, and the machine did enough for it to be worth showing. */
bool noise_adjustment_matters(const Noise *noise);

/* Whether the machine is blamed, and a busy process was found. */
bool noise_blames_neighbour(const Noise *noise);

/* Whether probes were taken, and explain little of the variation. */
bool noise_clears_machine(const Noise *noise);

/* What a campaign's results come to. All zero to start with. */
typedef struct {
    size_t judged, unsteady; /* the second are unstable or drifting; the next three count among those */
    size_t causes[CAUSE_COUNT], stable_if_steady, mostly_machine;
    size_t probed;
    double waited_percent, stolen_percent; /* means over the probed */
    char busy[2 * PROCESS_NAME_BYTES];     /* beside the benchmark that waited most; or "" */
    double most_waited_percent;
} NoiseTally;

void noise_tally_add(NoiseTally *tally, const Noise *noise, bool unsteady);
