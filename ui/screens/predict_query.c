#include "ui/screens/predict_query.h"

/* What a question's names are. */
enum { NAME_SYSTEM, NAME_TARGET, NAME_WITHOUT };

/* The option is the method's place in `methods`. */
static void *answer_model(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const ModelRequest request = {.system = question->names[NAME_SYSTEM],
                                  .to = question->names[NAME_TARGET],
                                  .method = question->option ? methods[question->option] : NULL,
                                  .without = question->names[NAME_WITHOUT]};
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

static void *answer_on_target(const Inquiry *inquiry, GError **error)
{
    return prediction_find_on_target(inquiry->store, inquiry->question.benchmark,
                                     inquiry->question.names[NAME_TARGET], error);
}

static const QueryType on_target_query = {answer_on_target, (GDestroyNotify)g_ptr_array_unref, JOB_URGENT,
                                          .kept_frames = 50};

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

/* A benchmark that was measured on the target too is held out of training, so that the match means something.
 */
static Answer ask_model(Queries *queries, Snapshot *snapshot, const Series *benchmark,
                        PredictionChoice choice)
{
    Question question = {.option = (gint64)choice.method,
                         .names = {g_intern_string(benchmark->system), choice.target},
                         .version = snapshot->calibration.version + (choice.target ? snapshot->ended : 0)};
    if (choice.target) {
        const Answer on_target = queries_ask(
            queries, snapshot, &on_target_query,
            (Question){benchmark, .names[NAME_TARGET] = choice.target, .version = snapshot->ended});
        if (!on_target.value)
            return on_target;
        question.names[NAME_WITHOUT] =
            ((const GPtrArray *)on_target.value)->len > 0 ? g_intern_string(benchmark->name) : NULL;
    }
    return queries_ask(queries, snapshot, &model_query, question);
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
