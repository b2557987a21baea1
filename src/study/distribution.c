#include "study/distribution.h"

#include "base/error.h"
#include "predict/distribution/model.h"
#include "study/distribution_job.h"

#include <string.h>

/* With fewer benchmarks than this, only a very large lead is told from chance. */
enum { FEW_BENCHMARKS = 15 };

struct DistributionStudy {
    FoldRunner *runner;
    size_t grid_count, rows, columns;
};

static void digest_values(GChecksum *sum, const double *values, size_t count)
{
    g_checksum_update(sum, (const guchar *)&count, sizeof count);
    g_checksum_update(sum, (const guchar *)values, (gssize)(count * sizeof(double)));
}

static char *digest_of(const Dataset *dataset)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(sum, (const guchar *)&dataset->use, sizeof dataset->use);
    for (size_t i = 0; i < dataset->count; i++) {
        const Example *example = dataset->examples[i];
        const Observed *runs = example->runs;
        g_checksum_update(sum, (const guchar *)example->name, -1);
        digest_values(sum, example->truth->values, example->truth->count);
        digest_values(sum, runs->times, runs->count);
        for (size_t j = 0; j < runs->counter_count; j++) {
            g_checksum_update(sum, (const guchar *)runs->counters[j].key, -1);
            digest_values(sum, runs->counters[j].values, runs->count);
        }
    }
    return g_strdup(g_checksum_get_string(sum));
}

/* The draws share their trainings, and so do the numbers of runs unless the method is tied to one. */
static void add_jobs(DistributionStudy *study, const DistributionPlan *plan, const Dataset *dataset,
                     const char *digest, const Method *method, size_t row)
{
    DistributionJob *job = NULL;
    for (size_t column = 0; column < study->columns; column++) {
        const size_t runs =
            plan->run_counts->len ? plan_item(plan->run_counts, column) : model_usual_runs(dataset->use);
        job = job ? job : distribution_job_new(plan, dataset, digest, method);
        for (size_t draw = 0; draw < plan->draws->len; draw++)
            distribution_job_add_result(job, (Draw)plan_item(plan->draws, draw), runs,
                                        ((study->grid_count + draw) * study->rows + row) * study->columns +
                                            column);
        if (method->tied_to_runs || column + 1 == study->columns)
            distribution_job_submit(g_steal_pointer(&job), study->runner);
    }
}

DistributionStudy *distribution_study_new(const DistributionPlan *plan, const GPtrArray *datasets,
                                          GError **error)
{
    g_autoptr(GPtrArray) chosen = distribution_plan_methods(plan, error);
    if (!chosen)
        return NULL;
    DistributionStudy *study = g_new(DistributionStudy, 1);
    *study = (DistributionStudy){fold_runner_new(&distribution_job_type, plan->threads), 0, chosen->len,
                                 MAX(1, plan->run_counts->len)};
    for (size_t i = 0; i < datasets->len; i++) {
        g_autofree char *digest = digest_of(datasets->pdata[i]);
        for (size_t row = 0; row < chosen->len; row++)
            add_jobs(study, plan, datasets->pdata[i], digest, chosen->pdata[row], row);
        study->grid_count += plan->draws->len;
    }
    return study;
}

void distribution_study_free(DistributionStudy *study)
{
    fold_runner_free(study->runner);
    g_free(study);
}

FoldRunner *distribution_study_runner(const DistributionStudy *study)
{
    return study->runner;
}

static void free_grid(void *data)
{
    DistributionGrid *grid = data;
    for (size_t i = 0; i < grid->rows * grid->columns; i++)
        g_free(grid->cells[i]);
    g_free(grid);
}

GPtrArray *distribution_study_grids(const DistributionStudy *study)
{
    const size_t cells = study->rows * study->columns;
    g_autofree DistributionResult **results = g_new(DistributionResult *, study->grid_count * cells);
    fold_runner_visit(study->runner, distribution_job_snapshot, results);
    GPtrArray *grids = g_ptr_array_new_with_free_func(free_grid);
    for (size_t i = 0; i < study->grid_count; i++) {
        DistributionGrid *grid = g_malloc(sizeof *grid + cells * sizeof(void *));
        grid->rows = study->rows;
        grid->columns = study->columns;
        memcpy(grid->cells, results + i * cells, cells * sizeof(void *));
        g_ptr_array_add(grids, grid);
    }
    return grids;
}

GPtrArray *distribution_cautions(const Dataset *dataset, size_t most_runs)
{
    GPtrArray *cautions = g_ptr_array_new_with_free_func(g_free);
    const size_t typical = dataset_typical_runs(dataset);
    if (dataset->count < FEW_BENCHMARKS)
        g_ptr_array_add(
            cautions, g_strdup_printf(_("With only %zu benchmarks there is little to learn from, and only a "
                                        "large lead can be told from chance."),
                                      dataset->count));
    /* A prediction is scored against all the runs, the drawn ones among them. */
    if (dataset->use == USE_FEW_RUNS && 2 * most_runs > typical)
        g_ptr_array_add(cautions,
                        g_strdup_printf(_("%zu runs are most of the %zu that a benchmark has, which flatters "
                                          "the methods that follow the runs closely."),
                                        most_runs, typical));
    return cautions;
}

double distribution_fold_seconds(const Method *method, const Dataset *dataset, size_t folds,
                                 size_t predictions)
{
    /* Training for each benchmark learned from, and one prediction, on the machine of doc/figures.md. */
    static const struct {
        const char *learner;
        double training_s, prediction_s;
    } costs[] = {{"varscope", 0.03, 0.0005},
                 {"xgboost", 0.005, 0.001},
                 {"rf", 0.002, 0.0005},
                 {"knn", 0.0003, 0.0005},
                 {NULL, 0.00001, 0.0001}};
    size_t kind = 0;
    while (costs[kind].learner && !g_str_equal(costs[kind].learner, method->learner))
        kind++;
    const double held_out = (double)dataset->count / (double)folds;
    return costs[kind].training_s * ((double)dataset->count - held_out) +
           costs[kind].prediction_s * held_out * (double)predictions;
}
