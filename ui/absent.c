#include "base/error.h"
#include "ui/dashboard.h"

bool dashboard_run(G_GNUC_UNUSED const char *store_path, G_GNUC_UNUSED StoreId campaign,
                   G_GNUC_UNUSED StoreId *last_shown, GError **error)
{
    return error_set(error, ERROR_FAILED, _("there is no dashboard yet; use --batch"));
}
