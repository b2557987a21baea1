/* The dialog that writes any screen's Document to a file, or its tables and figures to a folder. */
#pragma once

#include "render/document.h"
#include "ui/core/app.h"

/* Takes the document, which must refer to nothing else, as a lazy table does. `name` is what the file is
 * called unless the user types another. */
void export_dialog_open(App *app, const char *name, Document *document);

/* The same, for whatever the screen on show draws. */
void export_dialog_open_screen(App *app);
