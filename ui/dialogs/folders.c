#include "ui/dialogs/folders.h"

#include "base/text.h"

GPtrArray *folders_list(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name != '.' && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(names, g_strdup(name));
    }
    text_sort(names);
    g_ptr_array_add(names, g_strdup(".."));
    return names;
}

char *folders_resolve(const char *folder, const char *typed)
{
    if (g_str_has_prefix(typed, "~/"))
        return g_build_filename(g_get_home_dir(), typed + 1, NULL);
    return g_path_is_absolute(typed) ? g_strdup(typed) : g_build_filename(folder, typed, NULL);
}

char *folders_shorten(const char *path)
{
    g_autofree char *here = g_get_current_dir(), *whole = g_canonicalize_filename(path, NULL);
    const char *rest = g_str_has_prefix(whole, here) ? whole + strlen(here) : NULL;
    return g_strdup(rest && !*rest ? "" : rest && *rest == '/' ? rest + 1 : whole);
}
