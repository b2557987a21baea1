#include "cli/commands.h"
#include "cli/learning.h"
#include "predict/instability/store.h"
#include "predict/instability/train.h"
#include "view/training.h"
#include "json/predictions.h"

static StabilityData *read_data(Invocation *call, const char *runs_path, GError **error)
{
    if (call->argument_count == 0 && runs_path) {
        error_set(error, ERROR_INPUT, _("--runs adds times to a CSV file of features; name that file too"));
        return NULL;
    }
    if (call->argument_count == 0)
        return cli_store(call, error) ? stability_data_from_store(call->store, error) : NULL;
    g_autoptr(StabilityData) data = stability_data_new();
    for (size_t i = 0; i < call->argument_count; i++)
        if (!stability_data_read(data, call->arguments[i], error))
            return NULL;
    return !runs_path || stability_data_read_runs(data, runs_path, error) ? g_steal_pointer(&data) : NULL;
}

static ExitStatus run_train(Invocation *call, GError **error)
{
    g_autofree char *output = NULL, *method = NULL, *runs_path = NULL, *measure = NULL,
                    *iterations_text = NULL;
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the model to this file"), N_("FILE")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method,
         N_("Judge source by one of the paper's classifiers, such as rf"), N_("NAME")},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs_path, N_("The raw runs of the CSV file's benchmarks"),
         N_("FILE")},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &measure, N_("Predict rciw_mj (default), rciw_boot or rmad"),
         N_("NAME")},
        {"iterations", 0, 0, G_OPTION_ARG_FILENAME, &iterations_text,
         N_("Predict it after N iterations (default: the most that there is enough of)"), "N"},
        {0}};
    StabilityRule rule = STABILITY_RULE_DEFAULT;
    size_t iterations = 0;
    const Classifier *classifier = NULL;
    if (!cli_parse(call, options, error) || !cli_parse_rule(measure, NULL, &rule, error) ||
        !stability_find_method(method, &classifier, error) ||
        !learning_parse_count("--iterations", iterations_text, 1, LEARNING_MAX_RUNS, &iterations, error))
        return EXIT_USAGE;
    if (!output)
        return cli_refuse(error, _("name the file to write the model to, with --output FILE"));
    g_autoptr(StabilityData) data =
        stability_model_check_destination(output, error) ? read_data(call, runs_path, error) : NULL;
    const StabilityTable *table = data ? stability_choose_table(data, iterations, error) : NULL;
    if (!table)
        return EXIT_USAGE;

    Progress *progress = cli_progress_begin(_("Training"));
    g_autoptr(StabilityModel) model =
        stability_train(output, table, rule.measure, call->seed, progress, error);
    const bool trained = model && (!classifier || stability_train_classifier(model, classifier, table,
                                                                             call->seed, progress, error));
    cli_progress_end();
    if (!trained || !stability_model_save(model, output, error))
        return EXIT_FAILED;
    if (call->json)
        cli_print_json(stability_model_to_json(model));
    else
        learning_print(stability_model_document(model));
    return EXIT_DONE;
}

const Command command_train_stability = {
    .name = "train stability",
    .usage = "[FILE.csv...] --output FILE",
    .summary = N_("Learn a model for \"scan\" of which benchmarks are unstable"),
    .details =
        N_("Learns from the store, or from CSV files in the layout of Laaber, Basmaci and Salza (2021).\n"
           "Then it scores each level of the model on projects that were held out."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .seeded = true,
    .run = run_train,
};
