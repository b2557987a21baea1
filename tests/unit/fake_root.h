/* A temporary folder that stands in for / or a part of /sys. */
#pragma once

#include <ftw.h>
#include <glib.h>
#include <stdio.h>

static char *fake_root;

/* Writes a file below fake_root, which is made on first use. */
static inline void put(const char *path, const char *text)
{
    if (!fake_root)
        fake_root = g_dir_make_tmp("varscope-XXXXXX", NULL);
    g_autofree char *whole = g_build_filename(fake_root, path, NULL);
    g_autofree char *folder = g_path_get_dirname(whole);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0755), ==, 0);
    g_assert_true(g_file_set_contents(whole, text, -1, NULL));
}

static inline int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                               G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
    return remove(path);
}

static inline void fake_root_remove(void)
{
    g_assert_cmpint(nftw(fake_root, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
    g_clear_pointer(&fake_root, g_free);
}
