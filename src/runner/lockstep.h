/* Two commands on one CPU, each stopped while the other has a slice, so that a slow spell falls on both. */
#pragma once

#include <stdbool.h>

/* Answers a `lockstep` line with a `done` line for each side. False if it is malformed. */
bool lockstep_answer(char *fields);
