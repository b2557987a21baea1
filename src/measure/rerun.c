#include "measure/rerun.h"

#include "base/error.h"
#include "measure/control.h"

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
    g_free(spec->name);
    spec->name = g_utf8_make_valid(name ? name : old->given_name, -1);
    return control_start(store, spec, error);
}
