/* The layout of the binary tarball, below its top folder. Its launcher starts the program through the bundled
 * dynamic loader, which is named after the program so that the process is. */
#pragma once

#define BUNDLE_LAUNCHER "/bin/varscope"
#define BUNDLE_LOADER "/lib/varscope/varscope"
#define BUNDLE_PROGRAM "/lib/varscope/program"

/* What a user preloads is built for the machine's C library, and meant for the benchmarks. The launcher hides
 * LD_PRELOAD from the loader under this name, and the program puts it back. */
#define BUNDLE_HIDDEN_PRELOAD "VARSCOPE_LD_PRELOAD"
