#include "view/doctor.h"
#include "cli/commands.h"
#include "cli/show.h"
#include "spec/events.h"
#include "store/campaigns.h"
#include "json/doctor.h"

static bool campaign_is_measuring(Invocation *call)
{
    if (!g_file_test(call->store_path, G_FILE_TEST_EXISTS))
        return false;
    Store *store = cli_store(call, NULL); /* a broken store must not keep the doctor away */
    g_autoptr(GPtrArray) campaigns = store ? store_unfinished_campaigns(store, NULL) : NULL;
    for (size_t i = 0; campaigns && i < campaigns->len; i++)
        if (campaign_measures_here(campaigns->pdata[i]))
            return true;
    return false;
}

static void print_text(const DoctorReport *report, bool campaign_measures)
{
    g_autoptr(Document) document = document_new();
    doctor_write_machine(report, _("Machine"), document);
    document_heading(document, _("Findings"));
    doctor_write_findings(report, document);
    document_gap(document);
    doctor_write_summary(report, campaign_measures, document);
    show_document(document);
}

/* NULL on an error. */
static char **read_counter_names(const char *list, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : EVENTS_DEFAULT, ",", -1);
    for (char **name = names; *name; name++) {
        if (!events_check(g_strstrip(*name), error)) {
            g_prefix_error(error, "--counters: ");
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}

static ExitStatus run_doctor(Invocation *call, GError **error)
{
    g_autofree char *counters = NULL;
    gboolean quick = false;
    const GOptionEntry options[] = {
        {"counters", 0, 0, G_OPTION_ARG_FILENAME, &counters,
         N_("Try these sets or events, with commas between them (default: default)"), N_("SET")},
        {"quick", 0, 0, G_OPTION_ARG_NONE, &quick, N_("Do not time launch cost and noise"), NULL},
        {0}};
    if (!cli_parse(call, options, error))
        return EXIT_USAGE;
    g_auto(GStrv) names = read_counter_names(counters, error);
    if (!names)
        return EXIT_USAGE;

    const bool campaign_measures = !quick && campaign_is_measuring(call);
    g_autoptr(DoctorReport) report =
        doctor_run(quick || campaign_measures ? DOCTOR_LOOK : DOCTOR_MEASURE, (const char *const *)names);
    if (call->json)
        cli_print_json(doctor_to_json(report));
    else
        print_text(report, campaign_measures);
    return EXIT_DONE;
}

const Command command_doctor = {
    .name = "doctor",
    .usage = "",
    .summary = N_("Show which counters work here, and what makes this machine noisy"),
    .details = N_("It changes nothing: each finding says what you can do. The bundled sets of counters are\n"
                  "default, software, intel-icelake and amd-zen3.\n"),
    .prints_results = true,
    .run = run_doctor,
};
