#include "study/idle.h"

#include "store/campaigns.h"

enum { POLL_US = 200000 };

/* Sets `*name` to that of a campaign in the way, or to NULL. */
static bool find_busy_campaign(Store *store, char **name, GError **error)
{
    *name = NULL;
    g_autoptr(GPtrArray) campaigns = store_campaigns(store, error);
    for (size_t i = 0; campaigns && i < campaigns->len && !*name; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        if ((campaign->state == CAMPAIGN_RUNNING || campaign->state == CAMPAIGN_WAITING) &&
            !campaign->machines.all_elsewhere && g_strcmp0(campaign->host, g_get_host_name()) == 0)
            *name = g_strdup(campaign->name);
    }
    return campaigns != NULL;
}

bool wait_until_idle(Store *store, const Progress *progress, WaitReporter report, void *data, GError **error)
{
    g_autofree char *reported = NULL;
    for (;;) {
        char *busy = NULL;
        const bool going_on = !progress_cancelled(progress, error) && find_busy_campaign(store, &busy, error);
        if (g_strcmp0(busy, reported) != 0)
            report(busy, data);
        g_free(reported);
        reported = busy;
        if (!busy)
            return going_on;
        g_usleep(POLL_US);
    }
}
