/* Orders that file campaigns away, or bring them back: rename, rerun, delete, export and import. */
#pragma once

#include "ui/core/app.h"

/* These ask first. */
void campaign_dialog_rename(App *app, const Campaign *campaign);
void campaign_dialog_note(App *app, const Campaign *campaign);
void campaign_dialog_rerun(App *app, const Campaign *campaign);
void campaign_dialog_delete(App *app, const Campaign *campaign);
void campaign_dialog_export(App *app, const Campaign *campaign);

/* Says whether it would pass each gate for CI, and why not. */
void campaign_dialog_gates(App *app, const Campaign *campaign);

/* Offers a rerun in place of what was refused. */
void campaign_dialog_rerun_because(App *app, const Campaign *campaign, const char *title, const char *reason);
