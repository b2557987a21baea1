#include "learn/xgboost.h"

#include "base/error.h"

#include <json.h>
#include <xgboost/c_api.h>

typedef struct {
    DMatrixHandle data;
    BoosterHandle booster;
} Handles;

static void handles_clear(Handles *handles)
{
    if (handles->booster)
        XGBoosterFree(handles->booster);
    if (handles->data)
        XGDMatrixFree(handles->data);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Handles, handles_clear)

static bool check(int status, GError **error)
{
    return status == 0 || error_set(error, ERROR_FAILED, _("XGBoost failed: %s"), XGBGetLastError());
}

static void ignore_message(G_GNUC_UNUSED const char *message)
{
}

static float *to_floats(const Matrix *matrix)
{
    float *values = g_new(float, matrix->rows * matrix->columns);
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++)
        values[i] = (float)matrix->values[i];
    return values;
}

static bool set_data(Handles *handles, const Matrix *features, const Matrix *targets, GError **error)
{
    g_autofree float *inputs = to_floats(features);
    g_autofree float *labels = to_floats(targets);
    /* NumPy's array interface: the only way to give a table of labels. */
    g_autofree char *interface = g_strdup_printf(
        "{\"data\": [%" G_GUINTPTR_FORMAT
        ", true], \"shape\": [%zu, %zu], \"typestr\": \"%cf4\", \"version\": 3}",
        (guintptr)labels, targets->rows, targets->columns, G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>');
    return check(
               XGDMatrixCreateFromMat_omp(inputs, features->rows, features->columns, NAN, &handles->data, 1),
               error) &&
           check(XGDMatrixSetInfoFromInterface(handles->data, "label", interface), error);
}

static bool boost(Handles *handles, const XgboostOptions *options, const Progress *progress, GError **error)
{
    g_autofree char *depth = g_strdup_printf("%u", options->max_depth);
    const char *const parameters[][2] = {
        {"nthread", "1"},         {"objective", "reg:squarederror"},
        {"tree_method", "exact"}, {"base_score", "0"},
        {"max_depth", depth},
    };
    if (!check(XGBoosterCreate(&handles->data, 1, &handles->booster), error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(parameters); i++)
        if (!check(XGBoosterSetParam(handles->booster, parameters[i][0], parameters[i][1]), error))
            return false;
    for (unsigned round = 0; round < options->rounds; round++)
        if (progress_cancelled(progress, error) ||
            !check(XGBoosterUpdateOneIter(handles->booster, (int)round, handles->data), error))
            return false;
    return true;
}

/* Copying the trees from XGBoost's JSON model */

typedef struct {
    const json_object *source;
    Tree *tree;
    size_t output; /* the one that this tree adds to */
    double weight;
    uint32_t leaf_count;
} TreeCopy;

static double node_field(const TreeCopy *copy, const char *field, size_t node)
{
    return json_object_get_double(
        json_object_array_get_idx(json_object_object_get(copy->source, field), node));
}

static void copy_node(TreeCopy *copy, size_t source)
{
    TreeNode *node = &copy->tree->nodes[copy->tree->node_count++];
    const double value = node_field(copy, "split_conditions", source);
    const double left = node_field(copy, "left_children", source);
    if (left < 0) {
        *node = (TreeNode){.index = copy->leaf_count++};
        matrix_edit_row(copy->tree->leaves, node->index)[copy->output] = copy->weight * value;
        return;
    }
    /* XGBoost sends a value left if it is below the threshold; a Tree, if it is not above. */
    *node = (TreeNode){.threshold = nextafterf((float)value, -INFINITY),
                       .index = (uint32_t)node_field(copy, "split_indices", source),
                       .missing_left = node_field(copy, "default_left", source) != 0};
    copy_node(copy, (size_t)left);
    node->right = (uint32_t)copy->tree->node_count;
    copy_node(copy, (size_t)node_field(copy, "right_children", source));
}

static Tree *copy_tree(const json_object *source, size_t output, const Forest *forest)
{
    const size_t nodes = json_object_array_length(json_object_object_get(source, "left_children"));
    Tree *tree = g_new0(Tree, 1);
    tree->nodes = g_new(TreeNode, nodes);
    tree->leaves = matrix_new((nodes + 1) / 2, forest->output_count);
    TreeCopy copy = {source, tree, output, (double)forest->tree_count, 0};
    copy_node(&copy, 0);
    tree->leaves->rows = copy.leaf_count; /* fewer, where XGBoost has pruned */
    return tree;
}

static Forest *copy_forest(const Handles *handles, size_t feature_count, size_t output_count, GError **error)
{
    bst_ulong length;
    const char *text;
    if (!check(XGBoosterSaveModelToBuffer(handles->booster, "{\"format\": \"json\"}", &length, &text), error))
        return NULL;
    g_autofree char *terminated = g_strndup(text, length);
    json_object *root = json_tokener_parse(terminated), *trees, *outputs;
    Forest *forest = NULL;
    if (json_pointer_get(root, "/learner/gradient_booster/model/trees", &trees) == 0 &&
        json_pointer_get(root, "/learner/gradient_booster/model/tree_info", &outputs) == 0) {
        const size_t tree_count = json_object_array_length(trees);
        forest = g_malloc(sizeof *forest + tree_count * sizeof(Tree *));
        *forest = (Forest){feature_count, output_count, tree_count};
        for (size_t i = 0; i < forest->tree_count; i++)
            forest->trees[i] =
                copy_tree(json_object_array_get_idx(trees, i),
                          json_object_get_uint64(json_object_array_get_idx(outputs, i)), forest);
    } else {
        error_set(error, ERROR_FAILED, _("this XGBoost writes models in an unknown form; use version 1.7"));
    }
    json_object_put(root);
    return forest;
}

Forest *xgboost_grow(const Matrix *features, const Matrix *targets, const XgboostOptions *options,
                     const Progress *progress, GError **error)
{
    XGBRegisterLogCallback(ignore_message); /* for each thread; else it warns on stderr */
    g_auto(Handles) handles = {0};
    if (!set_data(&handles, features, targets, error) || !boost(&handles, options, progress, error))
        return NULL;
    return copy_forest(&handles, features->columns, targets->columns, error);
}
