/* `varscope --complete WORD...`, which the scripts in data/completions call. */
#pragma once

#include "cli/cli.h"

/* Prints what could stand in place of the last of `words`, which follow "varscope" on a command line.
 * The first line says what the shell should add: "files", "hosts" or "nothing". Each other line is a word, a
 * tab and its description. `commands` ends in NULL. */
void complete_print(const Command *const *commands, char *const *words, size_t count);
