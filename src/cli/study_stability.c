#include "base/units.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "report/json.h"
#include "report/stability_study.h"
#include "study/stability_study.h"

/* A study that is expected to take this long says so. */
static const double long_study_s = 5;

/* The flags that are also keys of a study's file. */
static const struct {
    const char *key, *help, *value;
} keyed_flags[] = {
    {"models", N_("Only these beside the baselines, such as rf,lr; also all, paper, own, or quick (default)"),
     N_("LIST")},
    {"measure", N_("rciw_mj (default), rciw_boot, rmad, or all"), N_("LIST")},
    {"threshold", N_("Unstable from these percentages, such as 1,3,5,10 (default 3)"), N_("LIST")},
    {"iterations", N_("After so many runs, such as 10,30 (default: those of the files)"), N_("LIST")},
    {"preprocess", N_("none (default), autospearman, smote, both, or all"), N_("LIST")},
    {"split", N_("Only random folds, or only folds by project (default: both)"), "random|project"},
    {"folds", N_("Folds of the cross-validation (default 10)"), "N"},
    {"repeats", N_("Shuffle and repeat it so many times (default 3; the paper has 30)"), "N"},
    {"runs", N_("The benchmarks' times, for the models that look at the first runs"), N_("FILE")},
    {"shuffles", N_("With --importance, shuffles of each feature in each fold (default 5)"), "N"},
    {"threads", N_("Use this many threads (default: all CPUs)"), "N"},
    {"seed", N_("Seed the random numbers (default 1)"), "N"},
};

typedef struct {
    char *values[G_N_ELEMENTS(keyed_flags)];
    gboolean importance, tests, fresh, estimate;
} Flags;

static void flags_clear(Flags *flags)
{
    for (size_t i = 0; i < G_N_ELEMENTS(flags->values); i++)
        g_free(flags->values[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse_flags(Invocation *call, Flags *flags, GError **error)
{
    GOptionEntry options[] = {
        [G_N_ELEMENTS(keyed_flags)] = {"importance", 0, 0, G_OPTION_ARG_NONE, &flags->importance,
                                       N_("Also rank the features and their 13 categories"), NULL},
        {"tests", 0, 0, G_OPTION_ARG_NONE, &flags->tests,
         N_("Show the hypothesis tests for a whole grid too"), NULL},
        {"estimate", 0, 0, G_OPTION_ARG_NONE, &flags->estimate,
         N_("Only check the data and estimate the time"), NULL},
        {"fresh", 0, 0, G_OPTION_ARG_NONE, &flags->fresh,
         N_("Compute again the folds that the store has kept"), NULL},
        G_OPTION_ENTRY_NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(keyed_flags); i++)
        options[i] = (GOptionEntry){.long_name = keyed_flags[i].key,
                                    .arg = G_OPTION_ARG_FILENAME,
                                    .arg_data = &flags->values[i],
                                    .description = keyed_flags[i].help,
                                    .arg_description = keyed_flags[i].value};
    return cli_parse(call, options, error);
}

static bool is_yaml(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".yaml") || g_str_has_suffix(lower, ".yml");
}

/* Tables and flags on the command line win over a study's file. */
static bool fill_plan(const Invocation *call, const Flags *flags, StabilityPlan *plan, GError **error)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    const char *study_file = NULL;
    for (char *const *argument = call->arguments; *argument; argument++) {
        const char *path = *argument + (g_str_has_prefix(*argument, "file:") ? strlen("file:") : 0);
        if (!is_yaml(path))
            g_ptr_array_add(tables, g_strdup(path));
        else if (study_file)
            return error_set(error, ERROR_INPUT, _("%s and %s are both studies; name one at a time"),
                             study_file, path);
        else
            study_file = path;
    }
    if (study_file && !stability_plan_read(plan, study_file, error))
        return false;
    if (tables->len > 0) {
        g_ptr_array_unref(plan->files);
        plan->files = g_steal_pointer(&tables);
    }
    plan->importance |= flags->importance != FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(keyed_flags); i++)
        if (flags->values[i] && !stability_plan_set(plan, keyed_flags[i].key, flags->values[i], error))
            return false;
    return true;
}

static void print_estimate(const Invocation *call, StabilityStudy *study)
{
    g_autoptr(StabilityFindings) findings = stability_study_findings(study);
    const double seconds = stability_study_seconds_left(study);
    const size_t left = findings->fold_count - findings->folds_done;
    if (call->json) {
        json_object *root = json_object_new_object();
        json_set_count(root, "folds_kept", findings->folds_done);
        json_set_count(root, "folds_left", left);
        json_set_number(root, "estimate_s", seconds);
        cli_print_json(root);
        return;
    }
    cli_print(_("There is enough data. Folds kept in the store: %zu. Folds to compute: %zu, in about %s.\n"),
              findings->folds_done, left, units_format_clock(seconds).text);
}

static void announce(StabilityStudy *study)
{
    g_autoptr(StabilityFindings) findings = stability_study_findings(study);
    const double seconds = stability_study_seconds_left(study);
    if (findings->folds_done > 0)
        cli_warn(ngettext("resuming with %zu fold that the store has kept; --fresh computes it again",
                          "resuming with %zu folds that the store has kept; --fresh computes them again",
                          findings->folds_done),
                 findings->folds_done);
    if (seconds >= long_study_s)
        cli_warn(_("this will take about %s; if it is interrupted, the same command resumes it"),
                 units_format_clock(seconds).text);
}

typedef struct {
    StabilityStudy *study;
    Store *store;
    GError **error;
    bool done;
} Studying;

static void do_study(void *data, Progress *progress)
{
    Studying *work = data;
    work->done =
        stability_study_run(work->study, work->store, progress, learning_report_wait, NULL, work->error);
}

static bool print_study(const Invocation *call, StabilityStudy *study, bool with_all_tests, GError **error)
{
    announce(study);
    Studying work = {study, call->store, error, false};
    cli_with_progress(_("Cross-validating"), do_study, &work);
    if (!work.done)
        return false;
    g_autoptr(StabilityFindings) findings = stability_study_findings(study);
    if (call->json) {
        cli_print_json(stability_study_to_json(findings));
    } else {
        g_autofree char *text = stability_study_to_text(findings, with_all_tests, cli_width());
        cli_print("%s", text);
    }
    return true;
}

static ExitStatus run_study(Invocation *call, GError **error)
{
    g_auto(Flags) flags = {0};
    g_autoptr(StabilityPlan) plan = stability_plan_new();
    if (!parse_flags(call, &flags, error) || !fill_plan(call, &flags, plan, error) || !cli_store(call, error))
        return EXIT_USAGE;
    g_autoptr(StabilityData) data = stability_plan_load(plan, call->store, error);
    g_autoptr(StabilityStudy) study = data ? stability_study_new(plan, data, error) : NULL;
    if (!study)
        return EXIT_USAGE;
    /* An estimate discards nothing. */
    if (!(flags.estimate && flags.fresh) && !stability_study_resume(study, call->store, flags.fresh, error))
        return EXIT_FAILED;
    if (!flags.estimate)
        return print_study(call, study, flags.tests, error) ? EXIT_DONE : EXIT_FAILED;
    print_estimate(call, study);
    return EXIT_DONE;
}

const Command command_study_stability = {
    .name = "study stability",
    .usage = "[TABLE.csv...] [STUDY.yaml]",
    .summary = N_("Compare the models that predict which benchmarks are unstable"),
    .details =
        N_("Studies the store, or tables in the layout that Laaber, Basmaci and Salza published. Their "
           "classifiers\n"
           "are nb knn lr nn dt lda lsvm rsvm rf ab gb; \"quick\" leaves out nn, lsvm and rsvm. The result "
           "for one\n"
           "seed is the same with any number of threads. Finished folds are kept in the store, so the same\n"
           "command resumes an interrupted study."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run_study,
};
