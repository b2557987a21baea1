#include "store/withhold.h"

const char *withhold_output(RunOutcome outcome, const char *output)
{
    return outcome == RUN_NOT_STARTED ? output : "";
}

char *withhold_quotation(const char *text, bool reported)
{
    if (!text)
        return NULL;
    if (reported)
        return failure_describe(&(Failure){RUN_REPORTED, .output = ""});
    /* As failure_describe writes it in every language: exit 2, "the last line". */
    const char *quotation = strstr(text, ", \"");
    while (quotation && !(quotation > text && g_ascii_isdigit(quotation[-1])))
        quotation = strstr(quotation + 1, ", \"");
    return quotation ? g_strndup(text, (size_t)(quotation - text)) : g_strdup(text);
}

void withhold_from_notices(GPtrArray *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        Notice *notice = notices->pdata[i];
        char *text = withhold_quotation(notice->text, false);
        g_free(notice->text);
        notice->text = text;
    }
}
