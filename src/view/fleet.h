/* A campaign's machines, in words and as a table. The caller frees every string. */
#pragma once

#include "render/document.h"
#include "results/fleet.h"

/* Such as "queued: Resources" or "lost; next try at 14:02:11". */
char *fleet_state_text(const NodeStatus *status);

/* Its name, else its job's, else a dash. */
char *fleet_node_text(const NodeStatus *status);

/* Whole sentences, or NULL: why it is lost or has failed; how its results stand apart. */
char *fleet_fault_text(const NodeStatus *status);
char *fleet_apart_text(const FleetMachine *machine);

/* The table, then the nodes that stand apart and, if `with_faults`, those in trouble. Nothing if it is empty.
 */
void fleet_write(const Fleet *fleet, bool with_faults, Document *document);
