#include "view/bisection.h"

#include "base/dates.h"
#include "base/error.h"
#include "view/comparison_words.h"
#include "view/revisions.h"
#include "view/status.h"

#include <math.h>

/* Below this share of the whole change, the rest is worth a word. */
#define MOST_OF_IT 0.8

static const Revision *revision_at(const Bisection *bisection, size_t index)
{
    return bisection->search.commits[index].revision;
}

/* "+4.1% (+3.2% to +5.0%)" */
static char *describe_ratio(const Comparison *comparison)
{
    return g_strdup_printf("%s (%s)", ratio_format_within(comparison->ratio, comparison->interval).text,
                           ratio_format_interval(comparison->ratio, comparison->interval).text);
}

static void write_unconfirmed(const Bisection *bisection, Document *document)
{
    const char *good = revision_at(bisection, BISECT_GOOD)->name,
               *bad = revision_at(bisection, BISECT_BAD)->name;
    if (!bisection->whole) {
        document_print(document, STYLE_BAD,
                       _("No benchmark works at both %s and %s, so there is nothing to bisect."), good, bad);
        return;
    }
    g_autofree char *ratio = describe_ratio(bisection->whole);
    document_print(document, STYLE_WARNING,
                   bisection->whole->outcome == OUTCOME_EQUIVALENT
                       ? _("%s is equivalent to %s: %s, so there is nothing to bisect. A smaller change "
                           "needs a smaller --margin.")
                       : _("%s was not shown to differ from %s: %s, so there is nothing to bisect. More "
                           "runs, or a larger --budget, may show it."),
                   bad, good, ratio);
}

static void write_culprit(const Bisection *bisection, Document *document)
{
    const BisectSearch *search = &bisection->search;
    const Commit *commit = &revision_at(bisection, search->likeliest)->commit;
    g_autofree char *name = commit_describe(commit), *ratio = describe_ratio(search->step);
    const DateText date = dates_format(commit->date_us, "%F %R");
    const bool slower = search->step->ratio > 1;
    document_print(document, slower ? STYLE_BAD : STYLE_GOOD,
                   slower ? _("%s made it slower: %s against its parent.")
                          : _("%s made it faster: %s against its parent."),
                   name, ratio);
    const double most = log(slower ? search->step->interval.high : search->step->interval.low);
    if (most / log(bisection->whole->ratio) < MOST_OF_IT)
        document_paragraph(document, STYLE_WARNING,
                           _("That is only part of the change; other commits account for the rest."));
    document_fact(document, _("Commit"), STYLE_STRONG, "%s", commit->id);
    document_fact(document, _("Date"), STYLE_PLAIN, "%s", date.text);
}

static void write_range(const Bisection *bisection, Document *document)
{
    const BisectSearch *search = &bisection->search;
    g_autoptr(GPtrArray) candidates = bisection_commits(bisection, true, false);
    const guint count = candidates->len;
    const char *first = ((const BisectCommit *)candidates->pdata[0])->revision->name;
    const char *last = ((const BisectCommit *)candidates->pdata[count - 1])->revision->name;
    bool any_broken = false;
    for (guint i = 0; i < count; i++)
        any_broken |= ((const BisectCommit *)candidates->pdata[i])->is_broken;
    if (search->state == BISECT_GRADUAL)
        document_print(document, STYLE_WARNING,
                       _("The change is gradual: no single commit explains it. It builds up within the %u "
                         "commits from %s to %s."),
                       count, first, last);
    else if (count == 1)
        document_print(document, STYLE_WARNING, _("The likeliest commit is %s, but that is not confirmed."),
                       first);
    else
        document_print(document, STYLE_WARNING, _("It is one of the %u commits from %s to %s."), count, first,
                       last);
    if (search->state == BISECT_RANGE && any_broken)
        document_paragraph(document, STYLE_PLAIN,
                           _("They cannot be told apart, as some do not build or run."));
    g_autofree char *ratio =
        bisection_evidence(bisection) == search->step ? describe_ratio(search->step) : NULL;
    if (ratio)
        document_fact(document, _("Across them"), STYLE_PLAIN, "%s", ratio);
}

static void write_answer(const Bisection *bisection, Document *document)
{
    const BisectSearch *search = &bisection->search;
    g_autoptr(GPtrArray) candidates = bisection_commits(bisection, true, false);
    if (search->state == BISECT_CONFIRMING)
        document_print(document, STYLE_STRONG, _("First confirming that %s differs from %s."),
                       revision_at(bisection, BISECT_BAD)->name, revision_at(bisection, BISECT_GOOD)->name);
    else if (search->state == BISECT_SEARCHING)
        document_print(document, STYLE_STRONG,
                       ngettext("%u commit of %zu is left, and is yet to be confirmed.",
                                "%u commits of %zu are left to search.", candidates->len),
                       candidates->len, search->commits[BISECT_BAD].depth);
    else if (search->state == BISECT_UNCONFIRMED)
        write_unconfirmed(bisection, document);
    else if (search->state == BISECT_FOUND)
        write_culprit(bisection, document);
    else
        write_range(bisection, document);
}

/* Those that were tried give way last. */
static void drop_least_telling(GPtrArray *commits)
{
    guint least = 0;
    double least_worth = INFINITY;
    for (guint i = 1; i + 1 < commits->len; i++) {
        const BisectCommit *commit = commits->pdata[i];
        const double worth = commit->chance + (commit->runs ? 0.5 : 0);
        least = worth < least_worth ? i : least;
        least_worth = fmin(worth, least_worth);
    }
    g_ptr_array_remove_index(commits, least);
}

static Table *commits_table(const Bisection *bisection, size_t most_rows)
{
    const BisectSearch *search = &bisection->search;
    g_autoptr(GPtrArray) candidates = bisection_commits(bisection, true, false);
    const bool lists_candidates = search->state != BISECT_GRADUAL && candidates->len <= most_rows;
    g_autoptr(GPtrArray) commits = bisection_commits(bisection, lists_candidates, true);
    while (commits->len > MAX(most_rows, 2))
        drop_least_telling(commits);
    const bool has_chances = candidates->len > 0 && search->state != BISECT_GRADUAL;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Commit"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Subject"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Vs first"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Chance"), COLUMN_NUMBER, .data_only = !has_chances});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .optional = 1, .width = 8, .widest = 24,
                                      .axis = {0, 100, .unit = UNIT_PERCENT}, .data_only = !has_chances});
    for (guint i = 0; i < commits->len; i++) {
        const BisectCommit *commit = commits->pdata[i];
        const Style style = commit->is_candidate && has_chances ? STYLE_STRONG : STYLE_PLAIN;
        table_text(table, style, "%s", commit->revision->name);
        table_text(table, style, "%s",
                   commit->revision->commit.subject ? commit->revision->commit.subject : "");
        table_count(table, STYLE_PLAIN, commit->runs ? commit->runs->good : 0);
        if (commit->is_broken)
            table_text(table, STYLE_WARNING, "%s", _("skipped"));
        else
            table_text(table, STYLE_PLAIN, "%s",
                       commit == search->commits ? "" : ratio_format_change(commit->ratio).text);
        if (commit->is_candidate) {
            table_number(table, style, 100 * commit->chance, UNIT_PERCENT);
            table_bar(table, STYLE_ACCENT, 100 * commit->chance);
        }
        table_end_row(table);
    }
    return table;
}

void bisection_describe(const Bisection *bisection, size_t most_rows, Document *document)
{
    write_answer(bisection, document);
    if (bisection->whole && bisection->search.state != BISECT_UNCONFIRMED) {
        g_autofree char *name = revisions_strip_name(bisection->subject->name),
                        *ratio = describe_ratio(bisection->whole);
        document_fact(document, _("Benchmark"), STYLE_PLAIN, "%s", name);
        document_fact(document, _("In all"), STYLE_PLAIN, _("%s from %s to %s"), ratio,
                      revision_at(bisection, BISECT_GOOD)->name, revision_at(bisection, BISECT_BAD)->name);
    }
    document_table(document, commits_table(bisection, most_rows));
}
