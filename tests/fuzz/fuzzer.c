/* libFuzzer's entry points. $VARSCOPE_FUZZ names the target. */
#include "tests/fuzz/target.h"

#include <gsl/gsl_errno.h>

static const FuzzTarget *chosen;

int LLVMFuzzerInitialize(G_GNUC_UNUSED const int *argc, G_GNUC_UNUSED char ***argv)
{
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    gsl_set_error_handler_off();
    for (const FuzzTarget *const *target = fuzz_targets; *target; target++)
        if (g_strcmp0((*target)->name, g_getenv("VARSCOPE_FUZZ")) == 0)
            chosen = *target;
    g_assert_nonnull(chosen);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->feed(data, size);
    return 0;
}
