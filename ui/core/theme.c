#include "ui/core/theme.h"

enum { OWN = THEME_DEFAULT_COLOUR, BLACK = 0, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };
enum { DEEP_BLUE = 24 };

/* Text keeps the terminal's own colours, and the rest are mid-tones that read on black and on white, so the
 * background need not be known. A selected row sets both colours. */
static const struct {
    short of_8, of_256, on_deep_blue;
    bool bold;
} palette[STYLE_COUNT] = {
    [STYLE_PLAIN] = {OWN, OWN, 231, false}, [STYLE_STRONG] = {OWN, OWN, 231, true},
    [STYLE_FAINT] = {OWN, 244, 152, false}, [STYLE_RULE] = {OWN, 242, 152, false},
    [STYLE_ACCENT] = {CYAN, 32, 231, true}, [STYLE_TAB] = {CYAN, 32, 231, true},
    [STYLE_GOOD] = {GREEN, 35, 120, false}, [STYLE_WARNING] = {YELLOW, 172, 222, false},
    [STYLE_BAD] = {RED, 167, 217, false},   [STYLE_MEASURED] = {CYAN, 33, 159, false},
    [STYLE_BARS] = {CYAN, 67, 153, false},  [STYLE_PREDICTED] = {MAGENTA, 170, 219, false},
};

Look theme_look(Style style, bool selected, int colours)
{
    const bool bold = palette[style].bold, lit = selected || style == STYLE_TAB;
    if (colours < 8)
        return (Look){OWN, OWN, bold, lit};
    if (colours < 256)
        return lit ? (Look){BLACK, CYAN, false, false} : (Look){palette[style].of_8, OWN, bold, false};
    return lit ? (Look){palette[style].on_deep_blue, DEEP_BLUE, bold, false}
               : (Look){palette[style].of_256, OWN, bold, false};
}
