/* The dialog that starts a campaign: from typed commands, a campaign file or a bundled example. */
#pragma once

#include "ui/core/app.h"

void launcher_open(App *app, Input input);
