/* A run whose children may live on, such as a `setup` line that starts a server.
 *
 * A subreaper is a copy of the runner that does this one run, and stays as the parent of what it leaves,
 * reading and dropping their output. It is cloned with no exit signal, so a plain waitpid in the runner
 * overlooks it: one system call still shows that a later run left nothing behind. */
#pragma once

#include "runner/run.h"

/* As run_command, but it counts nothing. It first ends the subreaper that has the same number, with its
 * children. False if the subreaper died without answering. */
bool subreaper_run(const RunRequest *request);
