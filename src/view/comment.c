#include "view/comment.h"

#include "base/error.h"
#include "machine/record.h"
#include "results/gates.h"
#include "view/comparison_words.h"
#include "view/comparisons.h"
#include "view/report.h"
#include "view/revisions.h"

static bool needs_a_look(const ComparisonRow *row)
{
    const Outcome outcome = row->comparison->outcome;
    return outcome == OUTCOME_SLOWER || outcome == OUTCOME_FASTER ||
           gate_judge_comparison(row->comparison) != GATE_PASSED;
}

static void add_rows(const Comparisons *comparisons, bool open, Document *document)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    bool any_undecided = false;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        if (needs_a_look(row) != open || comparisons_same_memory(comparisons, row))
            continue;
        g_ptr_array_add(rows, (void *)row);
        any_undecided |= row->comparison->outcome == OUTCOME_UNDECIDED;
    }
    if (rows->len == 0)
        return;
    Comparisons part = *comparisons;
    part.rows = rows;
    g_autofree char *title =
        g_strdup_printf(any_undecided ? _("%u with no clear change") : _("%u unchanged"), rows->len);
    document_table(open ? document : document_folded(document, title), comparisons_whole_table(&part, true));
}

/* "30 runs", or "30 to 45 runs" of each benchmark. */
static char *describe_runs(const Comparisons *comparisons, const char *name)
{
    size_t fewest = G_MAXSIZE, most = 0;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            const Series *series = comparisons_row(comparisons, i)->sides[side]->series;
            if (name && g_strcmp0(parameters_get(&series->parameters, REVISION_PARAMETER), name) != 0)
                continue;
            fewest = MIN(fewest, series->good_runs);
            most = MAX(most, series->good_runs);
        }
    }
    return fewest < most ? g_strdup_printf(_("%zu to %zu runs"), fewest, most)
                         : g_strdup_printf(ngettext("%zu run", "%zu runs", most), most);
}

static void add_sides(const Campaign *campaign, const Comparisons *comparisons, Document *document)
{
    for (guint i = 0; comparisons->revisions && i < comparisons->revisions->len; i++) {
        const Revision *revision = comparisons->revisions->pdata[i];
        g_autofree char *commit = commit_describe(&revision->commit),
                        *runs = describe_runs(comparisons, revision->name);
        document_fact(document, revision_label(revision->name), STYLE_PLAIN, "%s; %s", commit, runs);
    }
    if (comparisons->revisions)
        return;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        g_autofree char *name = comparisons_side_name(comparisons, side);
        document_fact(document, side == SIDE_A ? "A" : "B", STYLE_PLAIN, "%s", name);
    }
    g_autofree char *commit = campaign->commit.id ? commit_describe(&campaign->commit) : NULL;
    g_autofree char *runs = describe_runs(comparisons, NULL);
    if (commit)
        document_fact(document, _("Commit"), STYLE_PLAIN, "%s", commit);
    document_fact(document, _("Each"), STYLE_PLAIN, "%s", runs);
}

static bool add_machines(Store *store, const Comparisons *comparisons, Document *document, GError **error)
{
    const GPtrArray *all = comparisons_selection(comparisons, SIDE_A)->series;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        if (!g_hash_table_add(seen, series->system))
            continue;
        g_autofree char *record = store_machine_record(store, series->campaign, series->system, error);
        if (!record)
            return false;
        g_autoptr(GPtrArray) rows = machine_record_rows(record);
        g_autoptr(GString) text = g_string_new(series->system);
        for (guint j = 0; j < rows->len; j++) {
            const MachineRow *row = rows->pdata[j];
            if (g_str_equal(row->label, _("CPU")) || g_str_equal(row->label, _("Kernel")))
                g_string_append_printf(text, ", %s", row->value);
        }
        document_fact(document, _("Machine"), STYLE_PLAIN, "%s", text->str);
    }
    return true;
}

bool comment_write(Store *store, const Campaign *campaign, const ResultOptions *results,
                   const Comparisons *comparisons, Document *document, GError **error)
{
    const ReportOptions tables = {REPORT_COMMENT, .results = *results};
    if (comparisons->rows->len == 0 || campaign->is_bisection)
        return report_write(store, campaign, &tables, comparisons, document, NULL, error);
    comparisons_add_failed(comparisons, document);
    comparisons_add_answer(comparisons, document);
    add_rows(comparisons, true, document);
    add_rows(comparisons, false, document);
    comparisons_add_notes(comparisons, NULL, document);
    if (!revisions_add_left_out(store, campaign, document, error))
        return false;
    if (campaign->state != CAMPAIGN_DONE)
        document_print(document, STYLE_WARNING, _("The campaign is %s."), campaign_state_label(campaign));
    document_gap(document);
    add_sides(campaign, comparisons, document);
    return add_machines(store, comparisons, document, error);
}
