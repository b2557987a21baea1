/* The first exchange with a runner on another machine, which makes its folder and describes the machine. */
#pragma once

#include "machine/record.h"
#include "remote/channel.h"

/* After `patience_s` without a word from us, the runner leaves. */
bool far_machine_ask(Channel *channel, double patience_s, GError **error);

/* Sets `far_folder`, which the caller frees. `scratch` is a folder of ours to work in. NULL with no error for
 * an answer that makes no sense. */
MachineRecord *far_machine_take_answer(char *line, const char *scratch, char **far_folder, GError **error);
