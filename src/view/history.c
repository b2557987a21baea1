#include "view/history.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "view/comparison_cautions.h"
#include "view/comparison_words.h"

#include <math.h>

enum { NAMES_IN_SENTENCE = 3, SHORT_COMMIT = 7, NOTES_LISTED = 10 };

static const Campaign *newest_night(const Histories *histories)
{
    return histories->nights->pdata[histories->nights->len - 1];
}

static DateText format_day(const Campaign *campaign)
{
    return dates_format(campaign->created_us, "%F");
}

char *history_commit_name(const Campaign *campaign)
{
    const char *id = campaign->commit.id;
    if (!id)
        return NULL;
    const bool is_hash = strlen(id) > COMMIT_SHORT_LENGTH && id[strspn(id, "0123456789abcdef")] == '\0';
    return g_strdup_printf("%.*s%s", is_hash ? SHORT_COMMIT : (int)strlen(id), id,
                           campaign->commit.dirty ? "+" : "");
}

char *history_title(const Histories *histories, const History *history)
{
    GString *title = g_string_new(history->benchmark);
    if (histories->several_systems)
        g_string_append_printf(title, _(" on %s"), history->system);
    if (*history->anchor)
        g_string_append_printf(title, " ÷ %s", history->anchor);
    return g_string_free(title, FALSE);
}

static UnitText format_value(const History *history, double value)
{
    UnitText text = units_format(value, history->unit);
    if (*history->anchor && isfinite(value))
        g_snprintf(text.text, sizeof text.text, "%.3f", value);
    return text;
}

static Style change_style(const HistoryChange *change)
{
    if (history_change_is_worse(change))
        return change->kind == CHANGE_LEVEL ? STYLE_BAD : STYLE_WARNING;
    return change->kind == CHANGE_LEVEL && change->of->better == BETTER_UNKNOWN ? STYLE_PLAIN : STYLE_GOOD;
}

static const char *change_word(const HistoryChange *change)
{
    const bool worse = history_change_is_worse(change);
    if (change->kind != CHANGE_LEVEL)
        return worse ? _("noisier") : _("steadier");
    if (change->of->better == BETTER_UNKNOWN)
        return change->after > change->before ? _("higher") : _("lower");
    return outcome_label(worse ? OUTCOME_SLOWER : OUTCOME_FASTER, change->of->unit);
}

char *history_change_label(const HistoryChange *change)
{
    if (change->kind != CHANGE_LEVEL)
        return g_strdup(change_word(change));
    if (!(change->ratio > 0))
        return g_strdup_printf("→ %s", format_value(change->of, change->after).text);
    return g_strdup(ratio_format_within(change->ratio, change->interval).text);
}

/* As git takes it: the commits after the last that is surely old, up to the first that is surely new. */
static char *name_commits(const Histories *histories, const HistoryChange *change)
{
    const History *history = change->of;
    g_autofree char *from = history_commit_name(
        history_campaign(histories, history, history_point_before(history, change->earliest)));
    g_autofree char *to = history_commit_name(history_campaign(histories, history, change->latest));
    if (!from || !to)
        return g_steal_pointer(&to);
    return g_str_equal(from, to) ? g_strdup_printf(_("none (%s)"), to) : g_strjoin("..", from, to, NULL);
}

GPtrArray *history_machine_differences(const Histories *histories, const HistoryChange *change)
{
    return machine_differences(histories_machine(histories, change, SIDE_A),
                               histories_machine(histories, change, SIDE_B));
}

/* The notes of the campaigns at which it may have come, and what differs in the machine's record. */
static char *describe_circumstances(const Histories *histories, const HistoryChange *change)
{
    GString *text = g_string_new(NULL);
    for (size_t point = change->earliest; point <= change->latest; point++) {
        const char *note = history_campaign(histories, change->of, point)->note;
        if (note)
            g_string_append_printf(text, "%s\"%s\"", text->len ? "; " : "", note);
    }
    g_autoptr(GPtrArray) differences = history_machine_differences(histories, change);
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        g_string_append_printf(text, "%s%s: %s → %s", text->len ? "; " : "", difference->what,
                               difference->values[SIDE_A], difference->values[SIDE_B]);
    }
    return g_string_free(text, FALSE);
}

void history_add_change(const Histories *histories, const HistoryChange *change, Document *document)
{
    const History *history = change->of;
    const Campaign *first = history_campaign(histories, history, change->point);
    const DateText day = format_day(first);
    g_autofree char *commits = name_commits(histories, change);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s (%s): ", first->name, day.text);
    if (change->kind == CHANGE_LEVEL)
        g_string_append_printf(text, _("%s, from %s to %s"), change_word(change),
                               format_value(history, change->before).text,
                               format_value(history, change->after).text);
    else
        g_string_append_printf(
            text,
            change->kind == CHANGE_SPREAD ? _("the quartiles of the runs went from %s to %s apart")
                                          : _("the scatter between campaigns went from %s to %s"),
            units_format_percent(100 * change->before).text, units_format_percent(100 * change->after).text);
    if (change->kind == CHANGE_LEVEL && isfinite(change->interval.low))
        g_string_append_printf(text, ", %s (%s)", ratio_format_within(change->ratio, change->interval).text,
                               ratio_format_interval(change->ratio, change->interval).text);
    g_string_append_c(text, '.');
    if (change->earliest < change->latest)
        g_string_append_printf(text, _(" It may have come anywhere from %s to %s."),
                               history_campaign(histories, history, change->earliest)->name,
                               history_campaign(histories, history, change->latest)->name);
    const bool has_subject = first->commit.subject && change->earliest == change->latest;
    if (commits && has_subject)
        g_string_append_printf(text, _(" Commits: %s, up to \"%s\"."), commits, first->commit.subject);
    else if (commits)
        g_string_append_printf(text, _(" Commits: %s."), commits);
    g_autofree char *circumstances = describe_circumstances(histories, change);
    if (*circumstances)
        g_string_append_printf(text, _(" Also then: %s."), circumstances);
    document_note(document, change_style(change), text->str);
}

void history_add_findings(const Histories *histories, const History *history, Document *document)
{
    const guint count = history->points->len;
    for (guint i = 0; i < history->changes->len; i++)
        history_add_change(histories, history->changes->pdata[i], document);
    g_autofree char *none =
        count < CHANGEPOINTS_MIN_VALUES
            ? g_strdup_printf(_("Too short a history: finding a change takes %d campaigns, and it has %u."),
                              CHANGEPOINTS_MIN_VALUES, count)
            : g_strdup_printf(_("No change was found in %u campaigns."), count);
    document_note(document, STYLE_PLAIN, history->changes->len ? NULL : none);
    for (guint i = count, listed = 0; i-- > 0 && listed < NOTES_LISTED;) {
        const Campaign *campaign = history_campaign(histories, history, i);
        g_autofree char *note =
            campaign->note ? g_strdup_printf(_("Note on %s: %s"), campaign->name, campaign->note) : NULL;
        document_note(document, STYLE_FAINT, note);
        listed += note != NULL;
    }
}

char *histories_overview(const Histories *histories)
{
    const guint nights = histories->nights->len, count = histories->histories->len;
    guint worse = 0, longest = 0, changed = 0;
    for (guint i = 0; i < count; i++) {
        const History *history = histories->histories->pdata[i];
        worse += history->worst && history_change_is_worse(history->worst);
        changed += history->worst != NULL;
        longest = MAX(longest, history->points->len);
    }
    GString *text = g_string_new(NULL);
    if (longest < CHANGEPOINTS_MIN_VALUES)
        g_string_printf(
            text,
            _("Too short a history: finding a change takes %d campaigns of one benchmark, and it has %u."),
            CHANGEPOINTS_MIN_VALUES, longest);
    else if (changed == 0)
        g_string_printf(
            text,
            ngettext("No change was found in %u benchmark.", "No change was found in %u benchmarks.", count),
            count);
    else
        g_string_printf(text,
                        ngettext("%u of %u benchmark changed, %u for the worse.",
                                 "%u of %u benchmarks changed, %u for the worse.", count),
                        changed, count, worse);
    const DateText from = format_day(histories->nights->pdata[0]), to = format_day(newest_night(histories));
    if (longest >= CHANGEPOINTS_MIN_VALUES)
        g_string_append_printf(
            text, g_str_equal(from.text, to.text) ? _(" %u campaigns on %s.") : _(" %u campaigns, %s to %s."),
            nights, from.text, to.text);
    return g_string_free(text, FALSE);
}

char *history_describe_finding(const Histories *histories, const History *history, GateFinding finding)
{
    g_autofree char *title = history_title(histories, history);
    const char *newest = newest_night(histories)->name;
    switch (finding) {
    case GATE_SLOWER:
        return g_strdup_printf(
            _("%s is %s in %s: %s, where the %zu campaigns before it allow %s."), title,
            outcome_label(OUTCOME_SLOWER, history->unit), newest,
            ratio_format_change(history->newest.ratio).text, history->newest.earlier,
            ratio_format_change(exp(copysign(history->newest.reach, history->newest.ratio - 1))).text);
    case GATE_FAILED:
        return g_strdup_printf(_("%s failed in %s."), title, newest);
    case GATE_MISSING:
        return g_strdup_printf(_("%s is missing from %s."), title, newest);
    case GATE_UNFINISHED:
        return g_strdup_printf(_("%s did not finish, so %s is not judged."), newest, title);
    case GATE_PENDING:
        return g_strdup_printf(_("%s has too short a history: it takes %d earlier campaigns, and has %zu."),
                               title, NIGHTS_TO_JUDGE_BY, history->newest.earlier);
    default:
        return g_strdup_printf(history->better == BETTER_UNKNOWN
                                   ? _("%s: it is not known whether a higher value is better.")
                                   : _("%s has no ratio to its anchor in the newest campaign."),
                               title);
    }
}

static void add_newest(const Histories *histories, Document *document)
{
    g_autoptr(GPtrArray) worse = g_ptr_array_new_with_free_func(g_free);
    bool all_passed = true;
    for (guint i = 0; i < histories->histories->len; i++) {
        const History *history = histories->histories->pdata[i];
        const GateFinding finding = histories_judge(histories, history);
        all_passed &= finding == GATE_PASSED || finding == GATE_MISSING;
        g_autofree char *title = history_title(histories, history);
        if (finding == GATE_SLOWER || finding == GATE_FAILED)
            g_ptr_array_add(worse, g_strdup_printf("%s (%s)", title,
                                                   finding == GATE_FAILED
                                                       ? _("failed")
                                                       : ratio_format_change(history->newest.ratio).text));
    }
    g_autofree char *list = text_list(worse, NAMES_IN_SENTENCE);
    g_autofree char *text =
        g_strdup_printf(worse->len ? _("The newest, %s, is worse than the campaigns before it allow: %s.")
                                   : _("The newest, %s, is no worse than the campaigns before it allow."),
                        newest_night(histories)->name, list);
    if (worse->len || all_passed)
        document_note(document, worse->len ? STYLE_BAD : STYLE_GOOD, text);
}

void histories_add_notes(const Histories *histories, size_t most, Document *document)
{
    add_newest(histories, document);
    for (guint i = 0; i < MIN(most, histories->joint->len); i++) {
        const JointChange *joint = &g_array_index(histories->joint, JointChange, i);
        const Campaign *campaign = histories->nights->pdata[joint->night];
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, _("%zu of %zu benchmarks moved together at %s (%s)"),
                        joint->worse + joint->better, joint->among, campaign->name,
                        format_day(campaign).text);
        if (histories->several_systems)
            g_string_append_printf(text, _(" on %s"), joint->system);
        g_string_append_printf(text, _(", typically by %s: look for a cause that they share."),
                               ratio_format_change(joint->ratio).text);
        document_note(document, STYLE_WARNING, text->str);
    }
}

static void add_change_columns(Table *table, const char *title)
{
    table_column(table, (TableColumn){title, .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){NULL, COLUMN_TEXT, .key = "kind"});
    /* xgettext:no-c-format */
    table_column(table, (TableColumn){_("99% interval"), COLUMN_NUMBER, .optional = 4});
    table_column(table, (TableColumn){_("Campaign"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Date"), COLUMN_TEXT, .optional = 3});
}

/* The last two columns are left out where they would be empty. */
static void add_context_columns(const Histories *histories, Table *table, bool *has_commits, bool *has_more)
{
    *has_commits = *has_more = false;
    for (guint i = 0; i < histories->changes->len && !(*has_commits && *has_more); i++) {
        g_autofree char *commits = name_commits(histories, histories->changes->pdata[i]);
        g_autofree char *more = describe_circumstances(histories, histories->changes->pdata[i]);
        *has_commits |= commits != NULL;
        *has_more |= *more != '\0';
    }
    if (*has_commits)
        table_column(table, (TableColumn){_("Commits"), COLUMN_TEXT, .optional = 1});
    if (*has_more)
        table_column(table, (TableColumn){_("Also then"), COLUMN_TEXT, .optional = 5});
}

static void add_change_cells(const Histories *histories, const HistoryChange *change, bool has_commits,
                             bool has_more, Table *table)
{
    const Campaign *first = history_campaign(histories, change->of, change->point);
    const DateText day = format_day(first);
    g_autofree char *commits = name_commits(histories, change);
    g_autofree char *size = change->kind == CHANGE_LEVEL
                                ? history_change_label(change)
                                : g_strdup(ratio_format_within(change->ratio, change->interval).text);
    table_add(table, (TableCell){CELL_TEXT, change_style(change), size, .value = change->ratio});
    table_text(table, change_style(change), "%s", change_word(change));
    table_text(table, STYLE_PLAIN, "%s",
               isnan(change->interval.low) ? "–"
                                           : ratio_format_interval(change->ratio, change->interval).text);
    table_text(table, STYLE_PLAIN, "%s", first->name);
    table_text(table, STYLE_PLAIN, "%s", day.text);
    if (has_commits)
        table_text(table, STYLE_PLAIN, "%s", commits ? commits : "–");
    g_autofree char *more = has_more ? describe_circumstances(histories, change) : NULL;
    if (has_more)
        table_text(table, STYLE_WARNING, "%s", more);
}

Table *histories_table(const Histories *histories)
{
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Newest"), COLUMN_NUMBER, .optional = 2});
    table_column(table, (TableColumn){_("Campaigns"), COLUMN_NUMBER, .optional = 6});
    bool has_commits = false, has_more = false;
    if (histories->changes->len > 0) {
        add_change_columns(table, _("Change"));
        add_context_columns(histories, table, &has_commits, &has_more);
    }
    for (guint i = 0; i < histories->histories->len; i++) {
        const History *history = histories->histories->pdata[i];
        const HistoryPoint *last = history_point(history, history->points->len - 1);
        g_autofree char *title = history_title(histories, history);
        const bool bad = last->failed || histories_judge(histories, history) == GATE_SLOWER;
        table_text(table, STYLE_PLAIN, "%s", title);
        table_text(table, bad ? STYLE_BAD : STYLE_PLAIN, "%s%s", bad ? "✗ " : "",
                   last->failed ? _("failed") : format_value(history, last->value).text);
        table_count(table, STYLE_PLAIN, history->points->len);
        if (history->worst)
            add_change_cells(histories, history->worst, has_commits, has_more, table);
        table_end_row(table);
    }
    return table;
}

Table *histories_changes_table(const Histories *histories, size_t most)
{
    Table *table = table_new();
    bool has_commits, has_more;
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    add_change_columns(table, _("Change"));
    add_context_columns(histories, table, &has_commits, &has_more);
    for (guint i = 0; i < MIN(most, histories->changes->len); i++) {
        const HistoryChange *change = histories->changes->pdata[i];
        g_autofree char *title = history_title(histories, change->of);
        table_text(table, STYLE_PLAIN, "%s", title);
        add_change_cells(histories, change, has_commits, has_more, table);
    }
    return table;
}
