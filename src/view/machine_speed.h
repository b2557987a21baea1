/* The machine's speed: beside one benchmark's runs, and over a whole campaign. */
#pragma once

#include "render/document.h"
#include "results/result.h"

/* Of Point: the speed by the number of the run, at most a few hundred; empty where it is not known. */
GArray *machine_speed_by_run(const Result *result);

/* With `x` as the run order has it. NULL for no points. */
Figure *figure_machine_speed(const GArray *points, Axis x);

/* What the machine of one system did during a campaign. */
typedef struct {
    char *system;
    bool from_probes;
    GArray *points; /* of Point: its speed by round */
    bool is_disturbed;
    Disturbance disturbance;
} SystemSpeed;

/* Of SystemSpeed, for each system of which anything is known. */
GPtrArray *machine_speeds_load(Store *store, StoreId campaign, const Progress *progress, GError **error);

/* A figure for each, and a sentence on any disturbed stretch. `cure` follows that, and may be NULL. */
void machine_speeds_write(const GPtrArray *speeds, const char *cure, Document *document);
