/* Is this machine fit to measure on? What `doctor` and the System screen show. */
#pragma once

#include "machine/doctor.h"
#include "remote/launch.h"

typedef enum {
    DOCTOR_LOOK,    /* launches no command, so it may be used while a campaign measures; some 20 ms */
    DOCTOR_MEASURE, /* also times launches and a fixed piece of work; about half a second */
} DoctorDepth;

/* It never changes, so threads may share it. */
typedef struct {
    char *machine_json;   /* see machine_record_rows */
    GPtrArray *findings;  /* of Finding: the machine's, then counters, launch cost and noise */
    FindingLevel level;   /* the worst of them */
    const char *summary;  /* one translated sentence */
    Counters *counters;   /* never NULL; empty if the runner did not start, which is a finding */
    double launch_cost_s; /* NaN unless measured */
    double noise_percent; /* the spread between the quartiles of equal work, over its median; or NaN */
} DoctorReport;

/* `counter_names` are sets and events to try; NULL for the default set. It blocks, and cannot fail. */
DoctorReport *doctor_run(DoctorDepth depth, const char *const *counter_names);
void doctor_free(DoctorReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DoctorReport, doctor_free)
