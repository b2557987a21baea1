/* The dialog that leaves a stretch of rounds out of the campaign on show, or puts it back. */
#pragma once

#include "ui/core/app.h"

/* `speeds` is from machine_speeds_load. */
void dialog_leave_out(App *app, const GPtrArray *speeds);
