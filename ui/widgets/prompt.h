/* One line of text that the user edits, with the usual keys of a shell. */
#pragma once

#include "ui/widgets/widgets.h"

typedef struct {
    GString *text;
    size_t cursor; /* in bytes */
} Prompt;

void prompt_init(Prompt *prompt);
void prompt_clear(Prompt *prompt);
void prompt_set(Prompt *prompt, const char *text);

/* Returns whether the key was one that edits. */
bool prompt_edit(Prompt *prompt, Key key);

/* Scrolls to keep the cursor in sight. `placeholder` shows while there is no text. */
void prompt_draw(const Prompt *prompt, Surface *surface, Rect line, const char *placeholder);
