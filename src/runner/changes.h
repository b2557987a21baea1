/* Which of a request's watched files its command changed. */
#pragma once

#include "runner/request.h"

/* Call before the command starts. */
void changes_begin(const RunRequest *request);

/* Adds a field to the reply for each file that differs now. */
void changes_put(const RunRequest *request);
