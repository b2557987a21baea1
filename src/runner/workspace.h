/* What a runner does only on another machine than its supervisor's: it keeps a folder of its own there, takes
 * files into it, and describes the machine. Each answer_ function returns false for a malformed request. */
#pragma once

#include <stdbool.h>

/* Before the guard forks, so that whichever of the two outlives the other knows the folder. */
bool workspace_prepare(void);

bool workspace_exists(void);

/* Removes the folder, if there is one. */
void workspace_remove(void);

bool workspace_answer_enter(char *fields);
bool workspace_answer_look(char *fields);
bool workspace_answer_put(char *fields);
