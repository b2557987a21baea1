#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/studying.h"
#include "predict/distribution/model.h"
#include "study/adoption.h"
#include "study/distribution_advice.h"
#include "view/distribution_study.h"

static const KeyedFlag keyed_flags[] = {
    {"from", N_("Use only the runs on this system"), N_("SYSTEM")},
    {"to", N_("Predict for this other system"), N_("SYSTEM")},
    {"models", N_("Only these beside the baselines, such as knn,rf+pearson or paper"), N_("LIST")},
    {"runs", N_("Predict from so many runs, such as 1,2,3,5,10,20 (default 10; all with --to)"), N_("LIST")},
    {"draw", N_("Take them at random (default), in a row, or both"), "random,row"},
    {"repeats", N_("Draws for each benchmark (default 10)"), "N"},
    {"folds", N_("Retrain only so many times (default: once for each benchmark)"), "N"},
    {"threads", N_("Use this many threads (default: all CPUs)"), "N"},
    {"seed", N_("Seed the random numbers (default 1)"), "N"},
    {NULL, NULL, NULL},
};

typedef struct {
    Store *store;
    const DistributionPlan *plan;
    const Dataset *dataset;
    const Method *method; /* NULL goes back to the usual model */
    size_t runs;
} Wish;

static char *grant(void *data, Progress *progress, GError **error)
{
    const Wish *wish = data;
    if (!wish->method)
        return adoption_undo_method(wish->store, learning_system(wish->plan->from),
                                    learning_system(wish->plan->to), error);
    return adoption_of_method(wish->store, wish->method, wish->dataset, wish->runs, wish->plan->seed,
                              progress, error);
}

static ExitStatus undo_default(const Invocation *call, const DistributionPlan *plan, GError **error)
{
    if (plan->to && !plan->from) {
        error_set(error, ERROR_INPUT,
                  _("a pair of systems has its own default; name it with --from and --to"));
        return EXIT_USAGE;
    }
    return studying_adopt(call, grant, &(Wish){.store = call->store, .plan = plan}, error);
}

/* Before the study, so that a slip costs no time. It leaves the method NULL for the recommended one. */
static bool read_wish(const StudyFlags *flags, const GPtrArray *datasets, Wish *wish, GError **error)
{
    if (datasets->len > 1)
        return error_set(error, ERROR_INPUT,
                         _("--make-default trains on one system, and there are %u; choose one with --from"),
                         datasets->len);
    if (studying_default_is(flags, "recommended"))
        return true;
    wish->method = method_find(flags->make_default, wish->dataset->use, error);
    return wish->method != NULL;
}

/* Of several numbers of runs, the usual one counts, or else the last. */
static ExitStatus make_default(const Invocation *call, const DistributionGrid *grid, Wish *wish,
                               GError **error)
{
    size_t column = 0;
    while (column + 1 < grid->columns &&
           distribution_cell(grid, 0, column)->runs != model_usual_runs(wish->dataset->use))
        column++;
    wish->runs = distribution_cell(grid, 0, column)->runs;
    g_autoptr(DistributionAdvice) advice = distribution_advise(grid, column);
    if (!wish->method && advice->kind < ADVICE_TIED)
        return studying_decline();
    wish->method = wish->method ? wish->method : advice->leader->method;
    return studying_adopt(call, grant, wish, error);
}

static void print_grids(const Invocation *call, const GPtrArray *grids, bool per_benchmark)
{
    if (call->json) {
        cli_print_json(distribution_study_to_json(grids));
    } else {
        g_autofree char *text = distribution_study_to_text(grids, per_benchmark, cli_width());
        cli_print("%s", text);
    }
}

static ExitStatus run_study(Invocation *call, GError **error)
{
    gboolean per_benchmark = FALSE;
    const GOptionEntry options[] = {
        {"per-benchmark", 0, 0, G_OPTION_ARG_NONE, &per_benchmark, N_("Also list each benchmark's KS"), NULL},
        G_OPTION_ENTRY_NULL};
    g_auto(StudyFlags) flags = {0};
    g_autoptr(DistributionPlan) plan = distribution_plan_new();
    if (!studying_parse(call, keyed_flags, options, distribution_keys, plan, &flags, error) ||
        !cli_store(call, error))
        return EXIT_USAGE;
    if (studying_default_is(&flags, "none"))
        return undo_default(call, plan, error);

    const GPtrArray *sources = flags.arguments->len > 0 ? flags.arguments : plan->sources;
    g_autoptr(GPtrArray) datasets =
        learning_datasets(call, (char *const *)sources->pdata, plan->from, plan->to, false, error);
    g_autoptr(DistributionStudy) study = datasets ? distribution_study_new(plan, datasets, error) : NULL;
    if (!study)
        return EXIT_USAGE;
    Wish wish = {.store = call->store, .plan = plan, .dataset = datasets->pdata[0]};
    if (flags.make_default && !read_wish(&flags, datasets, &wish, error))
        return EXIT_USAGE;
    if (!studying_run(call, &flags, distribution_study_runner(study), error))
        return EXIT_FAILED;
    if (flags.estimate)
        return EXIT_DONE;
    g_autoptr(GPtrArray) grids = distribution_study_grids(study);
    print_grids(call, grids, per_benchmark);
    return flags.make_default ? make_default(call, grids->pdata[0], &wish, error) : EXIT_DONE;
}

const Command command_study_distribution = {
    .name = "study distribution",
    .usage = "[CAMPAIGN...|FILE...] [STUDY.yaml]",
    .summary = N_("Compare the methods of prediction on held-out benchmarks"),
    .details =
        N_("Studies the whole store, or the named campaigns or files of runs; each system by itself, unless\n"
           "--from and --to name a pair. The result for one seed is the same with any number of threads.\n"
           "Finished folds are kept in the store, so the same command resumes an interrupted study."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run_study,
};
