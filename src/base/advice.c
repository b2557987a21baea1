#include "base/advice.h"

#include "base/text.h"

#include <string.h>

/* Those that mean the same on any store are missing. */
#define COMMANDS                                                                                             \
    "bisect|calibrate|change|compare|export|history|import|leave-out|predict|report|rerun|resume|run|scan|"  \
    "status|stop|study|train"

static char *store_flag; /* as part of a printf format; NULL for the usual store */

void advice_set_store(const char *path)
{
    g_autofree char *quoted = text_quote_word(path), *safe = text_safe(quoted);
    g_autofree char *escaped = text_replace(safe, "%", "%%");
    store_flag = g_strconcat("varscope --store ", escaped, " ", NULL);
}

const char *advice_with_store(const char *format)
{
    if (!store_flag || !strstr(format, "varscope "))
        return format;
    /* The quotation marks are those of the translations too. */
    g_autoptr(GRegex) command =
        g_regex_new("([\"`„]|[:«][ \\x{a0}\\x{202f}])\\Kvarscope (?=(" COMMANDS ")\\b)", 0, 0, NULL);
    g_autofree char *changed = g_regex_replace_literal(command, format, -1, 0, store_flag, 0, NULL);
    return changed ? g_intern_string(changed) : format;
}
