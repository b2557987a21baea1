#include "cli/commands.h"
#include "cli/learning.h"
#include "predict/distribution/model.h"
#include "view/forecast.h"

#include <stdio.h>

typedef struct {
    Store *store;
    ForecastRequest request;
    Forecast *forecast;
    GError **error;
} Forecasting;

static void do_forecast(void *data, Progress *progress)
{
    Forecasting *work = data;
    work->forecast = forecast_make(work->store, &work->request, progress, work->error);
}

static bool print_forecast(Invocation *call, const ForecastRequest *request, GError **error)
{
    Forecasting work = {.store = cli_store(call, error), .request = *request, .error = error};
    if (work.store && learning_check_not_a_file(call, request->campaign, error))
        cli_with_progress(_("Predicting"), do_forecast, &work);
    g_autoptr(Forecast) forecast = work.forecast;
    if (!forecast)
        return false;
    if (call->json) {
        cli_print_json(forecast_to_json(forecast));
    } else {
        g_autofree char *text = forecast_to_text(forecast, cli_width());
        cli_print("%s", text);
    }
    fflush(stdout);
    learning_warn(forecast->notices);
    return true;
}

static ExitStatus run_predict(Invocation *call, GError **error)
{
    g_autofree char *model_path = NULL, *method = NULL, *runs = NULL, *from = NULL, *to = NULL;
    const GOptionEntry options[] = {
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs, N_("Use only each benchmark's first K runs"), "K"},
        {"to", 0, 0, G_OPTION_ARG_FILENAME, &to, N_("Predict for this other system"), N_("SYSTEM")},
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, N_("Use only the runs on this system"), N_("SYSTEM")},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, N_("Use a model that \"train\" wrote"),
         N_("FILE")},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &method, N_("Use another method, such as knn+pearson"),
         N_("NAME")},
        G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, options, error))
        return EXIT_USAGE;

    g_autoptr(Model) model = model_path ? model_load(model_path, model_path, error) : NULL;
    ForecastRequest request = {.campaign = call->arguments[0],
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
    return print_forecast(call, &request, error) ? EXIT_DONE : EXIT_FAILED;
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
