/* Shared by the tests of campaign files, which run in an empty folder of their own. */
#pragma once

#include "spec/spec.h"

#include <glib/gstdio.h>

static inline CampaignSpec *load_text(const char *text, const SpecFlags *flags, GError **error)
{
    g_assert_true(g_file_set_contents_full("my.yaml", text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    CampaignSpec *spec = spec_from_file("my.yaml", flags, error);
    g_unlink("my.yaml");
    return spec;
}

static inline int run_in_empty_folder(void)
{
    g_autofree char *folder = g_dir_make_tmp("varscope-test-XXXXXX", NULL);
    g_assert_cmpint(g_chdir(folder), ==, 0);
    const int status = g_test_run();
    g_rmdir(folder);
    return status;
}
