#include "render/facts.h"

#include "render/axis.h"

Facts *facts_new(void)
{
    return g_new0(Facts, 1);
}

Facts *facts_copy(const Facts *facts)
{
    Facts *copy = facts_new();
    for (const Fact *fact = facts->items; fact < facts->items + facts->count; fact++) {
        Fact *added = facts_add(copy, fact->label, fact->style, "%s", fact->text);
        added->label_style = fact->label_style;
        added->optional = fact->optional;
    }
    return copy;
}

void facts_free(Facts *facts)
{
    for (size_t i = 0; i < facts->count; i++) {
        g_free(facts->items[i].label);
        g_free(facts->items[i].text);
    }
    g_free(facts->items);
    g_free(facts);
}

Fact *facts_add(Facts *facts, const char *label, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    facts->items = g_renew(Fact, facts->items, facts->count + 1);
    facts->items[facts->count] = (Fact){g_strdup(label), text, STYLE_FAINT, .style = style};
    return &facts->items[facts->count++];
}

Fact *facts_add_number(Facts *facts, const char *label, Style style, double value, const char *unit)
{
    const UnitText text = axis_format(value, unit);
    return facts_add(facts, label, style, "%s", text.text);
}
