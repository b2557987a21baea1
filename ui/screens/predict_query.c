#include "ui/screens/predict_query.h"

/* What a question's names are. */
enum { NAME_SYSTEM, NAME_TARGET };

/* The option is the method's place in `methods`. */
static void *answer_model(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const ModelRequest request = {.system = question->names[NAME_SYSTEM],
                                  .to = question->names[NAME_TARGET],
                                  .method = question->option ? methods[question->option] : NULL};
    return inquiry->sources->choose_model(inquiry->store, &request, inquiry->progress, error);
}

static const QueryType model_query = {answer_model, (GDestroyNotify)model_unref, JOB_NORMAL,
                                      .kept_frames = 10000};

static void *answer_systems(const Inquiry *inquiry, GError **error)
{
    return dataset_systems(inquiry->store, error);
}

char *const *prediction_ask_systems(Queries *queries, Snapshot *snapshot)
{
    static const QueryType type = {answer_systems, (GDestroyNotify)g_strfreev, JOB_NORMAL,
                                   .kept_frames = 100};
    const Question question = {.version =
                                   snapshot->ended + snapshot->campaign_ids->len + snapshot->benchmarks->len};
    return queries_ask(queries, snapshot, &type, question).value;
}

/* The basis is the whole model, and the option the fold. */
static void *answer_held_out(const Inquiry *inquiry, GError **error)
{
    return choice_hold_out(inquiry->store, (Model *)inquiry->question.basis, (size_t)inquiry->question.option,
                           0, inquiry->progress, error);
}

static const QueryType held_out_query = {answer_held_out, (GDestroyNotify)model_unref, JOB_NORMAL,
                                         .kept_frames = 10000, .release_basis = (GDestroyNotify)model_unref};

/* The question's basis is the model. Its option is twice the runs to predict from, plus 1 for a trail. */
static void *answer_prediction(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    Prediction *prediction =
        prediction_load(inquiry->store, (Model *)question->basis, question->benchmark,
                        (size_t)question->option / 2, question->option % 2, inquiry->progress, error);
    return prediction ? prediction_plots_new(prediction) : NULL;
}

static const QueryType prediction_query = {answer_prediction, (GDestroyNotify)prediction_plots_free,
                                           JOB_URGENT, .kept_frames = 50,
                                           .release_basis = (GDestroyNotify)model_unref};

static Answer ask_model(Queries *queries, Snapshot *snapshot, const Series *benchmark,
                        PredictionChoice choice)
{
    const Question question = {.option = (gint64)choice.method,
                               .names = {g_intern_string(benchmark->system), choice.target},
                               .version =
                                   snapshot->calibration.version + (choice.target ? snapshot->ended : 0)};
    const Answer whole = queries_ask(queries, snapshot, &model_query, question);
    const size_t fold = whole.value ? choice_fold(whole.value, benchmark->name) : 0;
    return fold ? queries_ask(queries, snapshot, &held_out_query,
                              (Question){.option = (gint64)fold, .basis = whole.value})
                : whole;
}

Answer prediction_ask(Queries *queries, Snapshot *snapshot, const Series *benchmark, PredictionChoice choice,
                      bool *training)
{
    const Answer model = ask_model(queries, snapshot, benchmark, choice);
    *training = !model.value;
    if (!model.value)
        return model;
    return queries_ask(
        queries, snapshot, &prediction_query,
        (Question){benchmark, .option = (gint64)(2 * choice.runs + choice.with_trail), .basis = model.value});
}
