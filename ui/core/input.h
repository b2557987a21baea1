/* What the user did, free of any terminal library. */
#pragma once

#include <glib.h>

/* A Unicode character, or one of the values below. */
typedef gunichar Key;

#define KEY_CONTROL(letter) ((Key)((letter)&0x1f))

enum {
    INPUT_NONE = 0,
    INPUT_TAB = '\t',
    INPUT_ENTER = '\n',
    INPUT_ESCAPE = 0x1b,
    INPUT_UP = 0x110000, /* past the last character */
    INPUT_DOWN,
    INPUT_LEFT,
    INPUT_RIGHT,
    INPUT_PAGE_UP,
    INPUT_PAGE_DOWN,
    INPUT_HOME,
    INPUT_END,
    INPUT_BACK_TAB,
    INPUT_BACKSPACE,
    INPUT_DELETE,
    INPUT_CLICK,       /* at x, y; a hotspot turns it into another input */
    INPUT_PICK_ROW,    /* a click on row `index` of a table */
    INPUT_PICK_VIEW,   /* a click on view `index` of a screen */
    INPUT_PICK_OPTION, /* a click on option `index` of a screen's own */
};

typedef struct {
    Key key;
    int x, y;
    size_t index;
} Input;
