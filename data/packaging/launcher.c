/* bin/varscope of the binary tarball: starts the program with the bundled libraries, the C library among
 * them. They are named to the loader by an argument, as a variable would reach the benchmarks. A shell script
 * could do that too, but a shell adds variables and drops others. */
#include "base/bundle.h"

#include <errno.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { EXIT_FAILED = 3, LOADER_WORDS = 4 };

static _Noreturn void fail(const char *path)
{
    fprintf(
        stderr,
        "varscope: %s: %s; keep the unpacked folder whole, and link to bin/varscope rather than copy it\n",
        path, strerror(errno));
    exit(EXIT_FAILED);
}

int main(int argc, char **argv)
{
    char *self = realpath("/proc/self/exe", NULL), *loader, *program;
    if (!self)
        fail("/proc/self/exe");
    const char *top = dirname(dirname(self));
    if (argc < 1 || asprintf(&loader, "%s" BUNDLE_LOADER, top) < 0 ||
        asprintf(&program, "%s" BUNDLE_PROGRAM, top) < 0)
        fail(top);

    const char *preload = getenv("LD_PRELOAD");
    if (preload && setenv(BUNDLE_HIDDEN_PRELOAD, preload, 1) == 0)
        unsetenv("LD_PRELOAD");

    /* $ORIGIN is the program's folder, whatever characters its name holds. */
    char *words[LOADER_WORDS + argc];
    memcpy(words, (char *[LOADER_WORDS]){argv[0], "--library-path", "$ORIGIN", program},
           LOADER_WORDS * sizeof *words);
    memcpy(words + LOADER_WORDS, argv + 1, (size_t)argc * sizeof *words);
    execv(loader, words);
    fail(loader);
}
