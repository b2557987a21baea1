#include "base/strv.h"

void strv_add(GPtrArray *array, ...)
{
    va_list texts;
    va_start(texts, array);
    for (const char *text; (text = va_arg(texts, const char *));)
        g_ptr_array_add(array, g_strdup(text));
    va_end(texts);
}

void strv_add_all(GPtrArray *array, const char *const *texts)
{
    for (; *texts; texts++)
        g_ptr_array_add(array, g_strdup(*texts));
}

char **strv_from_array(const GPtrArray *array)
{
    char **texts = g_new0(char *, array->len + 1);
    for (guint i = 0; i < array->len; i++)
        texts[i] = g_strdup(array->pdata[i]);
    return texts;
}
