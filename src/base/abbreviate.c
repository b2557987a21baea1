#include "base/abbreviate.h"

#include "base/go_name.h"
#include "base/text.h"

#include <stdbool.h>
#include <string.h>

/* These bound the cost, which the dashboard pays for each frame. */
enum { MOST_NAMES_COUNTED = 100, MOST_WORDS = 48 };

struct Abbreviator {
    GPtrArray *names;
    GHashTable *counts; /* of the names that hold each word; NULL until a name is too wide */
    GString *package;   /* that all the names lie in or below */
    size_t width;       /* of the widest among the first `measured` names */
    guint measured;
    bool has_go;
};

typedef struct {
    const char *start;
    size_t letters, size; /* in bytes: without and with the punctuation after it */
    size_t width, count;
    size_t distance; /* in words, to the nearest rarer one */
    bool dropped;
} Word;

typedef struct {
    Word items[MOST_WORDS];
    size_t count;
} Words;

Abbreviator *abbreviator_new(void)
{
    Abbreviator *abbreviator = g_new0(Abbreviator, 1);
    abbreviator->names = g_ptr_array_new();
    abbreviator->package = g_string_new(NULL);
    return abbreviator;
}

void abbreviator_free(Abbreviator *abbreviator)
{
    g_ptr_array_unref(abbreviator->names);
    g_clear_pointer(&abbreviator->counts, g_hash_table_unref);
    g_string_free(abbreviator->package, TRUE);
    g_free(abbreviator);
}

void abbreviator_add(Abbreviator *abbreviator, const char *name)
{
    g_ptr_array_add(abbreviator->names, (void *)name);
    const bool is_go = go_name_function(name) != NULL;
    if (abbreviator->names->len == 1)
        g_string_append_len(abbreviator->package, name,
                            (gssize)(is_go ? go_name_package_length(name) : strcspn(name, " ")));
    go_name_narrow_package(abbreviator->package, name);
    abbreviator->has_go |= is_go;
    if (abbreviator->has_go)
        abbreviator->width = abbreviator->measured = 0;
}

const char *abbreviator_package(const Abbreviator *abbreviator)
{
    return abbreviator->has_go ? abbreviator->package->str : NULL;
}

char *abbreviator_plain(const Abbreviator *abbreviator, const char *name)
{
    return go_name_shorten(name, abbreviator->package->str);
}

size_t abbreviator_width(Abbreviator *abbreviator)
{
    for (; abbreviator->measured < abbreviator->names->len; abbreviator->measured++) {
        g_autofree char *plain =
            abbreviator_plain(abbreviator, abbreviator->names->pdata[abbreviator->measured]);
        g_autofree char *safe = text_safe(plain);
        abbreviator->width = MAX(abbreviator->width, text_width(safe));
    }
    return abbreviator->width;
}

/* Every byte of a character beyond ASCII is one, so no character is cut. */
static bool is_letter(char byte)
{
    return g_ascii_isalnum(byte) || (byte & 0x80);
}

/* As before the "Model" of "smallModel" and of "RBACModel". */
static bool starts_hump(const char *at)
{
    return g_ascii_isupper(at[0]) && (g_ascii_islower(at[-1]) || g_ascii_islower(at[1]));
}

/* The last word takes what is left of a very long name. */
static void split(const char *name, Words *words)
{
    words->count = 0;
    for (const char *at = name; *at;) {
        Word word = {.start = at};
        while (is_letter(*at) && (at == word.start || !starts_hump(at)))
            at++;
        word.letters = (size_t)(at - word.start);
        while (*at && (!is_letter(*at) || words->count == MOST_WORDS - 1))
            at++;
        word.size = (size_t)(at - word.start);
        words->items[words->count++] = word;
    }
}

static void count_words(Abbreviator *abbreviator)
{
    const GPtrArray *names = abbreviator->names;
    abbreviator->counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const guint counted = MIN(names->len, MOST_NAMES_COUNTED);
    for (guint i = 0; i < counted; i++) {
        Words words;
        g_autofree char *plain =
            abbreviator_plain(abbreviator, names->pdata[(guint64)i * names->len / counted]);
        split(plain, &words);
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
        for (const Word *word = words.items; word < words.items + words.count; word++) {
            g_autofree char *key = g_strndup(word->start, word->letters);
            void *kept = NULL, *count = NULL;
            if (g_hash_table_contains(seen, key))
                continue;
            if (!g_hash_table_steal_extended(abbreviator->counts, key, &kept, &count))
                kept = g_steal_pointer(&key);
            g_hash_table_insert(abbreviator->counts, kept, GSIZE_TO_POINTER(GPOINTER_TO_SIZE(count) + 1));
            g_hash_table_add(seen, kept);
        }
    }
}

static void weigh(const Abbreviator *abbreviator, Words *words)
{
    for (Word *word = words->items; word < words->items + words->count; word++) {
        g_autofree char *key = g_strndup(word->start, word->letters);
        g_autofree char *whole = g_strndup(word->start, word->size);
        word->count = MAX(1, GPOINTER_TO_SIZE(g_hash_table_lookup(abbreviator->counts, key)));
        word->width = text_width(whole);
    }
    for (size_t i = 0; i < words->count; i++) {
        Word *word = &words->items[i];
        word->distance = G_MAXSIZE;
        for (size_t j = 0; j < words->count; j++)
            if (words->items[j].count < word->count)
                word->distance = MIN(word->distance, i < j ? j - i : i - j);
    }
}

/* The commonest, and of those the farthest from what tells names apart. The rarest words always stay. */
static Word *next_to_drop(Words *words)
{
    Word *best = NULL;
    for (Word *word = words->items; word < words->items + words->count; word++)
        if (!word->dropped && word->distance != G_MAXSIZE &&
            (!best || word->count > best->count ||
             (word->count == best->count && word->distance > best->distance)))
            best = word;
    return best;
}

static bool starts_gap(const Words *words, size_t index)
{
    return words->items[index].dropped && (index == 0 || !words->items[index - 1].dropped);
}

static size_t measure(const Words *words)
{
    size_t width = 0;
    for (size_t i = 0; i < words->count; i++)
        width += words->items[i].dropped ? starts_gap(words, i) : words->items[i].width;
    return width;
}

static void drop_until_fit(Words *words, size_t width)
{
    Word *dropped[MOST_WORDS];
    size_t count = 0;
    for (Word *word; measure(words) > width && (word = next_to_drop(words));)
        (dropped[count++] = word)->dropped = true;
    /* A long word may have made room for short ones that went before it, at the edges of a gap. */
    while (count-- > 0) {
        Word *word = dropped[count];
        const bool inside = (word == words->items || word[-1].dropped) &&
                            (word + 1 == words->items + words->count || word[1].dropped);
        word->dropped = false;
        word->dropped = inside || measure(words) > width;
    }
}

char *abbreviator_fit(Abbreviator *abbreviator, const char *name, size_t width)
{
    g_autofree char *plain = abbreviator_plain(abbreviator, name), *safe = text_safe(plain);
    if (text_width(safe) <= width)
        return g_steal_pointer(&safe);
    if (!abbreviator->counts)
        count_words(abbreviator);
    Words words;
    split(safe, &words);
    weigh(abbreviator, &words);
    drop_until_fit(&words, width);
    g_autoptr(GString) rest = g_string_new(NULL);
    for (size_t i = 0; i < words.count; i++) {
        if (!words.items[i].dropped)
            g_string_append_len(rest, words.items[i].start, (gssize)words.items[i].size);
        else if (starts_gap(&words, i))
            g_string_append(rest, "…");
    }
    if (measure(&words) > width) { /* the middle goes as well, perhaps beside a gap */
        g_autofree char *cut = text_shorten(rest->str, width);
        g_auto(GStrv) parts = g_strsplit(cut, "……", -1);
        return g_strjoinv("…", parts);
    }
    return g_strdup(rest->str);
}
