#include "measure/rerun.h"

#include "base/error.h"
#include "measure/control.h"

/* Whether the name is the definition's, with the number that the store gave it: "sort-2" leads to "sort-3".
 */
static bool is_numbered(const char *name, const char *stem)
{
    if (!g_str_has_prefix(name, stem))
        return false;
    const char *rest = name + strlen(stem);
    return *rest == '-' && g_ascii_string_to_unsigned(rest + 1, 10, 2, G_MAXUINT, NULL, NULL);
}

StoreId rerun_campaign(Store *store, StoreId campaign, const char *name, GError **error)
{
    g_autoptr(Campaign) old = store_campaign(store, campaign, error);
    if (!old)
        return 0;
    if (!old->host)
        return error_set(error, ERROR_INPUT, _("\"%s\" was imported, so it cannot be run"), old->name);
    if (name && !*name)
        return error_set(error, ERROR_INPUT, _("the new name is empty; give at least one character"));
    g_autofree char *definition = store_campaign_definition(store, campaign, error);
    g_autoptr(CampaignSpec) spec = definition ? spec_from_text(definition, error) : NULL;
    if (!spec)
        return 0;
    if (name || !is_numbered(old->name, spec->name)) {
        g_free(spec->name);
        spec->name = g_utf8_make_valid(name ? name : old->name, -1);
    }
    return control_start(store, spec, error);
}
