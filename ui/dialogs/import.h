/* Opening a file of results. What the command line asks about the file is asked here in a dialog. */
#pragma once

#include "ui/core/app.h"

void import_dialog_open(App *app, const char *path);
