/* The flags of `varscope run`, typed one at a time into the dialog that starts a campaign. */
#pragma once

#include "spec/spec.h"

/* Adds a Choice with that `number` for each flag that `typed`, such as "--run" or "--runs 30", may be. Its
 * value is an option, or "" while the flag lacks its own. */
void run_options_offer(const char *typed, gint64 number, GPtrArray *choices);

/* `option` is such a value. */
void run_options_apply(const char *option, SpecFlags *flags);
