/* The runner's conversation on stdin and stdout. */
#pragma once

#include <stdbool.h>

/* Greets, then answers requests until the input ends or a signal says to stop. False after a bad request. */
bool serve(void);
