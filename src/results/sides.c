#include "results/sides.h"

#include "base/error.h"
#include "base/text.h"
#include "formats/import.h"

const char *const side_prefixes[SIDE_KIND_COUNT] = {"campaign:", "benchmark:", "system:", "file:"};

typedef struct {
    Sides *sides;
    const SidesRequest *request;
    SideSource *home; /* where names are looked up */
    Progress *progress;
} Search;

static void source_free(void *data)
{
    SideSource *source = data;
    g_clear_pointer(&source->campaigns, g_ptr_array_unref);
    g_ptr_array_unref(source->benchmarks);
    if (source->is_file)
        store_close(source->store);
    g_free(source);
}

static SideSource *source_add(Sides *sides, Store *store, bool is_file)
{
    SideSource *source = g_new(SideSource, 1);
    *source = (SideSource){store, is_file, NULL, g_ptr_array_new_with_free_func((GDestroyNotify)series_free)};
    g_ptr_array_add(sides->sources, source);
    return source;
}

static bool source_list(SideSource *source, GError **error)
{
    source->campaigns = store_campaigns(source->store, error);
    for (guint i = 0; source->campaigns && i < source->campaigns->len; i++) {
        GPtrArray *benchmarks =
            store_series(source->store, ((const Campaign *)source->campaigns->pdata[i])->id, error);
        if (!benchmarks)
            return false;
        g_ptr_array_extend_and_steal(source->benchmarks, benchmarks);
    }
    return source->campaigns != NULL;
}

static SideSource *source_read(const Search *search, const char *path, GError **error)
{
    Store *store = store_open(STORE_IN_MEMORY, error);
    if (!store)
        return NULL;
    SideSource *source = source_add(search->sides, store, true);
    const ImportOptions *options = search->request->import;
    g_autoptr(ImportResult) result =
        import_file(store, path, options ? options : &IMPORT_OPTIONS_DEFAULT, search->progress, error);
    for (guint i = 0; result && i < result->notices->len; i++)
        g_ptr_array_add(search->sides->notices,
                        g_strdup_printf("%s: %s", path, (const char *)result->notices->pdata[i]));
    return result && source_list(source, error) ? source : NULL;
}

static const Campaign *source_campaign(const SideSource *source, StoreId id)
{
    for (guint i = 0; i < source->campaigns->len; i++)
        if (((const Campaign *)source->campaigns->pdata[i])->id == id)
            return source->campaigns->pdata[i];
    g_assert_not_reached();
}

const Campaign *side_campaign(const Side *side, const Series *member)
{
    return source_campaign(side->source, member->campaign);
}

static const char *name_as(const SideSource *source, const Series *benchmark, SideKind kind)
{
    return kind == SIDE_CAMPAIGN ? source_campaign(source, benchmark->campaign)->name
           : kind == SIDE_SYSTEM ? benchmark->system
                                 : benchmark->name;
}

static bool is_stored(const SideSource *source, const char *name, SideKind kind)
{
    for (guint i = 0; kind == SIDE_CAMPAIGN && i < source->campaigns->len; i++)
        if (g_str_equal(((const Campaign *)source->campaigns->pdata[i])->name, name))
            return true;
    for (guint i = 0; i < source->benchmarks->len; i++)
        if (g_str_equal(name_as(source, source->benchmarks->pdata[i], kind), name))
            return true;
    return false;
}

/* A benchmark is often named after its program, such as ./sort, and that is no file of results. */
static bool name_exists(const SideSource *source, const char *name, SideKind kind)
{
    if (kind != SIDE_FILE)
        return is_stored(source, name, kind);
    if (g_file_test(name, G_FILE_TEST_IS_EXECUTABLE))
        return !g_file_test(name, G_FILE_TEST_IS_DIR) && !is_stored(source, name, SIDE_BENCHMARK) &&
               !is_stored(source, name, SIDE_CAMPAIGN);
    return g_str_equal(name, "-") || g_file_test(name, G_FILE_TEST_EXISTS);
}

/* `kind` is SIDE_KIND_COUNT where the name had no prefix. */
static bool fail_unknown(const SideSource *source, const char *name, SideKind kind, GError **error)
{
    static const char *const messages[] = {
        [SIDE_CAMPAIGN] = N_("no campaign is named \"%s\""),
        [SIDE_BENCHMARK] = N_("no benchmark is named \"%s\""),
        [SIDE_SYSTEM] = N_("no system is named \"%s\""),
        [SIDE_KIND_COUNT] = N_("no campaign, benchmark, system or file is named \"%s\""),
    };
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < source->benchmarks->len; i++)
        for (SideKind each = 0; each < SIDE_FILE; each++)
            if (kind == each || kind == SIDE_KIND_COUNT)
                g_hash_table_add(known, (void *)name_as(source, source->benchmarks->pdata[i], each));
    g_autofree const char **names = (const char **)g_hash_table_get_keys_as_array(known, NULL);
    g_autofree char *cause = g_strdup_printf(_(messages[kind]), name);
    const char *similar = text_suggest(name, names);
    if (similar)
        return error_set(error, ERROR_INPUT, _("%s; did you mean \"%s\"?"), cause, similar);
    return error_set(error, ERROR_INPUT, _("%s; \"varscope report\" lists what has been measured"), cause);
}

/* A file of bare times, or a single command, gives its campaign and its benchmark one name. Then the name
 * means the campaign, unless some benchmark of that name has others beside it. */
static bool is_named_after_its_benchmark(const SideSource *source, const char *name)
{
    g_autoptr(GHashTable) holders = g_hash_table_new(g_int64_hash, g_int64_equal);
    bool holds = false;
    for (guint i = 0; i < source->benchmarks->len; i++) {
        Series *benchmark = source->benchmarks->pdata[i];
        if (g_str_equal(benchmark->name, name)) {
            g_hash_table_add(holders, &benchmark->campaign);
            holds = holds || g_str_equal(name_as(source, benchmark, SIDE_CAMPAIGN), name);
        }
    }
    for (guint i = 0; holds && i < source->benchmarks->len; i++) {
        const Series *benchmark = source->benchmarks->pdata[i];
        holds = g_str_equal(benchmark->name, name) || !g_hash_table_contains(holders, &benchmark->campaign);
    }
    return holds;
}

static bool identify(const SideSource *source, const char *text, Side *side, GError **error)
{
    for (SideKind kind = 0; kind < SIDE_KIND_COUNT; kind++) {
        if (!g_str_has_prefix(text, side_prefixes[kind]))
            continue;
        *side = (Side){.kind = kind, .name = g_strdup(text + strlen(side_prefixes[kind]))};
        return kind == SIDE_FILE || name_exists(source, side->name, kind) ||
               fail_unknown(source, side->name, kind, error);
    }
    g_autoptr(GString) choices = g_string_new(NULL);
    size_t meanings = 0;
    for (SideKind kind = 0; kind < SIDE_KIND_COUNT; kind++) {
        if (!name_exists(source, text, kind) ||
            (kind == SIDE_BENCHMARK && is_named_after_its_benchmark(source, text)))
            continue;
        g_autofree char *prefixed = g_strconcat(side_prefixes[kind], text, NULL);
        g_autofree char *quoted = text_quote_word(prefixed);
        g_string_append_printf(choices, "%s%s", meanings++ ? ", " : "", quoted);
        side->kind = kind;
    }
    side->name = g_strdup(text);
    if (meanings > 1)
        return error_set(error, ERROR_INPUT, _("\"%s\" is ambiguous; write one of: %s"), text, choices->str);
    return meanings == 1 || fail_unknown(source, text, SIDE_KIND_COUNT, error);
}

/* The newest campaign that has benchmarks of both names, or 0. */
static StoreId newest_with(const SideSource *source, const char *one, const char *other)
{
    StoreId with_one = 0, with_other = 0, with_both = 0;
    for (guint i = 0; i < source->benchmarks->len; i++) {
        const Series *benchmark = source->benchmarks->pdata[i];
        with_one = g_str_equal(benchmark->name, one) ? benchmark->campaign : with_one;
        with_other = g_str_equal(benchmark->name, other) ? benchmark->campaign : with_other;
        with_both = with_one && with_one == with_other ? with_one : with_both;
    }
    return with_both;
}

/* `campaign` is 0 for any. */
static void gather(Side *side, StoreId campaign)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    side->members = g_ptr_array_new();
    for (guint i = 0; i < side->source->benchmarks->len; i++) {
        Series *benchmark = side->source->benchmarks->pdata[i];
        if ((campaign && benchmark->campaign != campaign) ||
            (side->kind != SIDE_FILE &&
             !g_str_equal(name_as(side->source, benchmark, side->kind), side->name)))
            continue;
        char *key = g_strconcat(benchmark->system, "\n", benchmark->name, NULL);
        const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, key));
        if (!place)
            g_ptr_array_add(side->members, benchmark);
        else if (benchmark->good_runs > 0)
            side->members->pdata[place - 1] = benchmark;
        g_hash_table_insert(places, key, GUINT_TO_POINTER(place ? place : side->members->len));
    }
}

static bool fill_side(const Search *search, Side *side, const Side *other, GError **error)
{
    side->source = side->kind == SIDE_FILE ? source_read(search, side->name, error) : search->home;
    if (!side->source)
        return false;
    StoreId campaign = 0;
    if (side->kind == SIDE_BENCHMARK && other->name && other->kind == SIDE_BENCHMARK)
        campaign = newest_with(side->source, side->name, other->name);
    if (side->kind == SIDE_BENCHMARK && !campaign)
        campaign = newest_with(side->source, side->name, side->name);
    gather(side, campaign);
    return true;
}

/* Leaves in `home` only the named campaign, or puts the named file in its place. */
static bool narrow_home(Search *search, const char *text, GError **error)
{
    Side within = {0};
    const bool is_campaign =
        name_exists(search->home, text, SIDE_CAMPAIGN) && !name_exists(search->home, text, SIDE_FILE);
    const bool known = is_campaign || identify(search->home, text, &within, error);
    g_autofree char *name = is_campaign ? g_strdup(text) : within.name;
    if (!known)
        return false;
    if (within.kind == SIDE_FILE)
        return (search->home = source_read(search, name, error)) != NULL;
    if (within.kind != SIDE_CAMPAIGN)
        return error_set(error, ERROR_INPUT, _("--in takes a campaign or a file, and \"%s\" is neither"),
                         text);
    GPtrArray *benchmarks = search->home->benchmarks;
    for (guint i = benchmarks->len; i-- > 0;)
        if (!g_str_equal(name_as(search->home, benchmarks->pdata[i], SIDE_CAMPAIGN), name))
            g_ptr_array_remove_index(benchmarks, i);
    return true;
}

static bool choose_only_campaign(const SideSource *source, Side *side, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (guint i = 1; i < source->benchmarks->len; i++) {
        const Series *benchmark = source->benchmarks->pdata[i], *before = source->benchmarks->pdata[i - 1];
        const char *name = name_as(source, benchmark, SIDE_CAMPAIGN);
        if (benchmark->campaign == before->campaign && !g_ptr_array_find(names, name, NULL))
            g_ptr_array_add(names, (void *)name);
    }
    if (names->len == 0)
        return error_set(
            error, ERROR_INPUT,
            _("no campaign has two benchmarks; name two campaigns, systems or files to compare"));
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    *side = (Side){.kind = SIDE_CAMPAIGN, .name = g_strdup(names->pdata[0])};
    return names->len == 1 ||
           error_set(error, ERROR_INPUT,
                     _("name what to compare; these campaigns have several benchmarks: %s"), list);
}

Sides *sides_find(Store *store, const SidesRequest *request, Progress *progress, GError **error)
{
    g_autoptr(Sides) sides = g_new(Sides, 1);
    *sides = (Sides){.against_first = !request->names[SIDE_B],
                     .sources = g_ptr_array_new_with_free_func(source_free),
                     .notices = g_ptr_array_new_with_free_func(g_free)};
    Search search = {sides, request, source_add(sides, store, false), progress};
    if (!source_list(search.home, error) ||
        (request->within && !narrow_home(&search, request->within, error)))
        return NULL;
    Side *a = &sides->sides[SIDE_A], *b = &sides->sides[SIDE_B];
    if (request->names[SIDE_A] ? !identify(search.home, request->names[SIDE_A], a, error)
                               : !choose_only_campaign(search.home, a, error))
        return NULL;
    if (!sides->against_first && !identify(search.home, request->names[SIDE_B], b, error))
        return NULL;
    if (!fill_side(&search, a, b, error) || (!sides->against_first && !fill_side(&search, b, a, error)))
        return NULL;
    return g_steal_pointer(&sides);
}

void sides_free(Sides *sides)
{
    for (SideName name = 0; name < SIDE_COUNT; name++) {
        g_free(sides->sides[name].name);
        g_clear_pointer(&sides->sides[name].members, g_ptr_array_unref);
    }
    g_ptr_array_unref(sides->sources);
    g_ptr_array_unref(sides->notices);
    g_free(sides);
}
