/* Styles say what a cell means; the theme says how that looks on a given terminal. */
#pragma once

#include <stdbool.h>

typedef enum {
    STYLE_PLAIN,
    STYLE_STRONG,
    STYLE_FAINT,
    STYLE_RULE,
    STYLE_ACCENT, /* keys and headings */
    STYLE_TAB,    /* the tab that is open */
    STYLE_GOOD,
    STYLE_WARNING,
    STYLE_BAD,
    STYLE_MEASURED,
    STYLE_BARS,
    STYLE_PREDICTED,
    STYLE_COUNT,
} Style;

#define THEME_DEFAULT_COLOUR (-1)

typedef struct {
    short foreground, background; /* the terminal's colour numbers */
    bool bold, reverse;
} Look;

/* `colours` is how many the terminal has: 0 under NO_COLOR. */
Look theme_look(Style style, bool selected, int colours);
