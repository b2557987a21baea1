/* Orders for campaigns. They are carried out in the background, and a failure opens a dialog. */
#pragma once

#include "spec/spec.h"
#include "ui/core/app.h"

/* For the table of actions. */
bool steering_can_pause(const App *app);
bool steering_can_resume(const App *app);
bool steering_can_stop(const App *app);
bool steering_can_add_runs(const App *app);
void steering_pause(App *app, Input input);
void steering_resume(App *app, Input input);
void steering_stop(App *app, Input input);
void steering_more_runs(App *app, Input input);
void steering_lockstep(App *app, Input input);

/* Once it has started, every dialog closes and the new campaign is shown. */
/* These take over `flags`. */
void steering_start_file(App *app, const char *path, SpecFlags flags);
void steering_start_commands(App *app, const char *const *commands, SpecFlags flags);
void steering_start_calibration(App *app, const char *budget, bool restart);

typedef struct {
    const char *name;
    char **folders,
        **matches; /* a package's whole path, and a pattern for its benchmarks; each ends in NULL */
    double threshold_percent;
} GoRun;

/* The same, but the screen stays. */
void steering_start_go(App *app, const GoRun *run);
