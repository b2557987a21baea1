#include "view/gates.h"

#include "base/error.h"
#include "view/comparison_words.h"
#include "view/history.h"

/* Of a history's benchmarks, only so many are named for not being judged. */
enum { MOST_REASONS = 20 };

typedef struct {
    Gates gates;
    GateWarn warn;
    GPtrArray *reasons; /* collects them instead, where `warn` is NULL */
    const char *metric;
    size_t results, pairs; /* that were looked at */
    bool failed, failed_on_evidence;
} Check;

bool gates_check_flags(Gates gates, GError **error)
{
    return !gates.allow_undecided || gates.regression || gates.unstable ||
           error_set(error, ERROR_INPUT,
                     _("--allow-undecided needs --fail-on-regression or --fail-on-unstable"));
}

/* Takes `reason`. */
static void fail(Check *check, const char *flag, GateFinding finding, char *reason)
{
    if (check->warn)
        check->warn(gate_cannot_judge(finding) ? _("%s cannot judge: %s") : _("%s: %s"), flag, reason);
    else
        g_ptr_array_add(check->reasons, g_strdup(reason));
    check->failed = true;
    check->failed_on_evidence |= !gate_cannot_judge(finding);
    g_free(reason);
}

static bool conclude(const Check *check)
{
    if (check->warn && check->failed && !check->failed_on_evidence)
        check->warn(_("--allow-undecided passes what cannot be judged"));
    return !check->failed;
}

static void check_result(const Result *result, void *data)
{
    Check *check = data;
    const GateFinding finding = gate_judge_result(result);
    check->results++;
    if (gates_fail_on(check->gates, finding))
        fail(check, "--fail-on-unstable", finding, gate_describe_result(result, check->metric, finding));
}

/* A benchmark that failed needs no baseline to fail the gate. */
static void check_not_failed(const Result *result, void *data)
{
    Check *check = data;
    if (gate_judge_result(result) == GATE_FAILED)
        fail(check, "--fail-on-regression", GATE_FAILED,
             gate_describe_result(result, check->metric, GATE_FAILED));
}

static void check_rows(Check *check, const Comparisons *comparisons, const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++, check->pairs++) {
        const GateFinding finding = gate_judge_row(rows->pdata[i]);
        if (gates_fail_on(check->gates, finding))
            fail(check, "--fail-on-regression", finding,
                 gate_describe_row(comparisons, rows->pdata[i], finding));
    }
}

/* `seen` holds the results that have been checked. */
static void check_sides(Check *check, const Comparisons *comparisons, const GPtrArray *rows, GHashTable *seen)
{
    for (guint i = 0; i < rows->len; i++) {
        const ComparisonRow *row = rows->pdata[i];
        for (SideName side = 0; side < SIDE_COUNT; side++)
            if (row->sides[side] && g_hash_table_add(seen, (void *)row->sides[side]))
                check_result(row->sides[side], check);
        if (!row->sides[SIDE_B] && gates_fail_on(check->gates, GATE_MISSING))
            fail(check, "--fail-on-unstable", GATE_MISSING,
                 gate_describe_row(comparisons, row, GATE_MISSING));
    }
}

static bool check_comparisons(Check *check, const Comparisons *comparisons)
{
    const Gates gates = check->gates;
    check->metric = comparisons->metric;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (gates.regression) {
        check_rows(check, comparisons, comparisons->rows);
        check_rows(check, comparisons, comparisons->left_out);
    }
    if (gates.unstable) {
        check_sides(check, comparisons, comparisons->rows, seen);
        check_sides(check, comparisons, comparisons->left_out, seen);
    }
    return conclude(check);
}

static bool check_campaigns(Check *check, Store *store, const GPtrArray *campaigns,
                            const ResultOptions *options, GError **error)
{
    const Gates gates = check->gates;
    ResultOptions wanted = options ? *options : (ResultOptions){0};
    wanted.without_modes = true;
    const ComparisonsRequest request = {
        .metric = wanted.metric, .benchmark = wanted.benchmark, .warmup = wanted.warmup};
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        if (store_campaign_left_all_out(store, campaign->id)) {
            check->pairs++;
            continue;
        }
        check->metric = results_metric(campaign, &wanted);
        const size_t earlier_results = check->results;
        if (gates.unstable && !results_visit(store, campaign, &wanted, check_result, check, NULL, error))
            return false;
        if (gates.unstable && check->results == earlier_results && gates_fail_on(gates, GATE_NO_RUNS))
            fail(check, "--fail-on-unstable", GATE_NO_RUNS,
                 g_strdup_printf(_("%s has no runs."), campaign->name));
        if (!gates.regression)
            continue;
        g_autoptr(Comparisons) comparisons =
            comparisons_of_campaign(store, campaign->id, &request, NULL, error);
        if (!comparisons)
            return false;
        check_rows(check, comparisons, comparisons->rows);
        check_rows(check, comparisons, comparisons->left_out);
        if (comparisons->revisions && comparisons->rows->len == 0 && !check->failed &&
            !store_campaign_left_some_out(store, campaign->id) && gates_fail_on(gates, GATE_NO_RUNS))
            fail(check, "--fail-on-regression", GATE_NO_RUNS,
                 g_strdup(_("the revisions have no benchmark in common.")));
        if (comparisons->pairing == PAIRING_NONE &&
            !results_visit(store, campaign, &wanted, check_not_failed, check, NULL, error))
            return false;
    }
    if (gates.unstable && campaigns->len == 0 && gates_fail_on(gates, GATE_NO_RUNS))
        fail(check, "--fail-on-unstable", GATE_NO_RUNS, g_strdup(_("there is no campaign.")));
    if (gates.regression && check->pairs == 0 && !check->failed_on_evidence)
        return error_set(error, ERROR_INPUT,
                         _("--fail-on-regression has nothing to compare here; name the sides with \"varscope "
                           "compare A B\", "
                           "or a parameter with its --by"));
    return conclude(check);
}

static bool check_histories(Check *check, const Histories *histories)
{
    const Gates gates = check->gates;
    for (guint i = 0, failures = 0; gates.regression && i < histories->histories->len; i++) {
        const History *history = histories->histories->pdata[i];
        const GateFinding finding = histories_judge(histories, history);
        if (gates_fail_on(gates, finding) && (++failures <= MOST_REASONS || !gate_cannot_judge(finding)))
            fail(check, "--fail-on-regression", finding,
                 history_describe_finding(histories, history, finding));
    }
    return conclude(check);
}

bool gates_check_comparisons(Gates gates, const Comparisons *comparisons, GateWarn warn)
{
    return check_comparisons(&(Check){gates, .warn = warn}, comparisons);
}

bool gates_check_campaigns(Gates gates, Store *store, const GPtrArray *campaigns,
                           const ResultOptions *options, GateWarn warn, GError **error)
{
    return check_campaigns(&(Check){gates, .warn = warn}, store, campaigns, options, error);
}

bool gates_check_histories(Gates gates, const Histories *histories, GateWarn warn)
{
    return check_histories(&(Check){gates, .warn = warn}, histories);
}

static const Gates each_gate[] = {{.regression = true}, {.unstable = true}};

static Check collecting_check(Gates gates)
{
    return (Check){gates, .reasons = g_ptr_array_new_with_free_func(g_free)};
}

/* Frees the reasons. */
static void write_outcome(Check *check, const GError *error, Document *document)
{
    const char *flag = check->gates.regression ? "--fail-on-regression" : "--fail-on-unstable";
    document_gap(document);
    if (error)
        document_paragraph(document, STYLE_WARNING, error->message);
    else if (!check->failed)
        document_print(document, STYLE_GOOD, _("%s passes."), flag);
    else if (check->failed_on_evidence)
        document_print(document, STYLE_BAD, _("%s fails:"), flag);
    else
        document_print(document, STYLE_WARNING, _("%s cannot judge, so it fails without --allow-undecided:"),
                       flag);
    for (guint i = 0; i < check->reasons->len; i++)
        document_note(document, STYLE_PLAIN, check->reasons->pdata[i]);
    g_ptr_array_unref(check->reasons);
}

Document *gates_describe_comparisons(const Comparisons *comparisons)
{
    Document *document = document_new();
    for (size_t i = 0; i < G_N_ELEMENTS(each_gate); i++) {
        Check check = collecting_check(each_gate[i]);
        check_comparisons(&check, comparisons);
        write_outcome(&check, NULL, document);
    }
    return document;
}

Document *gates_describe_campaigns(Store *store, const GPtrArray *campaigns)
{
    Document *document = document_new();
    for (size_t i = 0; i < G_N_ELEMENTS(each_gate); i++) {
        g_autoptr(GError) error = NULL;
        Check check = collecting_check(each_gate[i]);
        check_campaigns(&check, store, campaigns, NULL, &error);
        write_outcome(&check, error, document);
    }
    return document;
}

Document *gates_describe_histories(const Histories *histories)
{
    Document *document = document_new();
    Check check = collecting_check((Gates){.regression = true});
    check_histories(&check, histories);
    write_outcome(&check, NULL, document);
    return document;
}
