#include "cli/commands.h"
#include "cli/learning.h"
#include "predict/distribution/model.h"
#include "view/training.h"
#include "json/predictions.h"

typedef struct {
    const char *path;
    const Method *method;
    const Dataset *dataset;
    TrainOptions options;
    Model *model;
    GError **error;
} Training;

static void do_training(void *data, Progress *progress)
{
    Training *work = data;
    work->model = model_train(work->path, work->method, work->dataset, &work->options, progress, work->error);
}

static bool train_and_save(const Invocation *call, Training *work, GError **error)
{
    cli_with_progress(_("Training"), do_training, work);
    g_autoptr(Model) model = work->model;
    if (!model || !model_save(model, work->path, error))
        return false;
    const double error_percent = prediction_usual_error_percent(model, work->dataset);
    if (call->json)
        cli_print_json(training_to_json(model, error_percent));
    else
        learning_print(training_document(model, error_percent));
    return true;
}

static ExitStatus run_train(Invocation *call, GError **error)
{
    g_autofree char *output = NULL, *method = NULL, *from = NULL, *to = NULL, *runs = NULL, *threads = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the model to this file"), N_("FILE")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method, N_("Use another method, such as knn+pearson"),
         N_("NAME")},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, N_("Learn from the runs on this system alone"),
         N_("SYSTEM")},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, N_("Learn to predict for this other system"), N_("SYSTEM")},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs,
         N_("For the paper's methods, the runs in a profile (default 10; all with --to)"), "K"},
        {"threads", 0, 0, G_OPTION_ARG_FILENAME, &threads, N_("Use this many threads (default: all CPUs)"),
         "N"},
        {0}};
    if (!cli_parse(call, options, error))
        return EXIT_USAGE;
    if (!output) {
        error_set(error, ERROR_INPUT, _("name the file to write the model to, with --output FILE"));
        return EXIT_USAGE;
    }

    const Use use = to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    Training work = {.path = output,
                     .method = method ? method_find(method, use, error) : methods[0],
                     .options = {.runs = model_usual_runs(use), .seed = call->seed},
                     .error = error};
    if (!work.method || !learning_parse_runs(runs, &work.options.runs, error) ||
        !learning_parse_count("--threads", threads, 1, LEARNING_MAX_THREADS, &work.options.threads, error) ||
        !model_check_destination(output, error))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) datasets = learning_datasets(call, call->arguments, from, to, true, error);
    if (!datasets)
        return EXIT_USAGE;
    work.dataset = datasets->pdata[0];
    return train_and_save(call, &work, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_train_distribution = {
    .name = "train distribution",
    .usage = "[CAMPAIGN...|FILE...] --output FILE",
    .summary = N_("Learn a model for \"predict\" from measured benchmarks"),
    .details =
        N_("Learns from the whole store, or from the named campaigns or files of runs. Of each benchmark on\n"
           "each system it takes the newest campaign that has enough runs."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .seeded = true,
    .run = run_train,
};
