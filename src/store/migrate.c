/* Fills in what store format 2 keeps as data, from the definitions and names of format 1. */
#include "base/error.h"
#include "base/units.h"
#include "base/yaml.h"
#include "store/campaigns.h"
#include "store/schema.h"
#include "store/sql.h"

static const char *text_of(const YamlNode *map, const char *key)
{
    const YamlNode *value = map ? yaml_get(map, key) : NULL;
    return value ? value->text : "";
}

/* Format 1 wrote a definition's entries out in full, and the parameters only at the end of their names. A
 * rerun takes them from the definition. Those names are escaped already. */
static void add_variant(YamlTree *tree, YamlNode *entry)
{
    const char *name = text_of(entry, "name");
    g_auto(Parameters) parameters = {0};
    g_autofree char *base_name = parameters_take_from_name(&parameters, name);
    if (parameters.count == 0 || g_str_equal(name, text_of(entry, "command")) ||
        g_str_equal(name, text_of(entry, "shell")))
        return;
    YamlNode *values = yaml_new(tree, NODE_MAP, entry->place),
             *variant = yaml_new(tree, NODE_MAP, entry->place);
    for (size_t i = 0; i < parameters.count; i++)
        yaml_set(tree, values, parameters.items[i].name,
                 yaml_new_text(tree, parameters.items[i].value, entry->place));
    yaml_set(tree, variant, "of", yaml_new_text(tree, base_name, entry->place));
    yaml_set(tree, variant, "with", values);
    yaml_set(tree, entry, "variant", variant);
}

static bool migrate_series(Store *store, const Campaign *campaign, const YamlNode *entries, GError **error)
{
    g_autoptr(GPtrArray) all = store_series(store, campaign->id, error);
    for (guint i = 0; all && i < all->len; i++) {
        Series *series = all->pdata[i];
        series->kind = SERIES_IMPORTED;
        if (entries && series->entry < yaml_count(entries))
            series->kind = yaml_get(yaml_item(entries, series->entry), "go") ? SERIES_GO : SERIES_COMMAND;
        series_infer_from_name(series);
        if (!store_describe_series(store, series, error))
            return false;
    }
    return all != NULL;
}

/* Format 1 named the second campaign that was called "sort" "sort-2", and the third "sort-3". */
static bool restore_given_name(Store *store, const Campaign *campaign, const char *defined_name,
                               GError **error)
{
    const char *dash = strrchr(campaign->name, '-');
    guint64 number;
    if (!dash || !g_ascii_string_to_unsigned(dash + 1, 10, 2, G_MAXINT, &number, NULL))
        return true;
    g_autofree char *stem = g_strndup(campaign->name, (size_t)(dash - campaign->name));
    gint64 earlier;
    if (!sql_get_integer(store, "SELECT count(*) FROM campaigns WHERE given_name = ? AND id < ?",
                         SQL_VALUES(sql_text(stem), sql_integer(campaign->id)), &earlier, error))
        return false;
    const bool reused = campaign->imported ? (guint64)earlier == number - 1 : g_str_equal(stem, defined_name);
    return !reused || (store_release_name(store, stem, error) &&
                       sql_run(store, "UPDATE campaigns SET given_name = ? WHERE id = ?",
                               SQL_VALUES(sql_text(stem), sql_integer(campaign->id)), error));
}

static bool migrate_campaign(Store *store, const Campaign *campaign, GError **error)
{
    g_autofree char *definition = store_campaign_definition(store, campaign->id, error);
    if (!definition)
        return false;
    g_autoptr(YamlTree) tree = yaml_tree_new();
    YamlNode *root = (YamlNode *)yaml_parse(tree, "", definition, strlen(definition), NULL);
    const YamlNode *entries = root ? yaml_get(root, "benchmarks") : NULL;
    if (!migrate_series(store, campaign, entries, error) ||
        !restore_given_name(store, campaign, text_of(root, "name"), error))
        return false;
    if (!entries)
        return true;

    /* Nothing says whether it came from a command line. Benchmarks without names of their own mostly did. */
    bool all_unnamed = true;
    for (size_t i = 0; i < yaml_count(entries); i++) {
        YamlNode *entry = (YamlNode *)yaml_item(entries, i);
        const char *line = text_of(entry, yaml_get(entry, "shell") ? "shell" : "command");
        all_unnamed = all_unnamed && *line && g_str_has_prefix(text_of(entry, "name"), line);
        add_variant(tree, entry);
    }
    const bool until_decided = g_str_equal(text_of(root, "until_decided"), "true");
    const bool against_first = until_decided || all_unnamed;
    double margin_percent;
    if (!units_parse_percent(text_of(root, "margin"), &margin_percent, NULL))
        margin_percent = MARGIN_PERCENT_DEFAULT;
    yaml_set(tree, root, "against_first", yaml_new_text(tree, against_first ? "true" : "false", root->place));
    g_autofree char *rewritten = yaml_to_text(root);
    return store_set_definition(store, campaign->id, rewritten, error) &&
           sql_run(
               store,
               "UPDATE campaigns SET margin_percent = ?, until_decided = ?, against_first = ? WHERE id = ?",
               SQL_VALUES(sql_real(margin_percent), sql_integer(until_decided), sql_integer(against_first),
                          sql_integer(campaign->id)),
               error);
}

bool migrate_format_1(Store *store, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns(store, error);
    for (guint i = 0; campaigns && i < campaigns->len; i++)
        if (!migrate_campaign(store, campaigns->pdata[i], error))
            return false;
    return campaigns != NULL;
}
