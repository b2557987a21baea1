/* `varscope --manual`, with which the build fills in the man page. */
#pragma once

#include "cli/cli.h"

/* Prints a subsection of man(7) source, in English, for the dashboard and each of `commands`, which ends in
 * NULL. */
void manual_print_commands(const Command *const *commands);
