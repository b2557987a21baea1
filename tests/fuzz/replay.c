/* The fuzzers' seeds, and every input that once found a fault. */
#include "tests/fuzz/target.h"

#include <gsl/gsl_errno.h>

static void test_inputs(const void *data)
{
    const FuzzTarget *target = data;
    g_autofree char *folder =
        g_build_filename(g_getenv("VARSCOPE_SOURCE"), "tests/fuzz/inputs", target->name, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_assert_nonnull(listing);
    for (const char *name; (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *bytes = NULL;
        gsize size;
        g_test_message("%s", name);
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        target->feed((const uint8_t *)bytes, size);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gsl_set_error_handler_off();
    for (const FuzzTarget *const *target = fuzz_targets; *target; target++) {
        g_autofree char *path = g_strconcat("/fuzz/", (*target)->name, NULL);
        g_test_add_data_func(path, *target, test_inputs);
    }
    return g_test_run();
}
