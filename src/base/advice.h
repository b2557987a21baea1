/* The commands that messages suggest, made to work as pasted. */
#pragma once

#include <glib.h>

/* Names the store that the user gave. Call it at most once, before any thread starts. */
void advice_set_store(const char *path);

/* A translated printf format, with that store in each `varscope COMMAND` that follows a quotation mark or a
 * colon. It takes the format and not the message, so that users' own text stays as it is. The result is never
 * freed. error_set and document_print do this themselves. */
const char *advice_with_store(const char *format) G_GNUC_FORMAT(1);
