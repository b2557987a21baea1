/* The one parser of names, and the series that each kind of name selects. */
#include "results/selection.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/text.h"
#include "formats/import.h"

enum { MOST_SUGGESTED_FROM = 20000 };

const char *const selection_prefixes[SELECT_KIND_COUNT] = {
    "campaign:", "benchmark:", "system:", "parameter:", "file:"};

/* A parsed name. */
typedef struct {
    SelectionKind kind;
    const char *text;
    StoreId campaign; /* the newest that has it */
} Name;

static Selection *selection_new(SelectionKind kind, const char *name, Store *store)
{
    Selection *selection = g_new(Selection, 1);
    *selection = (Selection){.kind = kind,
                             .name = g_strdup(name),
                             .store = store,
                             .series = g_ptr_array_new_with_free_func((GDestroyNotify)series_free),
                             .campaigns = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free),
                             .notices = g_ptr_array_new_with_free_func(g_free)};
    return selection;
}

void selection_free(Selection *selection)
{
    if (selection->kind == SELECT_FILE)
        g_clear_pointer(&selection->store, store_close);
    g_ptr_array_unref(selection->series);
    g_ptr_array_unref(selection->campaigns);
    g_ptr_array_unref(selection->notices);
    g_free(selection->name);
    g_free(selection);
}

const Campaign *selection_campaign(const Selection *selection, const Series *series)
{
    for (guint i = 0; i < selection->campaigns->len; i++)
        if (((const Campaign *)selection->campaigns->pdata[i])->id == series->campaign)
            return selection->campaigns->pdata[i];
    g_assert_not_reached();
}

bool selection_filter_takes(const SeriesFilter *filter, const Series *series)
{
    if (filter->field == SERIES_BY_NAME)
        return g_str_equal(series->name, filter->text);
    if (filter->field == SERIES_BY_SYSTEM)
        return g_str_equal(series->system, filter->text);
    for (size_t i = 0; i < series->parameters.count; i++) {
        const Parameter *parameter = &series->parameters.items[i];
        g_autofree char *text = g_strconcat(parameter->name, "=", parameter->value, NULL);
        if (g_str_equal(text, filter->text))
            return true;
    }
    return false;
}

static int compare_ids(const void *a, const void *b)
{
    const StoreId first = **(StoreId *const *)a, second = **(StoreId *const *)b;
    return (first > second) - (first < second);
}

/* Adds the series that `filter` takes from campaigns that come newest first. An older series stands in only
 * for a namesake without runs. */
static bool gather(Selection *selection, const StoreId *campaigns, size_t count, const SeriesFilter *filter,
                   GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GPtrArray) all = store_series(selection->store, campaigns[i], error);
        if (!all)
            return false;
        bool contributes = count == 1;
        while (all->len > 0) {
            g_autoptr(Series) series = g_ptr_array_steal_index(all, all->len - 1);
            if (filter && !selection_filter_takes(filter, series))
                continue;
            char *key = g_strconcat(series->system, "\n", series->name, NULL);
            Series *newer = g_hash_table_lookup(places, key);
            if (newer && (newer->good_runs > 0 || series->good_runs == 0)) {
                g_free(key);
                continue;
            }
            if (newer)
                g_ptr_array_remove_fast(selection->series, newer);
            g_hash_table_insert(places, key, series);
            g_ptr_array_add(selection->series, g_steal_pointer(&series));
            contributes = true;
        }
        if (!contributes)
            continue;
        Campaign *campaign = store_campaign(selection->store, campaigns[i], error);
        if (!campaign)
            return false;
        g_ptr_array_insert(selection->campaigns, 0, campaign);
    }
    G_STATIC_ASSERT(offsetof(Series, id) == 0);
    g_ptr_array_sort(selection->series, compare_ids);
    return true;
}

Selection *selection_of_campaign(Store *store, StoreId campaign, const SeriesFilter *filter, GError **error)
{
    g_autoptr(Selection) selection = filter ? selection_new((SelectionKind)filter->field, filter->text, store)
                                            : selection_new(SELECT_CAMPAIGN, NULL, store);
    if (!gather(selection, &campaign, 1, filter, error))
        return NULL;
    if (!filter)
        selection->name = g_strdup(((const Campaign *)selection->campaigns->pdata[0])->name);
    return g_steal_pointer(&selection);
}

static Selection *read_file(const SelectionScope *scope, const char *path, GError **error)
{
    g_autoptr(Selection) selection = selection_new(SELECT_FILE, path, store_open(STORE_IN_MEMORY, error));
    if (!selection->store)
        return NULL;
    g_autoptr(ImportResult) result =
        import_file(selection->store, path, scope->import ? scope->import : &IMPORT_OPTIONS_DEFAULT,
                    scope->progress, error);
    if (!result)
        return NULL;
    for (guint i = 0; i < result->notices->len; i++)
        g_ptr_array_add(selection->notices,
                        g_strdup_printf("%s: %s", path, (const char *)result->notices->pdata[i]));
    const size_t count = result->campaigns->len;
    g_autofree StoreId *newest_first = g_new(StoreId, count);
    for (size_t i = 0; i < count; i++)
        newest_first[i] = g_array_index(result->campaigns, StoreId, count - 1 - i);
    return gather(selection, newest_first, count, NULL, error) ? g_steal_pointer(&selection) : NULL;
}

static Store *scope_store(const SelectionScope *scope)
{
    return scope->within ? scope->within->store : scope->store;
}

/* The one campaign that series must come from, or 0 for any. */
static StoreId scope_campaign(const SelectionScope *scope)
{
    if (!scope->within || scope->within->kind == SELECT_FILE)
        return 0;
    return ((const Campaign *)scope->within->campaigns->pdata[0])->id;
}

static bool find_newest(const SelectionScope *scope, const SeriesFilter *filters, size_t count,
                        StoreId *campaign, GError **error)
{
    const StoreId only = scope_campaign(scope);
    *campaign = 0;
    if (scope_store(scope) && !store_newest_campaign(scope_store(scope), filters, count,
                                                     only ? only : STORE_ID_MAX, campaign, error))
        return false;
    if (only && *campaign != only)
        *campaign = 0;
    return true;
}

bool selection_is_file(const char *text)
{
    return g_str_equal(text, "-") || g_str_has_prefix(text, selection_prefixes[SELECT_FILE]) ||
           (g_file_test(text, G_FILE_TEST_EXISTS) && !g_file_test(text, G_FILE_TEST_IS_EXECUTABLE) &&
            !g_file_test(text, G_FILE_TEST_IS_DIR));
}

/* `name->kind` is SELECT_KIND_COUNT where it had no prefix. */
static bool fail_unknown(const SelectionScope *scope, const Name *name, GError **error)
{
    static const char *const messages[] = {
        [SELECT_CAMPAIGN] = N_("no campaign is named \"%s\""),
        [SELECT_BENCHMARK] = N_("no benchmark is named \"%s\""),
        [SELECT_SYSTEM] = N_("no system is named \"%s\""),
        [SELECT_PARAMETER] = N_("no benchmark has the parameter \"%s\""),
        [SELECT_KIND_COUNT] = N_("no campaign, benchmark, system or file is named \"%s\""),
    };
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    for (SelectionKind kind = 0; kind < SELECT_FILE && scope_store(scope); kind++) {
        if (name->kind != kind && name->kind != SELECT_KIND_COUNT)
            continue;
        GPtrArray *names = store_names(scope_store(scope), (SeriesField)kind, MOST_SUGGESTED_FROM, error);
        if (!names)
            return false;
        g_ptr_array_extend_and_steal(known, names);
    }
    g_ptr_array_add(known, NULL);
    g_autofree char *cause = g_strdup_printf(_(messages[name->kind]), name->text);
    const char *similar = text_suggest(name->text, (const char *const *)known->pdata);
    if (similar && !g_str_equal(similar, name->text)) /* it may be in another campaign than that of --in */
        return error_set(error, ERROR_INPUT, _("%s; did you mean \"%s\"?"), cause, similar);
    return error_set(error, ERROR_INPUT, _("%s; \"varscope report\" lists what has been measured"), cause);
}

/* A file of bare times, or a single command, gives its campaign and its benchmark one name. Then the name
 * means the campaign, unless the newest benchmark of that name has others beside it. */
static bool drop_namesake(const SelectionScope *scope, const char *text, StoreId *newest, GError **error)
{
    if (!newest[SELECT_CAMPAIGN] || !newest[SELECT_BENCHMARK])
        return true;
    g_autoptr(GPtrArray) own = store_series(scope_store(scope), newest[SELECT_CAMPAIGN], error);
    GPtrArray *others = own ? store_series(scope_store(scope), newest[SELECT_BENCHMARK], error) : NULL;
    if (!others)
        return false;
    bool alone = own->len > 0;
    g_ptr_array_extend_and_steal(own, others);
    for (guint i = 0; i < own->len; i++)
        alone = alone && g_str_equal(((const Series *)own->pdata[i])->name, text);
    if (alone)
        newest[SELECT_BENCHMARK] = 0;
    return true;
}

const char *selection_whole_name(const GPtrArray *names, const char *typed, GError **error)
{
    const char *nearest = NULL;
    for (guint i = 0; i < names->len; i++)
        if (!nearest || go_name_package_length(names->pdata[i]) < go_name_package_length(nearest))
            nearest = names->pdata[i];
    if (!nearest)
        return typed;
    g_autoptr(GString) package = g_string_new_len(nearest, (gssize)go_name_package_length(nearest));
    for (guint i = 0; i < names->len; i++) {
        const char *other = names->pdata[i];
        go_name_narrow_package(package, other);
        if (package->len == go_name_package_length(nearest))
            continue;
        g_autofree char *one = go_name_shorten(nearest, package->str);
        g_autofree char *another = go_name_shorten(other, package->str);
        error_set(error, ERROR_INPUT, _("\"%s\" is ambiguous; add its package, as in %s or %s"), typed, one,
                  another);
        return NULL;
    }
    return nearest;
}

/* Replaces a Go benchmark's short name by the whole one in the newest campaign that has such, if any has. */
static bool lengthen_name(const SelectionScope *scope, Name *name, StoreId *newest, GError **error)
{
    g_autoptr(GPtrArray) known = store_names(scope_store(scope), SERIES_BY_NAME, G_MAXSIZE, error);
    g_autoptr(GPtrArray) meant = g_ptr_array_new();
    if (!known)
        return false;
    for (guint i = 0; i < known->len; i++) {
        StoreId campaign = 0;
        if (go_name_matches(known->pdata[i], name->text, true) &&
            !find_newest(scope, &(SeriesFilter){SERIES_BY_NAME, known->pdata[i]}, 1, &campaign, error))
            return false;
        if (campaign > *newest)
            g_ptr_array_set_size(meant, 0);
        *newest = MAX(*newest, campaign);
        if (campaign && campaign == *newest)
            g_ptr_array_add(meant, known->pdata[i]);
    }
    name->text = g_intern_string(selection_whole_name(meant, name->text, error));
    return name->text != NULL;
}

static bool parse_name(const SelectionScope *scope, const char *text, Name *name, GError **error)
{
    *name = (Name){SELECT_KIND_COUNT, text, 0};
    for (SelectionKind kind = 0; kind < SELECT_KIND_COUNT; kind++)
        if (g_str_has_prefix(text, selection_prefixes[kind]))
            *name = (Name){kind, text + strlen(selection_prefixes[kind]), 0};
    if (name->kind == SELECT_FILE)
        return true;

    StoreId newest[SELECT_KIND_COUNT] = {0};
    for (SelectionKind kind = 0; kind < SELECT_FILE; kind++)
        if ((name->kind == kind || name->kind == SELECT_KIND_COUNT) &&
            !find_newest(scope, &(SeriesFilter){(SeriesField)kind, name->text}, 1, &newest[kind], error))
            return false;
    if (!drop_namesake(scope, name->text, newest, error))
        return false;
    const bool is_unknown = !newest[SELECT_CAMPAIGN] && !newest[SELECT_BENCHMARK] && !newest[SELECT_SYSTEM] &&
                            !newest[SELECT_PARAMETER] && !selection_is_file(text);
    if (is_unknown && scope_store(scope) &&
        (name->kind == SELECT_BENCHMARK || name->kind == SELECT_KIND_COUNT) &&
        !lengthen_name(scope, name, &newest[SELECT_BENCHMARK], error))
        return false;
    /* A benchmark is often named after its program, such as ./sort, and that is no file of results. */
    const bool is_program_alone =
        g_file_test(text, G_FILE_TEST_IS_REGULAR) && !newest[SELECT_CAMPAIGN] && !newest[SELECT_BENCHMARK];
    const bool is_file = name->kind == SELECT_KIND_COUNT && (selection_is_file(text) || is_program_alone);

    g_autoptr(GString) choices = g_string_new(NULL);
    size_t meanings = 0;
    for (SelectionKind kind = 0; kind < SELECT_KIND_COUNT; kind++) {
        if (kind == SELECT_FILE ? !is_file : !newest[kind])
            continue;
        g_autofree char *prefixed = g_strconcat(selection_prefixes[kind], text, NULL);
        g_autofree char *quoted = text_quote_word(prefixed);
        g_string_append_printf(choices, "%s%s", meanings++ ? ", " : "", quoted);
        *name = (Name){kind, name->text, newest[kind]};
    }
    if (meanings > 1)
        return error_set(error, ERROR_INPUT, _("\"%s\" is ambiguous; write one of: %s"), text, choices->str);
    return meanings == 1 || fail_unknown(scope, name, error);
}

static Selection *select_name(const SelectionScope *scope, const Name *name, GError **error)
{
    if (name->kind == SELECT_FILE)
        return read_file(scope, name->text, error);
    Store *store = scope_store(scope);
    if (name->kind == SELECT_CAMPAIGN)
        return selection_of_campaign(store, name->campaign, NULL, error);
    const SeriesFilter filter = {(SeriesField)name->kind, name->text};
    if (name->kind != SELECT_SYSTEM || scope_campaign(scope))
        return selection_of_campaign(store, name->campaign, &filter, error);

    g_autoptr(Selection) selection = selection_new(SELECT_SYSTEM, name->text, store);
    g_autoptr(GArray) campaigns = store_campaigns_on_system(store, name->text, error);
    if (!campaigns || !gather(selection, (const void *)campaigns->data, campaigns->len, &filter, error))
        return NULL;
    return g_steal_pointer(&selection);
}

Selection *selection_find(const SelectionScope *scope, const char *text, GError **error)
{
    Name name;
    return parse_name(scope, text, &name, error) ? select_name(scope, &name, error) : NULL;
}

static bool is_part_of_a_campaign(const Name *name)
{
    return name->kind == SELECT_BENCHMARK || name->kind == SELECT_PARAMETER;
}

/* In "compare sort sort-2", where sort-2 is the newest, "sort" means the one before it. */
static bool step_back(const SelectionScope *scope, Name *name, GError **error)
{
    StoreId before;
    if (!store_newest_campaign(scope_store(scope), &(SeriesFilter){SERIES_BY_CAMPAIGN, name->text}, 1,
                               name->campaign - 1, &before, error))
        return false;
    if (before)
        name->campaign = before;
    return true;
}

bool selection_find_pair(const SelectionScope *scope, const char *const texts[2], Selection *found[2],
                         GError **error)
{
    Name names[2];
    found[0] = found[1] = NULL;
    if (!parse_name(scope, texts[0], &names[0], error) || !parse_name(scope, texts[1], &names[1], error))
        return false;
    if (is_part_of_a_campaign(&names[0]) && is_part_of_a_campaign(&names[1])) {
        const SeriesFilter filters[] = {{(SeriesField)names[0].kind, names[0].text},
                                        {(SeriesField)names[1].kind, names[1].text}};
        StoreId with_both;
        if (!find_newest(scope, filters, 2, &with_both, error))
            return false;
        if (with_both)
            names[0].campaign = names[1].campaign = with_both;
    }
    if (names[0].kind == SELECT_CAMPAIGN && names[1].kind == SELECT_CAMPAIGN &&
        names[0].campaign == names[1].campaign && !g_str_equal(names[0].text, names[1].text) &&
        !(step_back(scope, &names[0], error) && step_back(scope, &names[1], error)))
        return false;
    g_autoptr(Selection) first = select_name(scope, &names[0], error);
    if (!first)
        return false;
    found[1] = select_name(scope, &names[1], error);
    if (found[1])
        found[0] = g_steal_pointer(&first);
    return found[1] != NULL;
}

Selection *selection_find_within(const SelectionScope *scope, const char *text, GError **error)
{
    Name name = {SELECT_CAMPAIGN, text, 0};
    if (!find_newest(scope, &(SeriesFilter){SERIES_BY_CAMPAIGN, text}, 1, &name.campaign, error) ||
        ((!name.campaign || selection_is_file(text)) && !parse_name(scope, text, &name, error)))
        return NULL;
    if (name.kind == SELECT_CAMPAIGN || name.kind == SELECT_FILE)
        return select_name(scope, &name, error);
    error_set(error, ERROR_INPUT, _("--in takes a campaign or a file, and \"%s\" is neither"), text);
    return NULL;
}
