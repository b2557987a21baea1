/* Screens and their keys. A new screen is a file in ui/screens that defines a Screen, and a line below. */
#pragma once

#include "ui/widgets/panels.h"
#include "ui/widgets/widgets.h"

typedef struct App App;

/* One row of the tables that drive the keys, the bottom bar and the help. A table ends with an empty row. */
typedef struct {
    Key keys[10];
    const char *label; /* for the bar, marked with N_; NULL keeps it out */
    const char *help;  /* likewise for the help */
    void (*run)(App *app, Input input);
    bool (*applies)(const App *app); /* NULL for always; the first row that applies gets a key */
    const char *shown_keys;          /* stands for `keys` in the bar and the help; or NULL */
} Action;

typedef struct {
    int number;        /* its key, which never changes */
    const char *title; /* marked with N_ */
    void (*draw)(App *app, Surface *surface, Rect body);
    const Action *actions;
    bool own_cursor;   /* the arrows move its memory's cursor, rather than choose a benchmark */
    bool own_keys;     /* the keys that act on campaigns are off */
    size_t state_size; /* of its memory's state */
    void (*clear_state)(void *state); /* frees what the state holds; or NULL */
} Screen;

/* What a screen keeps between frames. It starts as zeros. */
typedef struct {
    Views views;
    Cursor cursor;
    max_align_t state[];
} ScreenMemory;

/* In the order of their numbers. */
#define SCREENS(X)                                                                                           \
    X(screen_campaign)                                                                                       \
    X(screen_benchmark)                                                                                      \
    X(screen_compare)                                                                                        \
    X(screen_predict)                                                                                        \
    X(screen_source)                                                                                         \
    X(screen_models)                                                                                         \
    X(screen_system)                                                                                         \
    X(screen_history)

#define DECLARE_SCREEN(name) extern const Screen name;
SCREENS(DECLARE_SCREEN)

/* The list of campaigns, which shares screen 1's tab. */
extern const Screen screen_campaign_list;

/* So do the plots of its sweeps, and its plan. */
extern const Screen screen_sweep, screen_plan;

/* Ends in NULL. */
extern const Screen *const screens[];
