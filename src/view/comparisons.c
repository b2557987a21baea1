#include "view/comparisons.h"

#include "base/error.h"
#include "base/text.h"
#include "view/comparison_words.h"
#include "view/lockstep.h"
#include "view/result_words.h"
#include "view/revisions.h"

Facts *comparison_facts(const Comparisons *comparisons, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    Facts *facts = facts_new();
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Result *result = row->sides[side];
        const Selection *selection = comparisons_selection(comparisons, side);
        facts_add(facts, side == SIDE_A ? "A" : "B", STYLE_STRONG, _("%s on %s, in %s"), result->series->name,
                  result->series->system,
                  selection->kind == SELECT_FILE ? selection->name : result->campaign->name);
        facts_add(
            facts, "", STYLE_PLAIN, _("median %s, runs %zu, failed %zu, %s"),
            value_text(comparison->medians[side], result->metric->unit, comparison->at_least[side]).text,
            comparison->samples[side]->count - comparison->timed_out[side], comparison->failed[side],
            verdict_label(result->verdict));
    }
    return facts;
}

/* Other names keep their letter case. */
static const char *capitalise_working_tree(char *sentence)
{
    if (sentence && g_str_has_prefix(sentence, revision_label(REVISION_WORKING_TREE)))
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

void comparison_add_answer(const Comparisons *comparisons, const ComparisonRow *row, Document *document)
{
    g_autofree char *answer = comparison_answer(comparisons, row);
    document_paragraph(document, comparison_style(row->comparison), capitalise_working_tree(answer));
}

void comparisons_add_notes(const Comparisons *comparisons, const ComparisonRow *row, Document *document)
{
    g_autofree char *basis = row ? comparison_basis(row->comparison) : NULL;
    comparisons_add_cautions(comparisons, true, document);
    document_note(document, STYLE_FAINT, basis);
}

static void add_distributions(const ComparisonRow *row, Document *document)
{
    Shape *a = shape_new(row->comparison->samples[SIDE_A]), *b = shape_new(row->comparison->samples[SIDE_B]);
    if (MIN(a->sample->count, b->sample->count) >= SUMMARY_MIN_RUNS)
        document_figure(document, comparison_figure(row, (const Shape *const[]){a, b}, (ComparisonPlot){0}));
    document_table(document, comparison_shifts_table(row, SHIFT_COUNT));
    shape_free(a);
    shape_free(b);
}

static void add_table(const Comparisons *comparisons, Document *document)
{
    const ComparisonRow *first = comparisons_row(comparisons, 0);
    const bool titles_name_sides = comparisons->revisions && comparisons->revisions->len == 2;
    for (SideName side = 0; side < SIDE_COUNT && !titles_name_sides; side++) {
        g_autofree char *name = comparisons_side_name(comparisons, side);
        document_fact(document, side == SIDE_A ? "A" : "B", STYLE_PLAIN, "%s", name);
    }
    if (!g_str_equal(comparisons->metric, METRIC_TIME))
        document_fact(document, _("Metric"), STYLE_PLAIN,
                      first->comparison->better == BETTER_UNKNOWN
                          ? _("%s, where it is not known which way is better")
                      : first->comparison->better == BETTER_LOWER ? _("%s, where lower is better")
                                                                  : _("%s, where higher is better"),
                      comparisons->metric);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < comparisons->rows->len; i++)
        if (!comparisons_same_memory(comparisons, comparisons_row(comparisons, i)))
            g_ptr_array_add(rows, comparisons->rows->pdata[i]);
    Comparisons part = *comparisons;
    part.rows = rows;
    document_table(document, comparisons_whole_table(&part, rows->len > FEW_ROWS));
}

/* A benchmark that failed in B is worse news than any change of the others. */
void comparisons_add_failed(const Comparisons *comparisons, Document *document)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++)
        if (gate_judge_row(comparisons->left_out->pdata[i]) == GATE_FAILED)
            g_ptr_array_add(names, ((const ComparisonRow *)comparisons->left_out->pdata[i])->title);
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    if (names->len > 0)
        document_print(document, STYLE_BAD, _("Failed, and not compared: %s."), list);
}

void comparisons_add_answer(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    g_autofree char *overview = count > 1 ? comparisons_overview(comparisons) : NULL;
    document_paragraph(document, STYLE_STRONG, capitalise_working_tree(overview));
    if (count == 1)
        comparison_add_answer(comparisons, comparisons_row(comparisons, 0), document);
}

static void add_method(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    if (count == 0)
        return;
    g_autofree char *lockstep = count > 1 ? lockstep_describe_use(comparisons) : NULL;
    g_autofree char *method =
        count == 1 ? comparison_basis(comparisons_row(comparisons, 0)->comparison)
        : comparisons->metrics[1]
            ? g_strdup_printf(_("Equivalent means within %g%%. Each metric's intervals are widened to hold "
                                "together at 99%% (Bonferroni)."),
                              comparisons->margin_percent)
            : g_strdup_printf(_("Equivalent means within %g%%. The %u intervals are widened "
                                "to hold together at 99%% (Bonferroni)."),
                              comparisons->margin_percent, count);
    document_note(document, STYLE_FAINT, lockstep);
    document_note(document, STYLE_FAINT, method);
}

static void add_change_of_medians(const Comparison *comparison, Document *document)
{
    g_autofree char *text = g_strdup_printf(
        _("The medians alone give %s; the answer compares neighbouring runs, so that drift cancels."),
        ratio_format_change(comparison->medians[SIDE_B] / comparison->medians[SIDE_A]).text);
    document_note(document, STYLE_FAINT, text);
}

void comparisons_add_evidence(const Comparisons *comparisons, bool brief, Document *document)
{
    if (comparisons->rows->len > (brief ? 1 : 0))
        add_table(comparisons, document);
    comparisons_add_cautions(comparisons, false, document);
    g_autofree char *lockstep =
        brief && comparisons->rows->len > 1 ? lockstep_describe_use(comparisons) : NULL;
    document_note(document, STYLE_FAINT, lockstep);
    if (!brief)
        add_method(comparisons, document);
    else if (comparisons->rows->len == 1 &&
             comparisons_row(comparisons, 0)->comparison->method == METHOD_PAIRED &&
             !comparisons_medians_agree(comparisons))
        add_change_of_medians(comparisons_row(comparisons, 0)->comparison, document);
}

void comparisons_add_details(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    if (count == 1)
        add_distributions(comparisons_row(comparisons, 0), document);
    for (guint i = 0; count > 1 && i < count; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        if (comparisons_same_memory(comparisons, row))
            continue;
        g_autofree char *basis = comparison_basis(row->comparison);
        Document *section = document_section(document, row->title, NULL);
        comparison_add_answer(comparisons, row, section);
        add_distributions(row, section);
        document_note(section, STYLE_FAINT, basis);
    }
}

void comparisons_describe(const Comparisons *comparisons, bool details, Document *document)
{
    comparisons_add_failed(comparisons, document);
    comparisons_add_answer(comparisons, document);
    if (comparisons->rows->len > 0)
        add_table(comparisons, document);
    else if (comparisons->left_out->len > 0)
        document_paragraph(document, STYLE_WARNING, _("Nothing could be compared."));
    comparisons_add_cautions(comparisons, true, document);
    add_method(comparisons, document);
    if (details)
        comparisons_add_details(comparisons, document);
}
