#include "formats/table_nights.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/paths.h"
#include "store/history.h"

enum { REVISION_IN_NAME = 12 };

/* From a campaign's first row. */
typedef struct {
    char *campaign, *revision, *date;
} Night;

struct TableNights {
    GPtrArray *all;
    GHashTable *by_key; /* the campaign's cell, or the revision with the day */
    GHashTable *names;  /* that were made up */
    GString *key;
};

static void night_free(void *data)
{
    Night *night = data;
    g_free(night->campaign);
    g_free(night->revision);
    g_free(night->date);
    g_free(night);
}

TableNights *table_nights_new(void)
{
    TableNights *nights = g_new(TableNights, 1);
    *nights = (TableNights){g_ptr_array_new_with_free_func(night_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                            g_hash_table_new(g_str_hash, g_str_equal), g_string_new(NULL)};
    return nights;
}

void table_nights_free(TableNights *nights)
{
    g_ptr_array_unref(nights->all);
    g_hash_table_unref(nights->by_key);
    g_hash_table_unref(nights->names);
    g_string_free(nights->key, TRUE);
    g_free(nights);
}

/* How much of a date's text tells the day. A bare number may be each run's own time, so it tells none. */
static size_t day_length(const char *date)
{
    const char *colon = strchr(date, ':');
    if (!colon)
        return strlen(date) > 8 && date[strspn(date, "0123456789")] == '\0' ? 0 : strlen(date);
    while (colon > date && g_ascii_isdigit(colon[-1]))
        colon--;
    return (size_t)(colon - date);
}

/* FILE-REVISION, so that `history FILE` finds them all. The importer puts a given name in front itself. */
static char *make_up_name(TableNights *nights, const Importer *importer, const char *revision)
{
    g_autofree char *file = paths_stem(importer->input->name);
    const bool is_hash = revision[strspn(revision, "0123456789abcdef")] == '\0';
    g_autofree char *stem =
        g_strdup_printf("%s%s%.*s", importer->options->name ? "" : file, importer->options->name ? "" : "-",
                        is_hash ? REVISION_IN_NAME : (int)strlen(revision), revision);
    char *name = g_strdup(stem);
    for (guint again = 2; g_hash_table_contains(nights->names, name); again++) {
        g_free(name);
        name = g_strdup_printf("%s.%u", stem, again);
    }
    g_hash_table_add(nights->names, name);
    return name;
}

const char *table_nights_campaign(TableNights *nights, RunsTable *table)
{
    const char *campaign = table_role_text(table, ROLE_CAMPAIGN);
    const char *revision = table_role_text(table, ROLE_REVISION), *date = table_role_text(table, ROLE_DATE);
    if (!*revision && !(*campaign && *date))
        return campaign;
    g_string_assign(nights->key, campaign);
    if (!*campaign)
        g_string_append_len(g_string_append_c(g_string_append(nights->key, revision), '\n'), date,
                            (gssize)day_length(date));
    Night *night = g_hash_table_lookup(nights->by_key, nights->key->str);
    if (!night) {
        night = g_new(Night, 1);
        *night = (Night){*campaign ? g_strdup(campaign) : make_up_name(nights, table->importer, revision),
                         *revision ? g_utf8_make_valid(revision, -1) : NULL, g_strdup(date)};
        g_ptr_array_add(nights->all, night);
        g_hash_table_insert(nights->by_key, g_strdup(nights->key->str), night);
    }
    return night->campaign;
}

/* Returns the first date that cannot be read in that order, or NULL. `dates_us` has 0 where there is none. */
static const char *read_dates(const GPtrArray *all, DateOrder order, gint64 *dates_us)
{
    for (guint i = 0; i < all->len; i++) {
        const char *date = ((const Night *)all->pdata[i])->date;
        if (*date && !dates_parse(date, order, &dates_us[i]))
            return date;
    }
    return NULL;
}

bool table_nights_store(const TableNights *nights, const RunsTable *table, GError **error)
{
    const GPtrArray *all = nights->all;
    Importer *importer = table->importer;
    g_autofree gint64 *day_first = g_new0(gint64, all->len), *month_first = g_new0(gint64, all->len);
    const char *not_day_first = read_dates(all, DATE_DAY_FIRST, day_first);
    const char *not_month_first = read_dates(all, DATE_MONTH_FIRST, month_first);
    const bool unreadable = not_day_first && not_month_first;
    const char *header =
        table->by_role[ROLE_DATE] == NO_COLUMN ? "" : csv_header(table->csv, table->by_role[ROLE_DATE]);
    if (unreadable && table->by_role[ROLE_REVISION] != NO_COLUMN)
        return error_set(error, ERROR_INPUT,
                         _("%s: \"%s\" in column \"%s\" is not a date; write it like 2026-04-20"),
                         importer->input->name, not_day_first, header);
    if (unreadable)
        importer_add_notice(importer, _("\"%s\" is not a date, so the column \"%s\" was left out."),
                            not_day_first, header);
    for (guint i = 0; i < all->len && !unreadable; i++) {
        const Night *night = all->pdata[i];
        if (!not_day_first && !not_month_first && day_first[i] != month_first[i])
            return error_set(error, ERROR_INPUT,
                             _("%s: in column \"%s\", \"%s\" could start with the day or the month; write "
                               "dates like 2026-04-20"),
                             importer->input->name, header, night->date);
        const StoreId *campaign = g_hash_table_lookup(importer->campaigns, night->campaign);
        if (campaign && !store_set_origin(importer->store, *campaign, night->revision,
                                          not_day_first ? month_first[i] : day_first[i], error))
            return false;
    }
    return true;
}
