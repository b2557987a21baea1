#include "base/json.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/show.h"
#include "results/predictor.h"
#include "view/prediction_figures.h"
#include "json/predictions.h"

#include <stdio.h>

/* One campaign's output at a time, so that memory does not grow with the store. */
typedef struct {
    Predictor *predictor;
    const Campaign *campaign;
    PredictionTables tables;
    Document *text;
    json_object *json; /* an array, or NULL for text */
    Document *pages;   /* for --output, each benchmark as screen 4 shows it; or NULL */
    GError **error;
} PredictWork;

static void take_prediction(Prediction *prediction, void *data)
{
    PredictWork *work = data;
    prediction_tables_add(&work->tables, work->text, work->campaign->name, prediction);
    if (work->json)
        json_object_array_add(work->json, prediction_to_json(prediction, work->campaign->name));
    if (!work->pages) {
        prediction_free(prediction);
        return;
    }
    PredictionPlots *plots = prediction_plots_new(prediction);
    prediction_add_report(work->pages, plots, false);
    prediction_plots_free(plots);
}

static bool print_campaign(const Invocation *call, PredictWork *work, Document *report)
{
    const size_t before = work->predictor->count;
    g_autoptr(Document) text = work->text = document_new();
    g_autoptr(Document) pages = work->pages = report ? document_new() : NULL;
    g_autoptr(json_object) json = work->json = call->json ? json_object_new_array() : NULL;
    predictor_visit(work->predictor, work->campaign, take_prediction, work,
                    cli_progress_begin(_("Predicting")), work->error);
    cli_progress_end();
    prediction_tables_end(&work->tables, text);
    if (*work->error)
        return false;
    for (size_t i = 0; json && i < json_object_array_length(json); i++) {
        fputs(before + i == 0 ? "{\n  \"predictions\": [" : "", stdout);
        show_json_element(json_object_array_get_idx(json, i), before + i == 0);
    }
    if (!json && work->predictor->count > before) {
        show_document(text);
        cli_print("\n");
    }
    if (report) {
        document_append(report, g_steal_pointer(&text));
        document_append(report, g_steal_pointer(&pages));
    }
    return true;
}

static bool print_predictions(Invocation *call, const PredictionRequest *request, Document *report,
                              GError **error)
{
    g_autoptr(Predictor) predictor =
        cli_store(call, error) ? predictor_new(call->store, request, error) : NULL;
    if (!predictor)
        return false;
    if (predictor->selection)
        learning_warn(predictor->selection->notices);
    PredictWork work = {predictor, .error = error};
    for (guint i = 0; i < predictor->campaigns->len; i++) {
        work.campaign = predictor->campaigns->pdata[i];
        if (!print_campaign(call, &work, report))
            return false;
    }
    if (!predictor_check_any(predictor, error))
        return false;
    g_autoptr(Document) legend = document_new();
    prediction_tables_explain(&work.tables, legend);
    if (call->json)
        puts("\n  ]\n}");
    else
        show_document(legend);
    if (report)
        document_append_copy(report, legend);
    fflush(stdout);
    learning_warn(predictor->notices);
    return true;
}

static ExitStatus run_predict(Invocation *call, GError **error)
{
    g_autofree char *model_path = NULL, *method = NULL, *runs = NULL, *from = NULL, *to = NULL,
                    *output = NULL;
    const GOptionEntry options[] = {
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs, N_("Use only each benchmark's first K runs"), "K"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, N_("Predict for this other system"), N_("SYSTEM")},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, N_("Use only the runs on this system"), N_("SYSTEM")},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, N_("Use a model that \"train\" wrote"),
         N_("FILE")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method, N_("Use another method, such as knn+pearson"),
         N_("NAME")},
        LEARNING_OUTPUT_OPTION(output),
        {0}};
    if (!cli_parse(call, options, error) || !learning_check_output(output, error))
        return EXIT_USAGE;

    g_autoptr(Model) model = model_path ? model_load(model_path, model_path, error) : NULL;
    PredictionRequest request = {.name = call->arguments[0],
                                 .from = learning_system(from),
                                 .to = learning_system(to),
                                 .model = model,
                                 .runs = ALL_RUNS,
                                 .seed = call->seed,
                                 .with_trail = output != NULL};
    if ((model_path && !model) || !learning_parse_runs(runs, &request.runs, error))
        return EXIT_USAGE;
    if (method) {
        request.method =
            method_find(method, to || (model && model->to) ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS, error);
        if (!request.method)
            return EXIT_USAGE;
    }
    g_autoptr(Document) report = output ? document_new() : NULL;
    return print_predictions(call, &request, report, error) &&
                   (!report || learning_write_report(report, output, error))
               ? EXIT_DONE
               : EXIT_FAILED;
}

const Command command_predict = {
    .name = "predict",
    .usage = "[NAME]",
    .summary = N_("Predict each benchmark's whole distribution, here or on another system"),
    .details =
        N_("NAME is a campaign, a benchmark, a system, a value such as level=9, or a file of results.\n"
           "Uses the system's own model once \"varscope calibrate\" has made a better one than the default.\n"
           "--to learns from the benchmarks that both systems have in the store: calibrate on both,\n"
           "export the calibration there, and import it here."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run_predict,
};
