/* All text inside varscope is UTF-8. For a terminal that is not, these give stand-ins of the same width. */
#pragma once

#include <glib.h>

/* The ASCII character that is most like this one, or '?'. */
char glyphs_ascii(gunichar character);

/* The caller frees the result. */
char *glyphs_to_ascii(const char *safe_text);
