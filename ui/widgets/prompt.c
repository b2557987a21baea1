#include "ui/widgets/prompt.h"

#include "base/text.h"

void prompt_init(Prompt *prompt)
{
    *prompt = (Prompt){.text = g_string_new(NULL)};
}

void prompt_clear(Prompt *prompt)
{
    g_string_free(prompt->text, TRUE);
}

void prompt_set(Prompt *prompt, const char *text)
{
    prompt->cursor = g_string_assign(prompt->text, text)->len;
}

static size_t step_back(const Prompt *prompt, size_t from)
{
    const char *text = prompt->text->str;
    return from ? (size_t)(g_utf8_prev_char(text + from) - text) : 0;
}

static size_t step_on(const Prompt *prompt)
{
    const char *text = prompt->text->str;
    return text[prompt->cursor] ? (size_t)(g_utf8_next_char(text + prompt->cursor) - text) : prompt->cursor;
}

static size_t word_start(const Prompt *prompt)
{
    size_t start = prompt->cursor;
    while (start > 0 && prompt->text->str[start - 1] == ' ')
        start--;
    while (start > 0 && prompt->text->str[start - 1] != ' ')
        start--;
    return start;
}

static void erase(Prompt *prompt, size_t from, size_t to)
{
    g_string_erase(prompt->text, (gssize)from, (gssize)(to - from));
    prompt->cursor = from;
}

static bool insert(Prompt *prompt, Key key)
{
    if (!g_unichar_validate(key) || g_unichar_iscntrl(key))
        return false;
    g_string_insert_unichar(prompt->text, (gssize)prompt->cursor, key);
    prompt->cursor = step_on(prompt);
    return true;
}

bool prompt_edit(Prompt *prompt, Key key)
{
    if (key == INPUT_LEFT)
        prompt->cursor = step_back(prompt, prompt->cursor);
    else if (key == INPUT_RIGHT)
        prompt->cursor = step_on(prompt);
    else if (key == INPUT_HOME || key == KEY_CONTROL('A'))
        prompt->cursor = 0;
    else if (key == INPUT_END || key == KEY_CONTROL('E'))
        prompt->cursor = prompt->text->len;
    else if (key == INPUT_BACKSPACE)
        erase(prompt, step_back(prompt, prompt->cursor), prompt->cursor);
    else if (key == INPUT_DELETE)
        erase(prompt, prompt->cursor, step_on(prompt));
    else if (key == KEY_CONTROL('W'))
        erase(prompt, word_start(prompt), prompt->cursor);
    else if (key == KEY_CONTROL('U'))
        erase(prompt, 0, prompt->cursor);
    else if (key == KEY_CONTROL('K'))
        erase(prompt, prompt->cursor, prompt->text->len);
    else
        return insert(prompt, key);
    return true;
}

void prompt_draw(const Prompt *prompt, Surface *surface, Rect line, const char *placeholder)
{
    const char *text = prompt->text->str;
    size_t first = prompt->cursor;
    for (int used = 4; first > 0 && used < line.width;) {
        first = step_back(prompt, first);
        used += (int)text_character_width(g_utf8_get_char(text + first));
    }
    const size_t after = step_on(prompt);
    g_autofree char *before = g_strndup(text + first, prompt->cursor - first);
    g_autofree char *under = g_strndup(text + prompt->cursor, after - prompt->cursor);
    surface_write(surface, &line, STYLE_STRONG, before);
    surface_write(surface, &line, STYLE_TAB, *under ? under : " ");
    surface_write(surface, &line, *text ? STYLE_STRONG : STYLE_FAINT, *text ? text + after : placeholder);
}
