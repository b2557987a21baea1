/* Shortens the names of a list so that they still differ. Words that many of them share go first:
 *
 *     org.example.CacheBenchmark.lookUp (size=10, warm=true)      …lookUp (size=10…true)
 */
#pragma once

#include <glib.h>

typedef struct Abbreviator Abbreviator;

Abbreviator *abbreviator_new(void);
void abbreviator_free(Abbreviator *abbreviator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Abbreviator, abbreviator_free)

/* Add every name before the first is shortened. `name` must outlive the abbreviator. */
void abbreviator_add(Abbreviator *abbreviator, const char *name);

/* The import path that its Go benchmarks share, which may be ""; NULL if it has none. */
const char *abbreviator_package(const Abbreviator *abbreviator);

/* The name as it is shown where there is room: a Go benchmark's lacks that path and "Benchmark". */
char *abbreviator_plain(const Abbreviator *abbreviator, const char *name);

/* Of the widest of those. */
size_t abbreviator_width(Abbreviator *abbreviator);

/* The same, safe for a terminal, and at most `width` columns wide. The caller frees it. */
char *abbreviator_fit(Abbreviator *abbreviator, const char *name, size_t width);
