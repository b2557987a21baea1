/* Styles say what a cell means; the theme says how that looks on a given terminal. */
#pragma once

#include "render/style.h"

#include <stdbool.h>

#define THEME_DEFAULT_COLOUR (-1)

typedef struct {
    short foreground, background; /* the terminal's colour numbers */
    bool bold, reverse;
} Look;

/* `colours` is how many the terminal has: 0 under NO_COLOR. */
Look theme_look(Style style, bool selected, int colours);
