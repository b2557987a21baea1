/* What `doctor` and the System screen say about a machine. */
#pragma once

#include "measure/doctor.h"
#include "render/document.h"
#include "store/campaigns.h"

/* A machine's record, from its JSON; NULL if that is empty. */
Facts *machine_facts(const char *record);

/* A section with those for each machine that a campaign was measured on. */
bool machines_write(Store *store, const Campaign *campaign, Document *document, GError **error);

/* The machine under `heading`, and its counters. */
void doctor_write_machine(const DoctorReport *report, const char *heading, Document *document);

/* The worst come first, each with why it matters and what to do. */
void doctor_write_findings(const DoctorReport *report, Document *document);

/* With `campaign_measures`, it also says why nothing was timed. */
void doctor_write_summary(const DoctorReport *report, bool campaign_measures, Document *document);
