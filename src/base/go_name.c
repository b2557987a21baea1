#include "base/go_name.h"

#include <string.h>

#define PREFIX "Benchmark"

/* A Java or C# name, such as org.example.BenchmarkSort.run, goes on with a dot. */
static bool starts_function(const char *text)
{
    if (!g_str_has_prefix(text, PREFIX))
        return false;
    const char *rest = text + strlen(PREFIX);
    const size_t length = strcspn(rest, "./ -");
    return length > 0 && !g_ascii_islower(*rest) && rest[length] != '.';
}

const char *go_name_function(const char *name)
{
    if (starts_function(name))
        return name;
    const char *end = name + strcspn(name, " ");
    for (const char *dot = strchr(name, '.'); dot && dot < end; dot = strchr(dot + 1, '.'))
        if (dot > name && starts_function(dot + 1))
            return dot + 1;
    return NULL;
}

size_t go_name_package_length(const char *name)
{
    const char *function = go_name_function(name);
    return function && function > name ? (size_t)(function - name) - 1 : 0;
}

static bool lies_in(const char *name, const char *package)
{
    const size_t length = strlen(package);
    const size_t own = go_name_function(name) ? go_name_package_length(name) : strcspn(name, " ");
    return length > 0 && length <= own && g_str_has_prefix(name, package) &&
           (length == own || name[length] == '/');
}

void go_name_narrow_package(GString *package, const char *name)
{
    while (package->len > 0 && !lies_in(name, package->str)) {
        const char *slash = strrchr(package->str, '/');
        g_string_truncate(package, slash ? (size_t)(slash - package->str) : 0);
    }
}

char *go_name_shorten(const char *name, const char *package)
{
    const char *function = go_name_function(name);
    if (!function)
        return g_strdup(name);
    const char *start = lies_in(name, package) ? name + strlen(package) + 1 : name;
    return g_strdup_printf("%.*s%s", (int)(function - start), start, function + strlen(PREFIX));
}

static bool spells(const char *text, const char *typed, bool whole)
{
    if (!*typed || !g_str_has_prefix(text, typed))
        return false;
    const char next = text[strlen(typed)];
    return !next || (!whole && (next == '/' || next == ' '));
}

bool go_name_matches(const char *name, const char *typed, bool whole)
{
    const char *function = go_name_function(name);
    for (const char *start = name; function && start <= function; start++) {
        const size_t length = (size_t)(function - start);
        if ((start > name && start < function && start[-1] != '/') || strncmp(start, typed, length) != 0)
            continue;
        if (spells(function, typed + length, whole) ||
            spells(function + strlen(PREFIX), typed + length, whole))
            return true;
    }
    return false;
}
