#include "view/remarks.h"

#include "base/error.h"

static void remark_free(void *data)
{
    Remark *remark = data;
    g_free(remark->text);
    g_string_free(remark->names, TRUE);
    g_free(remark);
}

static gboolean remark_says(const void *remark, const void *text)
{
    return g_str_equal(((const Remark *)remark)->text, text);
}

GPtrArray *remarks_new(void)
{
    return g_ptr_array_new_with_free_func(remark_free);
}

Remark *remarks_note(GPtrArray *remarks, const char *text)
{
    guint index;
    if (g_ptr_array_find_with_equal_func(remarks, text, remark_says, &index))
        return remarks->pdata[index];
    Remark *remark = g_new(Remark, 1);
    *remark = (Remark){g_strdup(text), g_string_new(NULL), 0};
    g_ptr_array_add(remarks, remark);
    return remark;
}

void remarks_write(const GPtrArray *remarks, size_t all, Style style, Document *document)
{
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = remarks->pdata[i];
        const size_t others = remark->count - MIN(remark->count, REMARK_NAMES);
        const bool for_all = remark->count == all;
        g_autoptr(GString) text = g_string_new(for_all ? "" : remark->names->str);
        if (others && !for_all)
            g_string_printf(text, ngettext("%s and %zu other", "%s and %zu others", others),
                            remark->names->str, others);
        g_string_append_printf(text, "%s%s", text->len ? ": " : "", remark->text);
        document_note(document, style, text->str);
    }
}
