#include "measure/calibrate.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/units.h"
#include "machine/record.h"
#include "measure/control.h"
#include "store/models.h"

/* Of the notice that holds the outcome. */
#define CALIBRATING_TOPIC "calibration"

enum { ADVISED_RUNS = 100 };

static CampaignSpec *read_suite(const SpecFlags *given, GError **error)
{
    SpecFlags flags = *given;
    flags.values = g_environ_setenv(g_strdupv(given->values), "budget", CALIBRATING_BUDGET, FALSE);
    spec_flags_set(&flags, "name", "calibration");
    g_autofree char *path = paths_data("calibration/suite.yaml");
    CampaignSpec *spec = spec_from_file(path, &flags, error);
    g_strfreev(flags.values);
    return spec;
}

static char *name_systems(const CampaignSpec *spec)
{
    g_autoptr(MachineRecord) machine = machine_record_read(MACHINE_ROOT);
    GString *names = g_string_new(NULL);
    for (guint i = 0; i < spec->systems->len; i++) {
        const char *name = ((const SystemSpec *)spec->systems->pdata[i])->name;
        g_string_append_printf(names, "%s%s", i ? ", " : "", name ? name : machine->short_name);
    }
    return g_string_free(names, FALSE);
}

static StoreId start_suite(Store *store, const char *system, const CampaignSpec *spec, GError **error)
{
    const StoreId campaign = control_start(store, spec, error);
    return campaign && store_add_calibration(store, campaign, system, error) ? campaign : 0;
}

static bool abandon_suite(Store *store, const Campaign *campaign, GError **error)
{
    return (!campaign_is_live(campaign) || control_stop(store, campaign->id, error)) &&
           store_drop_calibration(store, campaign->id, error);
}

static bool continue_suite(Store *store, const Campaign *campaign, GError **error)
{
    return campaign->state == CAMPAIGN_DONE || campaign->state == CAMPAIGN_RUNNING ||
           campaign->state == CAMPAIGN_WAITING || control_resume(store, campaign->id, error);
}

StoreId calibrating_open(Store *store, const SpecFlags *flags, bool restart, char **continued, GError **error)
{
    g_autoptr(CampaignSpec) spec = read_suite(flags, error);
    if (!spec)
        return 0;
    g_autofree char *system = name_systems(spec);
    StoreId id;
    if (!store_newest_calibration(store, system, false, &id, error))
        return 0;
    if (!id)
        return start_suite(store, system, spec, error);
    g_autoptr(Campaign) unfinished = store_campaign(store, id, error);
    if (!unfinished)
        return 0;
    if (!restart) {
        *continued = g_strdup(unfinished->name);
        return continue_suite(store, unfinished, error) ? id : 0;
    }
    const StoreId fresh = start_suite(store, system, spec, error);
    return fresh && abandon_suite(store, unfinished, error) ? fresh : 0;
}

static bool explain_too_few(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    size_t most = 0;
    for (size_t i = 0; i < benchmarks->len; i++)
        most = MAX(most, ((const Series *)benchmarks->pdata[i])->good_runs);
    if (most == 0 || most >= DATASET_MIN_RUNS)
        return error_set(
            error, ERROR_FAILED,
            _("too few benchmarks got the %d good runs that it takes to learn from them; \"varscope "
              "report %s\" says whether they failed or need a larger budget"),
            DATASET_MIN_RUNS, campaign->name);
    return error_set(error, ERROR_FAILED,
                     _("too few runs to learn from: it takes %d of each benchmark, and they got up to %zu; a "
                       "budget of %s would give about %d"),
                     DATASET_MIN_RUNS, most,
                     units_format_clock(ceil(campaign->elapsed_s * ADVISED_RUNS / (double)most)).text,
                     ADVISED_RUNS);
}

static bool check_runs(Store *store, StoreId id, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Dataset) dataset = calibration_dataset(store, id, NULL, NULL, &cause);
    if (dataset)
        return true;
    if (!g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    return campaign && store_drop_calibration(store, id, error) && explain_too_few(store, campaign, error);
}

GPtrArray *calibrating_finish(Store *store, StoreId campaign, guint64 seed, Progress *progress,
                              GError **error)
{
    g_autoptr(GPtrArray) calibrations =
        check_runs(store, campaign, error) ? calibration_judge(store, campaign, seed, progress, error) : NULL;
    g_autoptr(GString) outcome = g_string_new(NULL);
    for (guint i = 0; calibrations && i < calibrations->len; i++) {
        g_autofree char *sentences = calibration_describe(calibrations->pdata[i]);
        g_string_append_printf(outcome, "%s%s", i ? " " : "", sentences);
    }
    return calibrations && store_add_notice(store, campaign, 0, CALIBRATING_TOPIC, outcome->str, error)
               ? g_steal_pointer(&calibrations)
               : NULL;
}

static const char *find_outcome(const GPtrArray *notices)
{
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (g_str_equal(notice->topic, CALIBRATING_TOPIC))
            return notice->text;
    }
    return NULL;
}

char *calibrating_outcome(Store *store, StoreId campaign)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign, NULL);
    return notices ? g_strdup(find_outcome(notices)) : NULL;
}

const char *calibrating_target(const GPtrArray *notices, const GPtrArray *series)
{
    for (guint i = find_outcome(notices) ? 1 : series->len; i < series->len; i++) {
        const Series *first = series->pdata[0], *other = series->pdata[i];
        if (other->good_runs > 0 && !g_str_equal(other->system, first->system))
            return other->system;
    }
    return NULL;
}
