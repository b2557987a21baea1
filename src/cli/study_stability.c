#include "cli/commands.h"
#include "cli/studying.h"
#include "study/adoption.h"
#include "study/stability_advice.h"
#include "study/stability_study.h"
#include "view/stability_study.h"

static const KeyedFlag keyed_flags[] = {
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
    {NULL, NULL, NULL},
};

/* Tables on the command line win over those of a study's file. */
static void take_tables(const StudyFlags *flags, StabilityPlan *plan)
{
    if (flags->arguments->len > 0)
        g_ptr_array_set_size(plan->files, 0);
    for (size_t i = 0; i < flags->arguments->len; i++) {
        const char *name = flags->arguments->pdata[i];
        g_ptr_array_add(plan->files,
                        g_strdup(name + (g_str_has_prefix(name, "file:") ? strlen("file:") : 0)));
    }
}

typedef struct {
    Store *store;
    const StabilityFindings *findings;
    const StabilityResult *result; /* NULL goes back to the model that ships */
} Wish;

static char *grant(void *data, Progress *progress, GError **error)
{
    const Wish *wish = data;
    return wish->result ? adoption_of_result(wish->store, wish->findings, wish->result, progress, error)
                        : adoption_undo_result(wish->store, error);
}

static const StabilityResult *find_named(const StabilityFindings *findings, const char *name, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    const GPtrArray *results = findings->results[PURPOSE_LEADERBOARD];
    for (size_t i = 0; i < results->len; i += findings->plan->splits->len) {
        const StabilityResult *result = results->pdata[i];
        g_autofree char *its_name = findings_model_name(result);
        if (result->of.candidate->baseline)
            continue;
        if (g_ascii_strcasecmp(name, its_name) == 0)
            return result;
        g_string_append_printf(known, ", %s", its_name);
    }
    error_set(error, ERROR_INPUT,
              _("--make-default: \"%s\" is no model of this study; choose from: recommended%s"), name,
              known->str);
    return NULL;
}

/* Before the study, so that a slip costs no time. */
static bool check_wish(const StudyFlags *flags, StabilityStudy *study, GError **error)
{
    g_autoptr(StabilityFindings) findings = stability_study_findings(study);
    if (findings->settings->len > 1)
        return error_set(error, ERROR_INPUT,
                         _("--make-default takes one setting, and there are %u; give one --measure, one "
                           "--threshold and one --iterations"),
                         findings->settings->len);
    return studying_default_is(flags, "recommended") || find_named(findings, flags->make_default, error);
}

/* A scan is mostly of a project that is new, so folds by project count where the study has them. */
static ExitStatus make_default(const Invocation *call, const StudyFlags *flags,
                               const StabilityFindings *findings, GError **error)
{
    const GArray *splits = findings->plan->splits;
    g_autoptr(StabilityAdvice) advice =
        stability_advise(findings, findings->settings->pdata[0],
                         splits->len > 1 ? FOLDS_BY_PROJECT : (FoldSplit)plan_item(splits, 0));
    const bool named = !studying_default_is(flags, "recommended");
    if (!named && advice->kind < ADVICE_TIED)
        return studying_decline();
    Wish wish = {call->store, findings,
                 named ? find_named(findings, flags->make_default, NULL) : advice->leader};
    return studying_adopt(call, grant, &wish, error);
}

static void print_findings(const Invocation *call, const StabilityFindings *findings, bool with_all_tests)
{
    if (call->json) {
        cli_print_json(stability_study_to_json(findings));
    } else {
        g_autofree char *text = stability_study_to_text(findings, with_all_tests, cli_width());
        cli_print("%s", text);
    }
}

static ExitStatus run_study(Invocation *call, GError **error)
{
    gboolean importance = FALSE, tests = FALSE;
    const GOptionEntry options[] = {{"importance", 0, 0, G_OPTION_ARG_NONE, &importance,
                                     N_("Also rank the features and their 13 categories"), NULL},
                                    {"tests", 0, 0, G_OPTION_ARG_NONE, &tests,
                                     N_("Show the hypothesis tests for a whole grid too"), NULL},
                                    G_OPTION_ENTRY_NULL};
    g_auto(StudyFlags) flags = {0};
    g_autoptr(StabilityPlan) plan = stability_plan_new();
    if (!studying_parse(call, keyed_flags, options, stability_keys, plan, &flags, error) ||
        !cli_store(call, error))
        return EXIT_USAGE;
    if (studying_default_is(&flags, "none"))
        return studying_adopt(call, grant, &(Wish){.store = call->store}, error);

    take_tables(&flags, plan);
    plan->importance |= importance != FALSE;
    g_autoptr(StabilityData) data = stability_plan_load(plan, call->store, error);
    g_autoptr(StabilityStudy) study = data ? stability_study_new(plan, data, error) : NULL;
    if (!study || (flags.make_default && !check_wish(&flags, study, error)))
        return EXIT_USAGE;
    if (!studying_run(call, &flags, stability_study_runner(study), error))
        return EXIT_FAILED;
    if (flags.estimate)
        return EXIT_DONE;
    g_autoptr(StabilityFindings) findings = stability_study_findings(study);
    print_findings(call, findings, tests);
    return flags.make_default ? make_default(call, &flags, findings, error) : EXIT_DONE;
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
