#include "results/pairs.h"

#include <string.h>

/* Stands between a Go benchmark's package and the rest of its name. */
#define GO_NAME_MARK ".Benchmark"

enum { MOST_RIVALS = 12 };

/* What may be left out of names; any combination. */
typedef enum { TRIM_SUFFIX_OF_A = 1, TRIM_SUFFIX_OF_B = 2, TRIM_PACKAGE = 4, TRIM_END = 8 } Trim;

static const Series *member(const Side *side, guint index)
{
    return side->members->pdata[index];
}

static bool has_one_name(const Side *side)
{
    for (guint i = 1; i < side->members->len; i++)
        if (!g_str_equal(member(side, i)->name, member(side, 0)->name))
            return false;
    return true;
}

/* The length of the "-8" with which `go test` ends every name of a side, or 0. */
static size_t uniform_suffix_length(const Side *side)
{
    const char *suffix = side->members->len ? strrchr(member(side, 0)->name, '-') : NULL;
    if (!suffix || !g_ascii_string_to_unsigned(suffix + 1, 10, 1, G_MAXUINT, NULL, NULL))
        return 0;
    for (guint i = 0; i < side->members->len; i++)
        if (!g_str_has_suffix(member(side, i)->name, suffix) || !strstr(member(side, i)->name, "Benchmark"))
            return 0;
    return strlen(suffix);
}

static GPtrArray *keys_of(const Side *side, bool trim_suffix, bool trim_package)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    const size_t suffix = trim_suffix ? uniform_suffix_length(side) : 0;
    for (guint i = 0; i < side->members->len; i++) {
        const char *name = member(side, i)->name, *dot = trim_package ? strstr(name, GO_NAME_MARK) : NULL;
        const char *start = dot ? dot + 1 : name;
        g_ptr_array_add(keys, g_strndup(start, strlen(start) - suffix));
    }
    return keys;
}

static GPtrArray *equal_keys(const Side *side)
{
    GPtrArray *keys = g_ptr_array_new();
    for (guint i = 0; i < side->members->len; i++)
        g_ptr_array_add(keys, "");
    return keys;
}

/* Arrays of a side's members, by key. */
static GHashTable *index_by_key(const Side *side, const GPtrArray *keys)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < keys->len; i++) {
        if (!g_hash_table_contains(index, keys->pdata[i]))
            g_hash_table_insert(index, keys->pdata[i], g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, keys->pdata[i]), side->members->pdata[i]);
    }
    return index;
}

/* NULL unless exactly one of them is on that system. */
static const Series *only_on_system(const GPtrArray *benchmarks, const char *system)
{
    const Series *found = NULL;
    for (guint i = 0; i < benchmarks->len; i++) {
        if (!g_str_equal(((const Series *)benchmarks->pdata[i])->system, system))
            continue;
        if (found)
            return NULL;
        found = benchmarks->pdata[i];
    }
    return found;
}

static GArray *match_keys(const Side *a, const GPtrArray *keys_a, const Side *b, const GPtrArray *keys_b)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(BenchmarkPair));
    g_autoptr(GHashTable) index_a = index_by_key(a, keys_a);
    g_autoptr(GHashTable) index_b = index_by_key(b, keys_b);
    for (guint i = 0; i < keys_b->len; i++) {
        const GPtrArray *candidates = g_hash_table_lookup(index_a, keys_b->pdata[i]);
        const GPtrArray *namesakes = g_hash_table_lookup(index_b, keys_b->pdata[i]);
        const Series *second = member(b, i);
        if (!candidates || !only_on_system(namesakes, second->system))
            continue;
        const Series *first =
            candidates->len == 1 ? candidates->pdata[0] : only_on_system(candidates, second->system);
        /* A single A goes with B on its own system if there is one, and else with B on each system. */
        const Series *twin = first ? only_on_system(namesakes, first->system) : NULL;
        if (first && (!twin || twin == second))
            g_array_append_vals(pairs, &(BenchmarkPair){{first, second}}, 1);
    }
    return pairs;
}

static GArray *match_against_first(const Side *side)
{
    GArray *pairs = g_array_new(FALSE, FALSE, sizeof(BenchmarkPair));
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    const bool across_systems = has_one_name(side);
    for (guint i = 0; i < side->members->len; i++) {
        char *system = across_systems ? "" : member(side, i)->system;
        const Series *first = g_hash_table_lookup(firsts, system);
        if (first)
            g_array_append_vals(pairs, &(BenchmarkPair){{first, member(side, i)}}, 1);
        else
            g_hash_table_insert(firsts, system, side->members->pdata[i]);
    }
    return pairs;
}

GArray *pairs_match(const Sides *sides)
{
    const Side *a = &sides->sides[SIDE_A], *b = &sides->sides[SIDE_B];
    if (sides->against_first)
        return match_against_first(a);
    const bool whatever_names = has_one_name(a) && has_one_name(b);
    GArray *best = NULL;
    for (unsigned trim = 0; trim < TRIM_END; trim++) {
        g_autoptr(GPtrArray) keys_a =
            whatever_names ? equal_keys(a) : keys_of(a, trim & TRIM_SUFFIX_OF_A, trim & TRIM_PACKAGE);
        g_autoptr(GPtrArray) keys_b =
            whatever_names ? equal_keys(b) : keys_of(b, trim & TRIM_SUFFIX_OF_B, trim & TRIM_PACKAGE);
        g_autoptr(GArray) pairs = match_keys(a, keys_a, b, keys_b);
        if (best && pairs->len <= best->len)
            continue;
        g_clear_pointer(&best, g_array_unref);
        best = g_steal_pointer(&pairs);
    }
    return best;
}

bool pairs_are_rivals(const GPtrArray *benchmarks)
{
    return benchmarks->len > 1 && benchmarks->len <= MOST_RIVALS &&
           !strstr(((const Series *)benchmarks->pdata[0])->name, GO_NAME_MARK);
}
