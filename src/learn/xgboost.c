#include "learn/xgboost.h"

#include "base/error.h"
#include "learn/library.h"

#include <json.h>
#include <string.h>

/* What is used of XGBoost's C interface: all of it is in versions 1.2 to 3.0. A status of 0 is success. */
static struct {
    const char *(*last_error)(void);
    int (*set_logger)(void (*log)(const char *message));
    int (*new_data)(const float *values, uint64_t rows, uint64_t columns, float missing, void **data,
                    int threads);
    int (*set_column)(void *data, const char *name, const float *values, uint64_t count);
    int (*free_data)(void *data);
    int (*new_booster)(void *const *data, uint64_t count, void **booster);
    int (*set_parameter)(void *booster, const char *name, const char *value);
    int (*add_tree)(void *booster, int round, void *data);
    int (*dump_trees)(void *booster, const char *names, int with_statistics, const char *format,
                      uint64_t *count, const char ***trees);
    int (*free_booster)(void *booster);
} xgboost;

Library library_xgboost = {
    .title = "XGBoost",
    .package = "libxgboost0",
    .files = (const char *const[]){"libxgboost.so.0", "libxgboost.so", NULL},
    .names = (const char *const[]){"XGBGetLastError", "XGBRegisterLogCallback", "XGDMatrixCreateFromMat_omp",
                                   "XGDMatrixSetFloatInfo", "XGDMatrixFree", "XGBoosterCreate",
                                   "XGBoosterSetParam", "XGBoosterUpdateOneIter", "XGBoosterDumpModelEx",
                                   "XGBoosterFree", NULL},
    .functions = &xgboost};

static bool check(int status, GError **error)
{
    return status == 0 || error_set(error, ERROR_FAILED, _("XGBoost failed: %s"), xgboost.last_error());
}

static void ignore_message(G_GNUC_UNUSED const char *message)
{
}

static bool boost(void *booster, void *data, const XgboostOptions *options, const Progress *progress,
                  GError **error)
{
    g_autofree char *depth = g_strdup_printf("%u", options->max_depth);
    const char *const parameters[][2] = {
        {"nthread", "1"},         {"objective", "reg:squarederror"},
        {"tree_method", "exact"}, {"base_score", "0"},
        {"max_depth", depth},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        if (!check(xgboost.set_parameter(booster, parameters[i][0], parameters[i][1]), error))
            return false;
    for (unsigned round = 0; round < options->rounds; round++)
        if (progress_cancelled(progress, error) || !check(xgboost.add_tree(booster, (int)round, data), error))
            return false;
    return true;
}

/* Copying the trees from XGBoost's JSON, in which a node has a "leaf" or two "children". */

typedef struct {
    Tree *tree;
    size_t output; /* the one that this tree adds to */
    double weight;
    uint32_t leaf_count;
} TreeCopy;

static float node_number(const json_object *node, const char *field)
{
    return (float)json_object_get_double(json_object_object_get(node, field));
}

static size_t count_nodes(const json_object *source)
{
    const json_object *children = json_object_object_get(source, "children");
    if (!children)
        return 1;
    return 1 + count_nodes(json_object_array_get_idx(children, 0)) +
           count_nodes(json_object_array_get_idx(children, 1));
}

static void copy_node(TreeCopy *copy, const json_object *source)
{
    TreeNode *node = &copy->tree->nodes[copy->tree->node_count++];
    const json_object *children = json_object_object_get(source, "children");
    if (!children) {
        *node = (TreeNode){.index = copy->leaf_count++};
        matrix_edit_row(copy->tree->leaves, node->index)[copy->output] =
            copy->weight * node_number(source, "leaf");
        return;
    }
    const char *feature = json_object_get_string(json_object_object_get(source, "split")); /* 3, or "f3" */
    /* XGBoost sends a value left if it is below the threshold; a Tree, if it is not above. */
    *node = (TreeNode){.threshold = nextafterf(node_number(source, "split_condition"), -INFINITY),
                       .index = (uint32_t)g_ascii_strtoull(feature + strspn(feature, "f"), NULL, 10),
                       .missing_left = node_number(source, "missing") == node_number(source, "yes")};
    copy_node(copy, json_object_array_get_idx(children, 0));
    node->right = (uint32_t)copy->tree->node_count;
    copy_node(copy, json_object_array_get_idx(children, 1));
}

static bool copy_trees(void *booster, size_t output, Forest *forest, GError **error)
{
    uint64_t count;
    const char **texts;
    if (!check(xgboost.dump_trees(booster, "", false, "json", &count, &texts), error))
        return false;
    for (size_t round = 0; round < forest->tree_count / forest->output_count; round++) {
        json_object *root = round < count ? json_tokener_parse(texts[round]) : NULL;
        if (!root)
            return error_set(error, ERROR_FAILED,
                             _("this XGBoost writes models in an unknown form; use version 1.7"));
        const size_t nodes = count_nodes(root);
        Tree *tree = forest->trees[round * forest->output_count + output] = g_new0(Tree, 1);
        tree->nodes = g_new(TreeNode, nodes);
        tree->leaves = matrix_new((nodes + 1) / 2, forest->output_count);
        copy_node(&(TreeCopy){tree, output, (double)forest->tree_count, 0}, root);
        json_object_put(root);
    }
    return true;
}

Forest *xgboost_grow(const Matrix *features, const Matrix *targets, const XgboostOptions *options,
                     const Progress *progress, GError **error)
{
    if (!library_load(&library_xgboost, "xgboost", error))
        return NULL;
    xgboost.set_logger(ignore_message); /* for each thread; else it warns on stderr */
    g_autofree float *inputs = g_new(float, features->rows * features->columns);
    for (size_t i = 0; i < features->rows * features->columns; i++)
        inputs[i] = (float)features->values[i];
    void *data;
    if (!check(xgboost.new_data(inputs, features->rows, features->columns, NAN, &data, 1), error))
        return NULL;

    const size_t tree_count = options->rounds * targets->columns;
    g_autoptr(Forest) forest = g_malloc0(sizeof *forest + tree_count * sizeof(Tree *));
    *forest = (Forest){features->columns, targets->columns, tree_count};
    g_autofree float *labels = g_new(float, targets->rows);
    bool grown = true;
    for (size_t output = 0; output < targets->columns && grown; output++) {
        for (size_t row = 0; row < targets->rows; row++)
            labels[row] = (float)matrix_row(targets, row)[output];
        void *booster = NULL;
        grown = check(xgboost.set_column(data, "label", labels, targets->rows), error) &&
                check(xgboost.new_booster(&data, 1, &booster), error) &&
                boost(booster, data, options, progress, error) && copy_trees(booster, output, forest, error);
        if (booster)
            xgboost.free_booster(booster);
    }
    xgboost.free_data(data);
    return grown ? g_steal_pointer(&forest) : NULL;
}
