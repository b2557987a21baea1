/* What a runner does only on another machine than its supervisor's: it keeps a folder of its own there, takes
 * files into it, and describes the machine. Each answer_ function returns false for a malformed request. */
#pragma once

#include <stdbool.h>

/* Before the guard forks, so that whichever of the two outlives the other knows the folder. */
bool visit_prepare(void);

bool visit_has_begun(void);

/* Removes the folder, if there is one. */
void visit_end(void);

bool visit_answer_enter(char *fields);
bool visit_answer_look(char *fields);
bool visit_answer_put(char *fields);
