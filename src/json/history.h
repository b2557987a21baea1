/* Histories as JSON; doc/reference/json.md lists the keys. */
#pragma once

#include "results/history.h"

#include <stdio.h>

/* A history at a time, since together they may have a million points. The caller checks the stream. */
void histories_write_json(const Histories *histories, FILE *stream);
