#include "machine/facts.h"

#include <math.h>
#include <stdio.h>

/* Enough for the first CPU in /proc/cpuinfo. Reading on would interrupt every other CPU. */
enum { HEAD_BYTES = 4096 };

char *facts_text(const char *root, const char *path)
{
    g_autofree char *whole_path = g_build_filename(root, path, NULL);
    FILE *file = fopen(whole_path, "re");
    if (!file)
        return NULL;
    char head[HEAD_BYTES + 1];
    head[fread(head, 1, HEAD_BYTES, file)] = '\0';
    fclose(file);
    return *g_strstrip(head) ? g_utf8_make_valid(head, -1) : NULL;
}

static double leading_number(const char *text)
{
    if (!text)
        return NAN;
    char *end;
    const double number = g_ascii_strtod(text, &end);
    return end > text ? number : NAN;
}

double facts_number(const char *root, const char *path)
{
    g_autofree char *text = facts_text(root, path);
    return leading_number(text);
}

char *facts_value(const char *text, const char *key)
{
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) halves = g_strsplit_set(*line, ":=", 2);
        if (halves[0] && halves[1] && g_str_equal(g_strstrip(halves[0]), key))
            return g_strdup(g_strstrip(halves[1]));
    }
    return NULL;
}

double facts_value_number(const char *text, const char *key)
{
    g_autofree char *value = facts_value(text, key);
    return leading_number(value);
}

bool facts_exist(const char *root, const char *path)
{
    g_autofree char *whole_path = g_build_filename(root, path, NULL);
    return g_file_test(whole_path, G_FILE_TEST_EXISTS);
}

char **facts_each(const char *root, const char *folder, const char *file)
{
    g_autofree char *parent = g_build_filename(root, folder, NULL);
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    GPtrArray *texts = g_ptr_array_new();
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(name, file, NULL);
        g_autofree char *text = facts_text(parent, path);
        if (!text)
            continue;
        guint place = 0;
        while (place < texts->len && strcmp(texts->pdata[place], text) < 0)
            place++;
        if (place == texts->len || !g_str_equal(texts->pdata[place], text))
            g_ptr_array_insert(texts, (gint)place, g_steal_pointer(&text));
    }
    g_ptr_array_add(texts, NULL);
    return (char **)g_ptr_array_free(texts, false);
}
