/* The dialog that changes the campaign on show: its budget, limits or threshold, or one more benchmark. */
#pragma once

#include "ui/core/app.h"

void change_dialog_open(App *app, Input input);
