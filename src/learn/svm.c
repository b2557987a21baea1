/* Support vector machines, trained by libsvm (Chang and Lin, 2011). Their "chance" is the logistic function
 * of the margin: it ranks examples and is one half on the boundary, but it is not calibrated. */
#include "base/error.h"
#include "learn/dense.h"
#include "learn/linear.h"
#include "learn/ranks.h"

#include <string.h>

enum { CACHE_MB = 200, BATCH_ROWS = 48 };

/* What is used of libsvm's binary interface, version 3. */

enum { KERNEL_LINEAR = 0, KERNEL_RADIAL = 2 };

typedef struct {
    int index;
    double value;
} SvmNode;

typedef struct {
    int count;
    double *labels;
    SvmNode **rows;
} SvmProblem;

typedef struct { // NOLINT(clang-analyzer-optin.performance.Padding): libsvm's order
    int task;    /* 0 to classify */
    int kernel, degree;
    double gamma, offset, cache_mb, tolerance, c;
    int weight_count;
    int *weight_labels;
    double *weights;
    double nu, loss_margin;
    int shrinking, probability;
} SvmParameters;

/* Only its start; the rest differs between releases. */
typedef struct {
    SvmParameters parameters;
    int class_count, vector_count;
    SvmNode **vectors;
    double **coefficients;
    double *rho;
} SvmModel;

static struct {
    void (*set_printer)(void (*print)(const char *message));
    SvmModel *(*train)(const SvmProblem *problem, const SvmParameters *parameters);
    void (*get_labels)(const SvmModel *model, int *labels);
    void (*get_vector_rows)(const SvmModel *model, int *rows_from_one);
    void (*free)(SvmModel **model);
} libsvm;

Library library_svm = {.title = "libsvm",
                       .package = "libsvm3",
                       .files = (const char *const[]){"libsvm.so.3", "libsvm.so", NULL},
                       .names = (const char *const[]){"svm_set_print_string_function", "svm_train",
                                                      "svm_get_labels", "svm_get_sv_indices",
                                                      "svm_free_and_destroy_model", NULL},
                       .functions = &libsvm};

/* How far from optimal the solver may stop. libsvm has no limit on iterations to set, and with the linear
 * kernel it spends most of them on the last digits, which scikit-learn's limit cuts off too. */
static const double radial_tolerance = 1e-3, linear_tolerance = 0.05;

/* The solution: the margin at x is the intercept + the sum of coefficient × kernel(vector, x). */
typedef struct {
    Matrix *vectors;
    double *coefficients;
    double intercept;
} Support;

static void support_clear(Support *support)
{
    g_free(support->vectors);
    g_free(support->coefficients);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Support, support_clear)

static void print_nothing(const char *text G_GNUC_UNUSED)
{
}

static void *silence_library(void *unused G_GNUC_UNUSED)
{
    libsvm.set_printer(print_nothing);
    return NULL;
}

/* libsvm skips zeros. Moving every example by the same amount changes neither kernel's coefficients, so each
 * feature's commonest value is made its zero, which leaves a third of a table of counts. */
static double *find_origin(const Matrix *features)
{
    g_autoptr(RankedMatrix) ranked = ranks_new(features);
    double *origin = g_new0(double, features->columns);
    for (size_t i = 0; i < features->columns; i++) {
        size_t row = 0;
        while (ranked->columns[i].ranks[row] != ranked->columns[i].commonest)
            row++;
        origin[i] = matrix_row(features, row)[i];
    }
    return origin;
}

static SvmNode *sparse_rows(const Matrix *features, const double *origin, SvmNode **starts)
{
    SvmNode *nodes = g_new(SvmNode, features->rows * (features->columns + 1)), *next = nodes;
    for (size_t row = 0; row < features->rows; row++) {
        starts[row] = next;
        for (size_t i = 0; i < features->columns; i++)
            if (matrix_row(features, row)[i] != origin[i])
                *next++ = (SvmNode){(int)i, matrix_row(features, row)[i] - origin[i]};
        *next++ = (SvmNode){.index = -1};
    }
    return nodes;
}

static Support copy_support(const SvmModel *model, const Matrix *features)
{
    const size_t count = (size_t)model->vector_count;
    int labels[2];
    libsvm.get_labels(model, labels);
    g_autofree int *rows = g_new(int, count);
    libsvm.get_vector_rows(model, rows);
    const double sign = labels[0]; /* libsvm's margin is positive for the first of its labels */
    const Support support = {matrix_new(count, features->columns), g_new(double, count),
                             -sign * model->rho[0]};
    for (size_t i = 0; i < count; i++) {
        memcpy(matrix_edit_row(support.vectors, i), matrix_row(features, (size_t)rows[i] - 1),
               features->columns * sizeof(double));
        support.coefficients[i] = sign * model->coefficients[0][i];
    }
    return support;
}

/* The intercept is for examples measured from `origin`. */
static Support train(const Examples *examples, const double *origin, SvmParameters parameters)
{
    static GOnce silenced = G_ONCE_INIT;
    g_once(&silenced, silence_library, NULL);
    const size_t rows = examples->features->rows;
    g_autofree double *labels = g_new(double, rows);
    for (size_t row = 0; row < rows; row++)
        labels[row] = examples->labels[row] ? 1 : -1;
    g_autofree SvmNode **starts = g_new(SvmNode *, rows);
    SvmNode *nodes = sparse_rows(examples->features, origin, starts);
    parameters.cache_mb = CACHE_MB;
    parameters.shrinking = true;
    SvmModel *model = libsvm.train(&(SvmProblem){(int)rows, labels, starts}, &parameters);
    const Support support = copy_support(model, examples->features);
    libsvm.free(&model);
    g_free(nodes);
    return support;
}

static void *fit_linear(const Examples *examples, const FitOptions *options)
{
    g_autofree double *origin = find_origin(examples->features);
    g_auto(Support) support = train(
        examples, origin,
        (SvmParameters){.kernel = KERNEL_LINEAR, .c = fit_options_c(options), .tolerance = linear_tolerance});
    Linear *model = linear_new(examples->features->columns);
    for (size_t i = 0; i < support.vectors->rows; i++)
        dense_add_scaled(model->weights, support.coefficients[i], matrix_row(support.vectors, i),
                         model->columns);
    model->intercept = support.intercept - dense_dot(model->weights, origin, model->columns);
    return model;
}

typedef struct {
    Dense *vectors; /* one in each column */
    double *coefficients;
    double intercept, gamma;
} Radial;

/* scikit-learn's "scale": 1 over the number of features times the variance of all their values. */
static double scaled_gamma(const Matrix *features)
{
    const size_t count = features->rows * features->columns;
    double mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += features->values[i] / (double)count;
    const double variance =
        dense_dot(features->values, features->values, count) / (double)count - mean * mean;
    return variance > 0 ? 1 / (variance * (double)features->columns) : 1;
}

static void *fit_radial(const Examples *examples, const FitOptions *options)
{
    const double gamma = scaled_gamma(examples->features);
    g_autofree double *origin = find_origin(examples->features);
    g_auto(Support) support = train(examples, origin,
                                    (SvmParameters){.kernel = KERNEL_RADIAL,
                                                    .gamma = gamma,
                                                    .c = fit_options_c(options),
                                                    .tolerance = radial_tolerance});
    Radial *model = g_new(Radial, 1);
    *model = (Radial){dense_from_transpose(support.vectors), g_steal_pointer(&support.coefficients),
                      support.intercept, gamma};
    return model;
}

static void predict_radial(const void *state, const Matrix *features, double *chances)
{
    const Radial *model = state;
    g_autoptr(Dense) rows = dense_from_matrix(features);
    g_autoptr(Dense) distances = dense_new(BATCH_ROWS, model->vectors->columns);
    for (size_t first = 0; first < rows->rows; first += BATCH_ROWS) {
        const Dense batch = dense_rows(rows, first, MIN(BATCH_ROWS, rows->rows - first));
        dense_squared_distances(&batch, model->vectors, distances);
        for (size_t row = 0; row < batch.rows; row++) {
            double margin = model->intercept;
            for (size_t i = 0; i < distances->columns; i++)
                margin += model->coefficients[i] * exp(-model->gamma * dense_row(distances, row)[i]);
            chances[first + row] = logistic(margin);
        }
    }
}

static void free_radial(void *state)
{
    Radial *model = state;
    dense_free(model->vectors);
    g_free(model->coefficients);
    g_free(model);
}

const Classifier classifier_lsvm = {.name = "lsvm",
                                    .title = N_("linear support vector machine"),
                                    .typical_s = 0.48,
                                    .quadratic = true,
                                    .library = &library_svm,
                                    .fit = fit_linear,
                                    .predict = linear_predict,
                                    .free = g_free};

const Classifier classifier_rsvm = {.name = "rsvm",
                                    .title = N_("radial support vector machine"),
                                    .typical_s = 0.27,
                                    .quadratic = true,
                                    .library = &library_svm,
                                    .fit = fit_radial,
                                    .predict = predict_radial,
                                    .free = free_radial};
