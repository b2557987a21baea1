#include "view/doctor.h"

#include "base/error.h"
#include "store/raw.h"

static const struct {
    const char *symbol;
    Style style;
} levels[] = {
    [FINDING_OK] = {"✓", STYLE_GOOD},
    [FINDING_NOTE] = {"·", STYLE_STRONG},
    [FINDING_WARNING] = {"!", STYLE_WARNING},
};

Facts *machine_facts(const char *record)
{
    g_autoptr(GPtrArray) rows = machine_record_rows(record);
    Facts *facts = rows->len > 0 ? facts_new() : NULL;
    for (guint i = 0; i < rows->len; i++) {
        const MachineRow *row = rows->pdata[i];
        facts_add(facts, row->label, STYLE_PLAIN, "%s", row->value);
    }
    return facts;
}

void doctor_write_machine(const DoctorReport *report, const char *heading, Document *document)
{
    document_heading(document, heading);
    document_facts(document, machine_facts(report->machine_json));
    if (report->counters->count > 0)
        document_heading(document, _("Counters"));
    for (size_t i = 0; i < report->counters->count; i++) {
        const Counter *counter = &report->counters->items[i];
        document_fact(document, counter->name, counter->state == COUNTER_AVAILABLE ? STYLE_GOOD : STYLE_FAINT,
                      "%s", counter_describe(counter));
    }
}

void doctor_write_findings(const DoctorReport *report, Document *document)
{
    for (int level = FINDING_WARNING; level >= FINDING_OK; level--) {
        for (guint i = 0; i < report->findings->len; i++) {
            const Finding *finding = report->findings->pdata[i];
            if ((int)finding->level != level)
                continue;
            g_autofree char *label = g_strjoin(" ", levels[level].symbol, finding->topic, NULL);
            document_fact(document, label, STYLE_PLAIN, "%s", finding->seen)->label_style =
                levels[level].style;
            if (finding->why)
                document_fact(document, "", STYLE_FAINT, "%s", finding->why);
            if (finding->cure)
                document_fact(document, "", STYLE_STRONG, "→ %s", finding->cure);
        }
    }
}

void doctor_write_summary(const DoctorReport *report, bool campaign_measures, Document *document)
{
    document_print(document, levels[report->level].style, "%s %s", levels[report->level].symbol,
                   report->summary);
    if (campaign_measures)
        document_paragraph(
            document, STYLE_FAINT,
            _("Launch cost and noise were not timed, as that would disturb the running campaign."));
}

/* A campaign that was resumed has several records of a node, and the last stands for them. */
bool machines_write(Store *store, const Campaign *campaign, Document *document, GError **error)
{
    g_autoptr(GPtrArray) machines = store_machines(store, campaign->id, error);
    if (!machines)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = machines->len; i-- > 0;) {
        const StoredMachine *machine = machines->pdata[i];
        if (!g_hash_table_add(seen, g_strjoin("\n", machine->system, machine->node, NULL)))
            continue;
        g_autofree char *title = g_strdup_printf(_("Measured on %s"), machine->system);
        document_facts(document_section(document, title, NULL), machine_facts(machine->record));
    }
    return true;
}
