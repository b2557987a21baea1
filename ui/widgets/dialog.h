/* Boxes that lie over a screen and take all input until they close. They know nothing of the dashboard. */
#pragma once

#include "ui/widgets/hint.h"
#include "ui/widgets/widgets.h"

/* The first member of each kind of dialog. */
typedef struct Dialog Dialog;
struct Dialog {
    void (*draw)(Dialog *dialog, Surface *surface);
    void (*handle)(Dialog *dialog, Input input);
    void (*free)(Dialog *dialog);
    bool closed; /* its owner then frees it */
};

/* The room inside a box that wants `width` columns inside. */
int dialog_width(const Surface *surface, int width);

/* Fades the screen, draws a box with that much room inside or as much as fits, and returns the room. `hints`
 * end with one that has no label. */
Rect dialog_box(Surface *surface, int width, int height, const char *title, const Hint *hints);

/* Text to read and scroll. It takes the document. */
Dialog *dialog_pager(const char *title, Document *document);

/* Calls agreed(data) on y. `verb` is marked with N_, and says what y does. `free_data` may be NULL. */
Dialog *dialog_confirm(const char *title, const char *question, const char *verb, void (*agreed)(void *data),
                       void *data, GDestroyNotify free_data);
