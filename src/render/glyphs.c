#include "render/glyphs.h"

#include "base/text.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

bool glyphs_in_locale(gunichar character)
{
    char bytes[MB_LEN_MAX];
    return wcrtomb(bytes, (wchar_t)character, &(mbstate_t){0}) != (size_t)-1;
}

GlyphTier glyphs_tier(void)
{
    const char *chosen = g_getenv("VARSCOPE_GLYPHS");
    if (!glyphs_in_locale(U'▄') || g_strcmp0(chosen, "ascii") == 0)
        return TIER_ASCII;
    return !glyphs_in_locale(U'⣿') || g_strcmp0(chosen, "blocks") == 0 ? TIER_BLOCKS : TIER_BRAILLE;
}

char glyphs_ascii(gunichar character)
{
    static const struct {
        const char *glyphs;
        char ascii;
    } stand_ins[] = {
        {"–—−─━╌┄", '-'}, {"│┃┆┊╎", '|'},  {"┌┐└┘├┤┬┴┼╭╮╰╯✓±", '+'},
        {"▸▶›→»≥", '>'},  {"◂◀‹←«≤", '<'}, {"↑▴▲", '^'},
        {"↓▾▼", 'v'},     {"…·▁░", '.'},   {"▂▃", ':'},
        {"▄▅▒", '='},     {"▆▇█▓≠", '#'},  {"✗×", 'x'},
        {"≈∿", '~'},      {"•●", '*'},     {"○", 'o'},
        {"µμ", 'u'},      {"“”„", '"'},    {"‘’", '\''},
        {"÷", '/'},
    };
    if (character < 0x80)
        return (char)character;
    for (size_t i = 0; i < G_N_ELEMENTS(stand_ins); i++)
        if (g_utf8_strchr(stand_ins[i].glyphs, -1, character))
            return stand_ins[i].ascii;
    gunichar letter;
    g_unichar_fully_decompose(character, FALSE, &letter, 1);
    return letter < 0x80 ? (char)letter : '?';
}

char *glyphs_to_ascii(const char *safe_text)
{
    GString *plain = g_string_sized_new(strlen(safe_text));
    for (const char *at = safe_text; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        for (size_t columns = text_character_width(character); columns > 0; columns--)
            g_string_append_c(plain, glyphs_ascii(character));
    }
    return g_string_free(plain, FALSE);
}
