/* A whole study as one document, from the parts that the other study files describe. */
#include "view/study.h"

#include "base/error.h"

#include <math.h>

enum { FEW_LEADERBOARDS = 4 };

/* In short, as in "rf+smote, 10%, i=30, rciw_mj". Without a result, what the file asked for. */
static char *published_subject(const PublishedScore *published, const StudyResult *result)
{
    const unsigned shown =
        FACET(THRESHOLD) | FACET(ITERATIONS) | FACET(MEASURE) | FACET(WITHOUT) | FACET(FROM) | FACET(TO);
    GString *text = g_string_new(result ? result->name : NULL);
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        const char *value = result ? result->facets.of[facet] : published->facets.of[facet];
        if (!value || (result && !(shown >> facet & 1) &&
                       (FACETS_OF_MODEL >> facet & 1 || !published->facets.of[facet])))
            continue;
        static const char *const formats[FACET_COUNT] = {[FACET_THRESHOLD] = "%s%%",
                                                         [FACET_ITERATIONS] = "i=%s",
                                                         [FACET_WITHOUT] = N_("without %s"),
                                                         [FACET_RUNS] = N_("%s runs"),
                                                         [FACET_TO] = N_("to %s")};
        g_string_append(text, text->len ? ", " : "");
        g_string_append_printf(text, formats[facet] ? _(formats[facet]) : "%s", value);
    }
    return g_string_free(text, FALSE);
}

static void write_published(Document *document, const Findings *findings, const StudyFile *file)
{
    if (!file || file->published->len + file->notes->len == 0)
        return;
    document_heading(document, file->published->len ? _("Beside the published figures") : _("Notes"));
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){C_("of a published score", "Source"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Model and setting"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Score"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Published"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Ours"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Difference"), COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .key = "verdict"});
    size_t found = 0, differing = 0;
    for (size_t i = 0; i < file->published->len; i++) {
        const PublishedScore *published = &g_array_index(file->published, PublishedScore, i);
        const StudyResult *result = published_find(published, findings);
        const double ours = result ? result->scores[published->score] : NAN;
        const bool differs = fabs(ours - published->value) > published->tolerance;
        g_autofree char *subject = published_subject(published, result);
        table_text(table, STYLE_PLAIN, "%s", published->source ? published->source : "");
        table_text(table, STYLE_PLAIN, "%s", subject);
        table_text(table, STYLE_PLAIN, "%s", published->score_name);
        table_fixed(table, STYLE_PLAIN, published->value, 3);
        table_fixed(table, STYLE_STRONG, ours, 3);
        table_fixed(table, STYLE_PLAIN, ours - published->value, 3);
        if (isnan(ours))
            table_text(table, STYLE_FAINT, "%s", _("not studied"));
        else
            table_text(table, differs ? STYLE_WARNING : STYLE_GOOD, "%s",
                       differs ? _("differs") : _("agrees"));
        found += !isnan(ours) ? 1U : 0U;
        differing += differs;
    }
    if (file->published->len > 0) {
        document_print(document, STYLE_PLAIN,
                       _("Scores that differ from the published ones, by more than 0.03 in AUC or KS or 0.05 "
                         "in another score: %zu of %zu."),
                       differing, found);
        document_table(document, g_steal_pointer(&table));
    }
    for (size_t i = 0; i < file->notes->len; i++)
        document_note(document, STYLE_PLAIN, file->notes->pdata[i]);
}

static void write_tables(Document *document, const Findings *findings, StudyDetail detail)
{
    if (findings->plan->kind == STUDY_STABILITY)
        stability_write(document, findings, detail);
    else
        distribution_write(document, findings, detail);
    g_autofree char *missing = study_plan_missing_library(findings->plan);
    if (missing)
        document_print(document, STYLE_WARNING, _("Some models were left out: %s."), missing);
}

static void write_recommendations(Document *document, const Findings *findings)
{
    g_autofree char *heading = NULL;
    for (size_t i = 0; i < findings->leaderboards->len; i++) {
        const Leaderboard *board = findings->leaderboards->pdata[i];
        g_autofree char *setting = study_setting_text(board->first, FACET(SPLIT));
        g_autofree char *previous = heading, *text = recommendation_text(board);
        heading = g_strdup_printf(_("Recommendation for %s"), setting);
        if (g_strcmp0(heading, previous) != 0)
            document_heading(document, heading);
        document_note(document, board->recommendation.lead >= LEAD_TIED ? STYLE_GOOD : STYLE_WARNING, text);
    }
}

Document *study_document(const Findings *findings, StudyDetail detail)
{
    Document *document = document_new();
    write_tables(document, findings, detail);
    write_recommendations(document, findings);
    write_published(document, findings, detail.file);
    return document;
}

/* A few recommendations are the answer, and come first. */
Document *study_report(const Findings *findings, StudyDetail detail)
{
    const bool of_stability = findings->plan->kind == STUDY_STABILITY,
               few = findings->leaderboards->len <= FEW_LEADERBOARDS;
    const char *usual = of_stability ? _("A study of stability") : _("A study of distributions");
    Document *document = document_new();
    if (detail.follow_up) {
        (of_stability ? stability_write_figures : distribution_write_figures)(document, findings, detail);
        write_tables(document, findings, detail);
        return document;
    }
    document_title(document, detail.file && detail.file->title ? detail.file->title : usual);
    document_print(document, STYLE_FAINT, _("Repeats: %zu. Seed: %zu."), findings->plan->repeats,
                   (size_t)findings->plan->seed);
    if (few)
        write_recommendations(document, findings);
    write_published(document, findings, detail.file);
    (of_stability ? stability_write_figures : distribution_write_figures)(document, findings, detail);
    document_heading(document, _("The scores"));
    write_tables(document, findings, detail);
    if (!few)
        write_recommendations(document, findings);
    return document;
}
