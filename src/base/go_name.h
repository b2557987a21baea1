/* The names of Go benchmarks, such as "example.com/m/codec.BenchmarkEncode/small (rev=main)", and their short
 * forms, such as "codec.Encode/small (rev=main)" below example.com/m. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Where "Benchmark" starts, or NULL if the name is no Go benchmark's. It may have no package. */
const char *go_name_function(const char *name);

/* The length of its import path, which may be 0. */
size_t go_name_package_length(const char *name);

/* Cuts an import path back to what it shares with the package of that Go benchmark. The first word of
 * any other name stands for a package. */
void go_name_narrow_package(GString *package, const char *name);

/* Without "Benchmark", and without `package` if it lies in or below that. Any other name is copied. */
char *go_name_shorten(const char *name, const char *package);

/* Whether `typed` is that Go benchmark's name, with or without "Benchmark", and with all, the end or none of
 * its import path. Unless it must be `whole`, it may also stop before a sub-benchmark or a label. */
bool go_name_matches(const char *name, const char *typed, bool whole);
