/* The dashboard without a terminal, on a store, a model and a machine that are the same everywhere. */
#pragma once

#include "store/runs.h"
#include "ui/core/app.h"

typedef struct {
    char *folder; /* holds the store, and is the working directory */
    Store *store;
    StoreId running; /* the campaign "compressors" */
    int lock;        /* stands in for its supervisor */
    App *app;
    Surface *surface; /* the last frame */
} Session;

typedef enum { STORE_EMPTY, STORE_USUAL, STORE_AWKWARD } Contents;

/* Call it first, in place of g_test_init. */
void session_init(int *argc, char ***argv);

Session *session_new(Contents contents, int width, int height);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Each of these then waits until the dashboard is idle, and draws it. */
void session_resize(Session *session, int width, int height, GlyphTier tier);
void session_press(Session *session, Key key);
void session_type(Session *session, const char *text);
void session_click(Session *session, const char *text_on_screen);
void session_poll(Session *session);

/* Draws one frame, without waiting. */
void session_draw(Session *session);

bool session_shows(const Session *session, const char *text);

/* Compares with tests/screens/dumps/NAME.txt; `make dumps` writes those files instead. */
void session_expect_dump(const Session *session, const char *name);
