/* Histories as one document: the answer, the worst changes, and the plots. */
#include "view/history.h"

#include "base/error.h"

Document *histories_document(const Histories *histories, size_t most_rows, size_t most_plotted)
{
    Document *document = document_new();
    g_autoptr(GString) title = g_string_new(NULL);
    g_string_printf(title, histories->name ? _("History of %s") : _("History of all campaigns"),
                    histories->name);
    if (!g_str_equal(histories->metric, METRIC_TIME))
        g_string_append_printf(title, ": %s", histories->metric);
    g_autofree char *overview = histories_overview(histories);
    document_title(document, title->str);
    document_paragraph(document, STYLE_STRONG, overview);
    histories_add_notes(histories, most_rows / 4, document);

    const guint changes = histories->changes->len, count = histories->histories->len;
    if (count > 1 && changes > 0)
        document_table(document, histories_changes_table(histories, most_rows));
    else if (count > 1 && count <= most_rows)
        document_table(document, histories_table(histories));
    if (count > 1 && changes > most_rows)
        document_print(document, STYLE_FAINT,
                       _("These are the worst %zu of %u changes; --details shows all."), most_rows, changes);
    for (guint i = 0; i < MIN(most_plotted, count); i++) {
        const History *history = histories->histories->pdata[i];
        const bool brief = most_plotted == HISTORY_PLOTS_IN_TEXT && count > 1;
        if (history->points->len < 2 || (brief && changes > 0 && !history->worst))
            continue;
        g_autofree char *name = history_title(histories, history);
        Document *section = document_section(document, name, NULL);
        document_figure(section, history_level_figure(histories, history));
        if (!brief || (history->worst && history->worst->kind != CHANGE_LEVEL)) {
            document_gap(section);
            document_figure(section, history_spread_figure(histories, history));
        }
        history_add_findings(histories, history, section);
    }
    return document;
}
