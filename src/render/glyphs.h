/* All text inside varscope is UTF-8. For a terminal that is not, these give stand-ins of the same width. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What plots may be drawn with. */
typedef enum { TIER_BRAILLE, TIER_BLOCKS, TIER_ASCII } GlyphTier;

/* The best that the locale has, unless $VARSCOPE_GLYPHS asks for less. */
GlyphTier glyphs_tier(void);
bool glyphs_in_locale(gunichar character);

/* The ASCII character that is most like this one, or '?'. */
char glyphs_ascii(gunichar character);

/* The caller frees the result. */
char *glyphs_to_ascii(const char *safe_text);
