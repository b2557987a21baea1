#include "measure/doctor.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/commands.h"
#include "render/text_table.h"
#include "spec/events.h"
#include "store/campaigns.h"

/* Below this many columns for the text, it goes under its topic. */
enum { NARROWEST_TEXT = 30, INDENT = 4 };

static bool campaign_is_measuring(Invocation *call)
{
    if (!g_file_test(call->store_path, G_FILE_TEST_EXISTS))
        return false;
    Store *store = cli_store(call, NULL); /* a broken store must not keep the doctor away */
    g_autoptr(GPtrArray) campaigns = store ? store_campaigns(store, NULL) : NULL;
    for (size_t i = 0; campaigns && i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        if (campaign->state == CAMPAIGN_RUNNING && !campaign->machines.all_elsewhere)
            return true;
    }
    return false;
}

static void add_findings_json(json_object *list, const GPtrArray *findings)
{
    for (size_t i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_object *item = json_append_object(list);
        json_set_text(item, "topic", finding->id);
        json_set_text(item, "level", finding_level_name(finding->level));
        json_set_text(item, "seen", finding->seen);
        json_set_text(item, "why", finding->why);
        json_set_text(item, "cure", finding->cure);
    }
}

static void add_counters_json(json_object *list, const Counters *counters)
{
    static const char *const states[] = {[COUNTER_AVAILABLE] = "available",
                                         [COUNTER_ABSENT] = "absent",
                                         [COUNTER_DENIED] = "denied",
                                         [COUNTER_UNKNOWN] = "unknown",
                                         [COUNTER_OTHER_CPU] = "other_cpu"};
    static const char *const scopes[] = {
        [SCOPE_WITH_KERNEL] = "user_and_kernel", [SCOPE_USER_ONLY] = "user", [SCOPE_FROM_USAGE] = "rusage"};
    for (const Counter *counter = counters->items; counter < counters->items + counters->count; counter++) {
        json_object *item = json_append_object(list);
        json_set_text(item, "name", counter->name);
        json_set_text(item, "state", states[counter->state]);
        json_set_text(item, "scope", counter->state == COUNTER_AVAILABLE ? scopes[counter->scope] : NULL);
    }
}

static void print_json(const DoctorReport *checkup)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "level", finding_level_name(checkup->level));
    json_object_object_add(root, "machine", json_tokener_parse(checkup->machine_json));
    add_findings_json(json_set_array(root, "findings"), checkup->findings);
    add_counters_json(json_set_array(root, "counters"), checkup->counters);
    json_set_number(root, "launch_cost", checkup->launch_cost_s);
    json_set_number(root, "noise", checkup->noise_percent);
    cli_print_json(root);
}

static void write_machine(GString *out, const char *machine_json, size_t width)
{
    g_autoptr(GPtrArray) rows = machine_record_rows(machine_json);
    g_autoptr(TextTable) table = text_table_new((TextColumn[]){{"", COLUMN_TEXT}, {"", COLUMN_NAME}, {0}});
    for (size_t i = 0; i < rows->len; i++) {
        const MachineRow *row = rows->pdata[i];
        text_table_add(table, "%s", row->label);
        text_table_add(table, "%s", row->value);
    }
    g_string_append_printf(out, "%s\n", _("Machine"));
    text_table_write(table, out, width);
}

static void write_counters(GString *out, const Counters *counters, size_t width)
{
    if (counters->count == 0)
        return;
    g_autoptr(TextTable) table = text_table_new((TextColumn[]){{"", COLUMN_NAME}, {"", COLUMN_TEXT}, {0}});
    for (size_t i = 0; i < counters->count; i++) {
        text_table_add(table, "%s", counters->items[i].name);
        text_table_add(table, "%s", counter_describe(&counters->items[i]));
    }
    g_string_append_printf(out, "\n%s\n", _("Counters"));
    text_table_write(table, out, width);
}

static void write_finding(GString *out, const Finding *finding, size_t topic_width, size_t width)
{
    static const char *const marks[] = {[FINDING_OK] = "✓", [FINDING_NOTE] = "·", [FINDING_WARNING] = "!"};
    const int padding = (int)(topic_width - text_width(finding->topic));
    g_autofree char *lead =
        g_strdup_printf("  %s %s%*s  ", marks[finding->level], finding->topic, padding, "");
    text_paragraph_write(out, lead, finding->seen, width);

    g_autofree char *indent =
        g_strnfill(text_width(lead) + NARROWEST_TEXT <= width ? text_width(lead) : INDENT, ' ');
    g_autofree char *arrow = g_strconcat(indent, "→ ", NULL);
    if (finding->why)
        text_paragraph_write(out, indent, finding->why, width);
    if (finding->cure)
        text_paragraph_write(out, arrow, finding->cure, width);
}

static void print_text(const DoctorReport *checkup, bool campaign_measures)
{
    const size_t width = cli_width();
    g_autoptr(GString) out = g_string_new(NULL);
    write_machine(out, checkup->machine_json, width);
    write_counters(out, checkup->counters, width);

    size_t topic_width = 0;
    for (size_t i = 0; i < checkup->findings->len; i++)
        topic_width = MAX(topic_width, text_width(((const Finding *)checkup->findings->pdata[i])->topic));
    g_string_append_printf(out, "\n%s\n", _("Findings"));
    for (size_t i = 0; i < checkup->findings->len; i++)
        write_finding(out, checkup->findings->pdata[i], topic_width, width);

    g_string_append_c(out, '\n');
    if (campaign_measures)
        text_paragraph_write(
            out, "", _("Launch cost and noise were not timed, as that would disturb the running campaign."),
            width);
    text_paragraph_write(out, "", checkup->summary, width);
    cli_print("%s", out->str);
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
        G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, options, error))
        return EXIT_USAGE;
    g_auto(GStrv) names = read_counter_names(counters, error);
    if (!names)
        return EXIT_USAGE;

    const bool campaign_measures = !quick && campaign_is_measuring(call);
    g_autoptr(DoctorReport) checkup =
        doctor_run(quick || campaign_measures ? DOCTOR_LOOK : DOCTOR_MEASURE, (const char *const *)names);
    if (call->json)
        print_json(checkup);
    else
        print_text(checkup, campaign_measures);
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
