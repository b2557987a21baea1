/* GitHub's flavour of Markdown. */
#pragma once

#include <glib.h>

/* Appends `text` on one line, so that it stays text, between two pieces of markup. */
void markdown_append(GString *out, const char *before, const char *text, const char *after);
