#include "base/question.h"

#include "base/text.h"

#define CHOICE_START "\n  "

bool question_offer(GError **error, const char *flag, const char *value, const char *meaning)
{
    if (!error || !*error)
        return false;
    g_autofree char *safe = text_safe(value), *word = text_quote_word(safe), *before = (*error)->message;
    (*error)->message =
        g_strconcat(before, CHOICE_START, flag, " ", word, meaning ? "  # " : NULL, meaning, NULL);
    return false;
}

char **question_split(const GError *error)
{
    return g_regex_split_simple(CHOICE_START "(?=--)", error->message, 0, 0);
}
