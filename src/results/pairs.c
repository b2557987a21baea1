#include "results/pairs.h"

#include "base/text.h"

#include <string.h>

/* Stands between a Go benchmark's package and the rest of its name. */
#define GO_NAME_MARK ".Benchmark"

/* More variants or systems than this are a sweep, in which the first is no baseline. */
enum { MOST_UNASKED = 12 };

/* How the key that two sides match by is made; any combination. */
enum { KEY_TRIMS_A = 1, KEY_TRIMS_B = 2, KEY_TRIMS_PACKAGE = 4, KEY_HAS_PARAMETERS = 8, KEY_WAYS = 16 };

static const Series *at(const GPtrArray *series, guint index)
{
    return series->pdata[index];
}

static GArray *pairs_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(SeriesPair));
}

static void add_pair(GArray *pairs, const Series *a, const Series *b)
{
    if (a && a != b)
        g_array_append_vals(pairs, &(SeriesPair){{a, b}}, 1);
}

/* The same text for the same system, name and parameters, whatever their order. `except` may be NULL. */
static char *key_of(const char *system, const char *name, const Parameters *parameters, const char *except)
{
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < parameters->count; i++)
        if (g_strcmp0(parameters->items[i].name, except) != 0)
            g_ptr_array_add(settings,
                            g_strconcat(parameters->items[i].name, "=", parameters->items[i].value, NULL));
    text_sort(settings);
    g_ptr_array_add(settings, NULL);
    g_autofree char *joined = g_strjoinv("\n", (char **)settings->pdata);
    return g_strjoin("\n", system, name, joined, NULL);
}

const char *pairs_first_value(const GPtrArray *series, const char *parameter)
{
    const char *value = NULL;
    for (guint i = 0; i < series->len && !value; i++)
        value = parameters_get(&at(series, i)->parameters, parameter);
    return value;
}

/* Whether each series has a counterpart in the first command, on its system and with its parameters. */
static bool is_grid(const GPtrArray *series)
{
    g_autoptr(GHashTable) settings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    bool has_others = false;
    for (guint i = 0; i < series->len; i++) {
        g_autofree char *key = key_of(at(series, i)->system, "", &at(series, i)->parameters, NULL);
        if (g_str_equal(at(series, i)->base_name, at(series, 0)->base_name))
            g_hash_table_add(settings, g_steal_pointer(&key));
        else if (g_hash_table_contains(settings, key))
            has_others = true;
        else
            return false;
    }
    return has_others;
}

GArray *pairs_within(const GPtrArray *series, Pairing pairing, const char *by)
{
    const bool grid = pairing == PAIRING_FIRST && is_grid(series);
    const char *first_value = pairing == PAIRING_PARAMETER ? pairs_first_value(series, by) : NULL;
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) baselines = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < series->len; i++) {
        const Series *member = at(series, i);
        const char *value = first_value ? parameters_get(&member->parameters, by) : NULL;
        char *group = NULL;
        if (pairing == PAIRING_FIRST)
            group = grid ? key_of(member->system, "", &member->parameters, NULL) : g_strdup(member->system);
        else if (pairing == PAIRING_SYSTEMS)
            group = g_strdup(member->name);
        else if (value)
            group = key_of(member->system, member->base_name, &member->parameters, by);
        g_ptr_array_add(groups, group);
        if (group && (!g_hash_table_contains(baselines, group) || (value && g_str_equal(value, first_value))))
            g_hash_table_insert(baselines, group, (void *)member);
    }
    GArray *pairs = pairs_new();
    for (guint i = 0; i < series->len; i++)
        if (groups->pdata[i])
            add_pair(pairs, g_hash_table_lookup(baselines, groups->pdata[i]), at(series, i));
    return pairs;
}

Pairing pairs_default(const Campaign *campaign, const GPtrArray *series)
{
    if (campaign->by)
        return PAIRING_PARAMETER;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) systems = g_hash_table_new(g_str_hash, g_str_equal);
    bool variants = true, measured = true;
    for (guint i = 0; i < series->len; i++) {
        const Series *member = at(series, i), *first = at(series, 0);
        g_hash_table_add(names, member->name);
        g_hash_table_add(systems, member->system);
        variants &=
            member->kind != SERIES_GO && (g_str_equal(member->base_name, first->base_name) ||
                                          (member->command && !g_strcmp0(member->command, first->command)));
        measured &= member->kind != SERIES_IMPORTED;
    }
    const guint name_count = g_hash_table_size(names), system_count = g_hash_table_size(systems);
    if (name_count > 1 && (campaign->against_first || campaign->until_decided))
        return PAIRING_FIRST;
    if (system_count > 1 && system_count <= MOST_UNASKED && (measured || name_count == 1))
        return PAIRING_SYSTEMS;
    return variants && name_count > 1 && name_count <= MOST_UNASKED ? PAIRING_FIRST : PAIRING_NONE;
}

GArray *pairs_planned(const Campaign *campaign, const GPtrArray *series)
{
    const Pairing pairing = pairs_default(campaign, series);
    return pairing == PAIRING_SYSTEMS ? pairs_new() : pairs_within(series, pairing, campaign->by);
}

static bool has_one_name(const GPtrArray *series)
{
    for (guint i = 1; i < series->len; i++)
        if (!g_str_equal(at(series, i)->name, at(series, 0)->name))
            return false;
    return true;
}

/* The "-8" with which `go test` ends the name of every benchmark that did not fail, or NULL. */
static const char *uniform_suffix(const GPtrArray *series)
{
    const char *suffix = NULL;
    for (guint i = 0; i < series->len; i++) {
        const char *own = strrchr(at(series, i)->name, '-');
        if (at(series, i)->stop == STOP_FAILED)
            continue;
        if (at(series, i)->kind != SERIES_GO || !own || (suffix && !g_str_equal(own, suffix)) ||
            !g_ascii_string_to_unsigned(own + 1, 10, 1, G_MAXUINT, NULL, NULL))
            return NULL;
        suffix = own;
    }
    return suffix;
}

static GPtrArray *keys_of(const GPtrArray *series, unsigned way, bool trims_suffix, const char *ignored)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    const char *suffix = trims_suffix ? uniform_suffix(series) : NULL;
    for (guint i = 0; i < series->len; i++) {
        const Series *member = at(series, i);
        const char *name = way & KEY_HAS_PARAMETERS ? member->base_name : member->name;
        const char *dot = way & KEY_TRIMS_PACKAGE ? strstr(name, GO_NAME_MARK) : NULL;
        g_autofree char *stem = g_strdup(dot ? dot + 1 : name);
        if (suffix && g_str_has_suffix(stem, suffix))
            stem[strlen(stem) - strlen(suffix)] = '\0';
        g_ptr_array_add(keys, way & KEY_HAS_PARAMETERS ? key_of("", stem, &member->parameters, ignored)
                                                       : g_steal_pointer(&stem));
    }
    return keys;
}

/* Arrays of series, by key. Without `keys`, all have the key "". */
static GHashTable *index_by_key(const GPtrArray *series, const GPtrArray *keys)
{
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < series->len; i++) {
        char *key = keys ? keys->pdata[i] : "";
        if (!g_hash_table_contains(index, key))
            g_hash_table_insert(index, key, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(index, key), series->pdata[i]);
    }
    return index;
}

/* NULL unless exactly one of them is on that system. */
static const Series *only_on_system(const GPtrArray *series, const char *system)
{
    const Series *found = NULL;
    for (guint i = 0; i < series->len; i++) {
        if (!g_str_equal(at(series, i)->system, system))
            continue;
        if (found)
            return NULL;
        found = at(series, i);
    }
    return found;
}

static bool parameters_conflict(const Series *a, const Series *b, const char *ignored)
{
    for (size_t i = 0; i < a->parameters.count; i++) {
        const Parameter *parameter = &a->parameters.items[i];
        const char *other = parameters_get(&b->parameters, parameter->name);
        if (other && !g_str_equal(other, parameter->value) && g_strcmp0(parameter->name, ignored) != 0)
            return true;
    }
    return false;
}

/* Without keys, anything matches. */
static GArray *match_keys(const GPtrArray *a, const GPtrArray *keys_a, const GPtrArray *b,
                          const GPtrArray *keys_b, const char *ignored)
{
    GArray *pairs = pairs_new();
    g_autoptr(GHashTable) index_a = index_by_key(a, keys_a);
    g_autoptr(GHashTable) index_b = index_by_key(b, keys_b);
    for (guint i = 0; i < b->len; i++) {
        const char *key = keys_b ? keys_b->pdata[i] : "";
        const GPtrArray *candidates = g_hash_table_lookup(index_a, key);
        const GPtrArray *namesakes = g_hash_table_lookup(index_b, key);
        const Series *second = at(b, i);
        if (!candidates || !only_on_system(namesakes, second->system))
            continue;
        const Series *first =
            candidates->len == 1 ? at(candidates, 0) : only_on_system(candidates, second->system);
        if (!first || (keys_b && parameters_conflict(first, second, ignored)))
            continue;
        /* A single A goes with B on its own system if there is one, and else with B on each system. */
        const Series *twin = only_on_system(namesakes, first->system);
        if (!twin || twin == second)
            add_pair(pairs, first, second);
    }
    return pairs;
}

GArray *pairs_match(const GPtrArray *a, const GPtrArray *b, const char *ignored)
{
    if (has_one_name(a) && has_one_name(b))
        return match_keys(a, NULL, b, NULL, NULL);
    GArray *best = pairs_new();
    for (unsigned way = 0; way < KEY_WAYS && best->len < b->len; way++) {
        g_autoptr(GPtrArray) keys_a = keys_of(a, way, way & KEY_TRIMS_A, ignored);
        g_autoptr(GPtrArray) keys_b = keys_of(b, way, way & KEY_TRIMS_B, ignored);
        g_autoptr(GArray) pairs = match_keys(a, keys_a, b, keys_b, ignored);
        if (pairs->len <= best->len)
            continue;
        g_array_unref(best);
        best = g_steal_pointer(&pairs);
    }
    return best;
}
