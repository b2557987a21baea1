#include "base/json.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/show.h"
#include "view/prediction.h"
#include "json/predictions.h"

#include <stdio.h>

typedef struct {
    Predictor *predictor;
    const Campaign *campaign;
    GPtrArray *predictions;
    GError **error;
} PredictWork;

static void predict_campaign(void *data, Progress *progress)
{
    PredictWork *work = data;
    work->predictions = predictor_predict(work->predictor, work->campaign, progress, work->error);
}

/* The campaign's tables, and then each benchmark as screen 4 shows it. */
static bool add_report(Document *report, const Predictor *predictor, const Campaign *campaign,
                       const GPtrArray *predictions, GError **error)
{
    g_autoptr(GPtrArray) all = store_series(predictor->store, campaign->id, error);
    if (all && predictions->len > 0)
        predictions_add_tables(report, campaign, predictions, &(PredictionNotes){0});
    for (guint i = 0; all && i < all->len; i++) {
        const Series *series = all->pdata[i];
        for (guint j = 0; j < predictions->len; j++) {
            const Prediction *brief = predictions->pdata[j];
            if (!g_str_equal(series->name, brief->benchmark) || !g_str_equal(series->system, brief->system))
                continue;
            g_autoptr(Result) result = result_load(predictor->store, campaign, series,
                                                   &(ResultOptions){.metric = METRIC_TIME}, NULL, error);
            Prediction *whole = result ? prediction_load(predictor->store, brief->model, series,
                                                         predictor->request.runs, true, NULL, error)
                                       : NULL;
            if (!whole)
                return false;
            PredictionPlots *plots = prediction_plots_new(whole);
            g_autoptr(ResultPlots) own = result_plots_new(result, false, NULL);
            if (own)
                prediction_add_report(report, plots, own, false);
            prediction_plots_free(plots);
        }
    }
    return all != NULL;
}

/* One campaign at a time, so that memory does not grow with the store. */
static bool print_predictions(Invocation *call, const PredictionRequest *request, Document *report,
                              GError **error)
{
    if (!cli_store(call, error) || !learning_check_not_a_file(call, request->campaign, error))
        return false;
    g_autoptr(Predictor) predictor = predictor_new(call->store, request, error);
    g_autoptr(GPtrArray) campaigns = predictor ? show_select_campaigns(call, error) : NULL;
    if (!campaigns)
        return false;
    PredictionNotes notes = {0};
    for (guint i = 0; i < campaigns->len; i++) {
        const bool first = predictor->count == 0;
        PredictWork work = {predictor, campaigns->pdata[i], NULL, error};
        cli_with_progress(_("Predicting"), predict_campaign, &work);
        g_autoptr(GPtrArray) predictions = work.predictions;
        if (!predictions || (report && !add_report(report, predictor, work.campaign, predictions, error)))
            return false;
        for (guint j = 0; call->json && j < predictions->len; j++) {
            g_autoptr(json_object) element = prediction_to_json(predictions->pdata[j], work.campaign->name);
            fputs(first && j == 0 ? "{\n  \"predictions\": [" : "", stdout);
            show_json_element(element, first && j == 0);
        }
        if (!call->json && predictions->len > 0) {
            Document *tables = document_new();
            predictions_add_tables(tables, work.campaign, predictions, &notes);
            learning_print(tables);
            cli_print("\n");
        }
    }
    if (!predictor_check_any(predictor, error))
        return false;
    if (call->json) {
        puts("\n  ]\n}");
    } else {
        Document *legend = document_new();
        predictions_add_notes(legend, &notes);
        learning_print(legend);
    }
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
        G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, options, error) || !learning_check_output(output, error))
        return EXIT_USAGE;

    g_autoptr(Model) model = model_path ? model_load(model_path, model_path, error) : NULL;
    PredictionRequest request = {.campaign = call->arguments[0],
                                 .from = learning_system(from),
                                 .to = learning_system(to),
                                 .model = model,
                                 .runs = ALL_RUNS,
                                 .seed = call->seed};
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
    .usage = "[CAMPAIGN]",
    .summary = N_("Predict each benchmark's whole distribution, here or on another system"),
    .details =
        N_("Uses the system's own model once \"varscope calibrate\" has made a better one than the default.\n"
           "--to learns from the benchmarks that both systems have in the store: calibrate on both,\n"
           "export the calibration there, and import it here."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run_predict,
};
