/* A style says what something means. Each renderer decides how that looks. */
#pragma once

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
