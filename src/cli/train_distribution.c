#include "cli/commands.h"
#include "cli/learning.h"
#include "predict/distribution/model.h"
#include "view/training.h"
#include "json/predictions.h"

static ExitStatus run_train(Invocation *call, GError **error)
{
    g_autofree char *output = NULL, *name = NULL, *from = NULL, *to = NULL, *runs = NULL, *threads = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the model to this file"), N_("FILE")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &name, N_("Use another method, such as knn+pearson"),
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
    if (!output)
        return cli_refuse(error, _("name the file to write the model to, with --output FILE"));

    const Use use = to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    const Method *method = name ? method_find(name, use, error) : methods[0];
    TrainOptions training = {.runs = model_usual_runs(use), .seed = call->seed};
    if (!method || !learning_parse_runs(runs, &training.runs, error) ||
        !learning_parse_count("--threads", threads, 1, LEARNING_MAX_THREADS, &training.threads, error) ||
        !model_check_destination(output, error))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) datasets = learning_datasets(call, call->arguments, from, to, true, error);
    if (!datasets)
        return EXIT_USAGE;
    const Dataset *dataset = datasets->pdata[0];
    g_autoptr(Model) model =
        model_train(output, method, dataset, &training, cli_progress_begin(_("Training")), error);
    cli_progress_end();
    if (!model || !model_save(model, output, error))
        return EXIT_FAILED;
    const double error_percent = prediction_usual_error_percent(model, dataset);
    if (call->json)
        cli_print_json(training_to_json(model, error_percent));
    else
        learning_print(training_document(model, error_percent));
    return EXIT_DONE;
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
