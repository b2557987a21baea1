#include "tests/fuzz/target.h"

#include <sys/mman.h>
#include <unistd.h>

const FuzzTarget *const fuzz_targets[] = {&fuzz_campaign, &fuzz_import, &fuzz_model, &fuzz_protocol, NULL};

const char *fuzz_file(const void *data, size_t size)
{
    static int descriptor = -1;
    static char path[32];
    if (descriptor < 0) {
        descriptor = memfd_create("input", MFD_CLOEXEC);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    g_assert_true(ftruncate(descriptor, (off_t)size) == 0 &&
                  pwrite(descriptor, data, size, 0) == (ssize_t)size);
    return path;
}
