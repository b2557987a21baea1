#include "cli/commands.h"
#include "cli/learning.h"
#include "predict/model.h"
#include "report/distribution_study.h"
#include "study/courtesy.h"

enum { DEFAULT_REPEATS = 10, MAX_REPEATS = 1000, MAX_FOLDS = 1000000 };

typedef struct {
    char *models, *runs, *draw, *folds, *repeats, *threads, *from, *to;
    gboolean per_benchmark;
} Flags;

static void flags_clear(Flags *flags)
{
    char *const texts[] = {flags->models,  flags->runs,    flags->draw, flags->folds,
                           flags->repeats, flags->threads, flags->from, flags->to};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Flags, flags_clear)

static bool parse_flags(Invocation *call, Flags *flags, GError **error)
{
    const GOptionEntry options[] = {
        {"models", 0, 0, G_OPTION_ARG_FILENAME, &flags->models,
         N_("Only these beside the baselines, such as knn,rf+pearson or paper"), N_("LIST")},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &flags->runs,
         N_("Predict from so many runs, such as 1,2,3,5,10,20 (default 10; all with --to)"), N_("LIST")},
        {"draw", 0, 0, G_OPTION_ARG_FILENAME, &flags->draw,
         N_("Take them at random (default), in a row, or both"), "random,row"},
        {"repeats", 0, 0, G_OPTION_ARG_FILENAME, &flags->repeats, N_("Draws for each benchmark (default 10)"),
         "N"},
        {"folds", 0, 0, G_OPTION_ARG_FILENAME, &flags->folds,
         N_("Retrain only so many times (default: once for each benchmark)"), "N"},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &flags->from, N_("Use only the runs on this system"),
         N_("SYSTEM")},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &flags->to, N_("Predict for this other system"), N_("SYSTEM")},
        {"per-benchmark", 0, 0, G_OPTION_ARG_NONE, &flags->per_benchmark, N_("Also list each benchmark's KS"),
         NULL},
        {"threads", 0, 0, G_OPTION_ARG_FILENAME, &flags->threads,
         N_("Use this many threads (default: all CPUs)"), "N"},
        G_OPTION_ENTRY_NULL};
    return cli_parse(call, options, error);
}

/* Never empty: a list of nothing is one empty item, for its parser to refuse. */
static char **split_list(const char *list)
{
    char **items = *list ? g_strsplit(list, ",", -1) : g_strdupv((char *[]){"", NULL});
    for (char **item = items; *item; item++)
        g_strstrip(*item);
    return items;
}

static bool parse_run_counts(const char *list, Use use, GArray *counts, GError **error)
{
    size_t runs = model_usual_runs(use);
    if (!list) {
        g_array_append_val(counts, runs);
        return true;
    }
    g_auto(GStrv) items = split_list(list);
    for (char **item = items; *item; item++) {
        if (!learning_parse_runs(*item, &runs, error))
            return false;
        if (runs == ALL_RUNS && use == USE_FEW_RUNS)
            return error_set(
                error, ERROR_INPUT,
                _("--runs all leaves nothing to predict on the same system; give numbers, such as "
                  "--runs 1,2,3,5,10,20"));
        g_array_append_val(counts, runs);
    }
    return true;
}

static bool parse_draws(const char *list, GArray *draws, GError **error)
{
    g_auto(GStrv) items = split_list(g_strcmp0(list, "both") == 0 ? "random,row" : list ? list : "random");
    for (char **item = items; *item; item++) {
        Draw draw = DRAW_RANDOM;
        while (draw_names[draw] && g_ascii_strcasecmp(*item, draw_names[draw]) != 0)
            draw++;
        if (!draw_names[draw])
            return error_set(error, ERROR_INPUT, _("--draw takes random, row or both, not \"%s\""), *item);
        g_array_append_val(draws, draw);
    }
    return true;
}

static bool parse_numbers(const Flags *flags, HoldoutPlan *plan, GError **error)
{
    return learning_parse_count("--folds", flags->folds, 2, MAX_FOLDS, &plan->folds, error) &&
           learning_parse_count("--repeats", flags->repeats, 1, MAX_REPEATS, &plan->repeats, error) &&
           learning_parse_count("--threads", flags->threads, 1, LEARNING_MAX_THREADS, &plan->threads, error);
}

/* A prediction is scored against all the runs, the drawn ones among them. */
static void warn_of_overlap(const DistributionStudyPlan *plan)
{
    size_t most = 0;
    for (size_t i = 0; i < plan->holdout.run_count_count; i++)
        most = MAX(most, plan->holdout.run_counts[i]);
    for (size_t i = 0; i < plan->datasets->len; i++) {
        const Dataset *dataset = plan->datasets->pdata[i];
        const size_t typical = dataset_typical_runs(dataset);
        if (dataset->use == USE_FEW_RUNS && 2 * most > typical)
            cli_warn(_("%zu runs are most of the %zu that a benchmark on \"%s\" has, which flatters the "
                       "methods that "
                       "follow the runs closely"),
                     most, typical, dataset->from);
    }
}

/* While one thread waits for a campaign, the others wait for the lock. */
static bool give_way(void *store, const Progress *progress, GError **error)
{
    static GMutex store_lock;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&store_lock);
    return courtesy_wait(store, progress, learning_report_wait, NULL, error);
}

typedef struct {
    const DistributionStudyPlan *plan;
    GPtrArray *results;
    GError **error;
} Studying;

static void do_study(void *data, Progress *progress)
{
    Studying *work = data;
    work->results = distribution_study_run(work->plan, progress, work->error);
}

static bool print_study(const Invocation *call, const DistributionStudyPlan *plan, bool per_benchmark,
                        GError **error)
{
    Studying work = {.plan = plan, .error = error};
    warn_of_overlap(plan);
    cli_with_progress(_("Holding out benchmarks"), do_study, &work);
    g_autoptr(GPtrArray) results = work.results;
    if (!results)
        return false;
    if (call->json) {
        cli_print_json(distribution_study_to_json(results));
    } else {
        g_autofree char *text = distribution_study_to_text(plan, results, per_benchmark, cli_width());
        cli_print("%s", text);
    }
    return true;
}

static ExitStatus run_study(Invocation *call, GError **error)
{
    g_auto(Flags) flags = {0};
    if (!parse_flags(call, &flags, error))
        return EXIT_USAGE;
    const Use use = flags.to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    g_autoptr(GArray) run_counts = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autoptr(GArray) draws = g_array_new(FALSE, FALSE, sizeof(Draw));
    g_autoptr(GPtrArray) chosen = distribution_study_methods(flags.models, use, error);
    HoldoutPlan holdout = {.repeats = DEFAULT_REPEATS, .seed = call->seed};
    if (!chosen || !parse_run_counts(flags.runs, use, run_counts, error) ||
        !parse_draws(flags.draw, draws, error) || !parse_numbers(&flags, &holdout, error))
        return EXIT_USAGE;
    holdout.run_counts = &g_array_index(run_counts, size_t, 0);
    holdout.run_count_count = run_counts->len;

    g_autoptr(GPtrArray) datasets = learning_datasets(call, flags.from, flags.to, false, error);
    if (!datasets)
        return EXIT_USAGE;
    /* A study of files creates no store, but heeds the campaigns in one that is there. */
    holdout.turn_data = g_file_test(call->store_path, G_FILE_TEST_EXISTS) ? cli_store(call, NULL) : NULL;
    holdout.take_turn = holdout.turn_data ? give_way : NULL;
    const DistributionStudyPlan plan = {datasets, chosen, draws, holdout};
    return print_study(call, &plan, flags.per_benchmark, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_study_distribution = {
    .name = "study distribution",
    .usage = "[CAMPAIGN...|FILE...]",
    .summary = N_("Compare the methods of prediction on held-out benchmarks"),
    .details =
        N_("Studies the whole store, or the named campaigns or files of runs; each system by itself, unless\n"
           "--from and --to name a pair. The result for one seed is the same with any number of threads."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .seeded = true,
    .run = run_study,
};
