/* A campaign's machines, in words and as a table. */
#pragma once

#include "render/document.h"
#include "results/fleet.h"

/* Why it is lost or has failed, in a sentence; or NULL. */
char *fleet_fault_text(const NodeStatus *status);

/* The table, then the nodes that stand apart and, if `with_faults`, those in trouble. Nothing if it is empty.
 */
void fleet_write(const Fleet *fleet, bool with_faults, Document *document);
