/* A key and what it does, such as "q quit". A click on it presses the key. */
#pragma once

#include "ui/widgets/widgets.h"

typedef struct {
    Key key;
    const char *label; /* marked with N_ */
    const char *keys;  /* what to show for the key, if not its name */
} Hint;

/* "q", "Enter", "↑". The caller frees it. */
char *key_name(Key key);

/* With a space on each side. */
int hint_width(const Hint *hint);

/* Takes its room off the left of `line`; draws nothing if there is too little. */
void hint_draw(const Hint *hint, Surface *surface, Rect *line);
