#include "view/revisions.h"

#include "base/error.h"
#include "base/text.h"

char *commit_describe(const Commit *commit)
{
    g_autofree char *name =
        commit->subject ? g_strdup_printf("%.*s \"%s\"", COMMIT_SHORT_LENGTH, commit->id, commit->subject)
                        : g_strndup(commit->id, COMMIT_SHORT_LENGTH);
    return commit->dirty ? g_strdup_printf(_("%s, with uncommitted changes"), name) : g_steal_pointer(&name);
}

/* A Go package that does not build stays one series, named as its benchmarks begin. */
static bool package_failed(const Comparisons *comparisons, const Series *series)
{
    const GPtrArray *all = comparisons_selection(comparisons, SIDE_A)->series;
    for (guint i = 0; series->kind == SERIES_GO && i < all->len; i++) {
        const Series *other = all->pdata[i];
        if (other->stop == STOP_FAILED &&
            g_str_has_prefix(series->name, other->command ? other->command : other->name) &&
            series->name[strlen(other->command ? other->command : other->name)] == '.')
            return true;
    }
    return false;
}

static void add_unmatched(const Comparisons *comparisons, SideName side, GPtrArray *sentences)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if (!row->sides[SIDE_B - side] && row->sides[side]->series->stop != STOP_FAILED &&
            !package_failed(comparisons, row->sides[side]->series))
            g_ptr_array_add(names, row->title);
    }
    if (names->len == 0)
        return;
    const GPtrArray *revisions = comparisons->revisions;
    const char *where = revisions->len == 2
                            ? revision_label(((const Revision *)revisions->pdata[SIDE_B])->name)
                            : _("the later revisions");
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    g_ptr_array_add(
        sentences, g_strdup_printf(side == SIDE_A ? _("Gone in %s: %s.") : _("New in %s: %s."), where, list));
}

static void add_identical(const Comparisons *comparisons, GPtrArray *sentences)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t pairs = 0;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        if (row->metric != comparisons->metric)
            continue;
        pairs++;
        if (comparisons_same_programs(row))
            g_ptr_array_add(names, row->title);
    }
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    if (names->len > 0 && names->len == pairs)
        g_ptr_array_add(sentences,
                        g_strdup(_("The sides' programs are identical, byte for byte. Any difference comes "
                                   "from files that they load, or from the machine.")));
    else if (names->len > 0)
        g_ptr_array_add(
            sentences, g_strdup_printf(_("The sides' programs are identical, byte for byte, for %s."), list));
}

void revisions_add_remarks(const Comparisons *comparisons, GPtrArray *sentences)
{
    add_unmatched(comparisons, SIDE_B, sentences);
    add_unmatched(comparisons, SIDE_A, sentences);
    add_identical(comparisons, sentences);
}

bool revisions_add_left_out(Store *store, const Campaign *campaign, Document *document, GError **error)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign->id, error);
    for (guint i = 0; notices && i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        if (g_str_has_prefix(notice->topic, NOTICE_UNCHANGED))
            document_note(document, STYLE_PLAIN, notice->text);
    }
    return notices != NULL;
}
