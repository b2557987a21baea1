/* What makes a machine noisy, and how to fix it. */
#pragma once

#include "machine/record.h"

typedef enum { FINDING_OK, FINDING_NOTE, FINDING_WARNING } FindingLevel;

/* The texts are translated, and safe for a terminal. */
typedef struct {
    const char *id;    /* for JSON, such as "governor"; never translated */
    const char *topic; /* a word or two */
    FindingLevel level;
    char *seen;       /* a short phrase */
    char *why, *cure; /* sentences; either may be NULL */
} Finding;

/* The Findings for the machine under `root`, whose record is `record`. It only reads a few small files. */
GPtrArray *doctor_examine(const char *root, const MachineRecord *record);

/* Appends a Finding with copies of the texts. `id` and `topic` must be static. */
void findings_add(GPtrArray *findings, const char *id, const char *topic, FindingLevel level,
                  const char *seen, const char *why, const char *cure);

/* "ok", "note" or "warning"; not translated. */
const char *finding_level_name(FindingLevel level);
