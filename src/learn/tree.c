#include "learn/tree.h"

void tree_free(Tree *tree)
{
    if (!tree)
        return;
    g_free(tree->nodes);
    g_free(tree->leaves);
    g_free(tree);
}

size_t tree_leaf(const Tree *tree, const double *features)
{
    const TreeNode *node = tree->nodes;
    while (node->right) {
        const float value = (float)features[node->index];
        const bool left = isnan(value) ? node->missing_left : value <= node->threshold;
        node = left ? node + 1 : tree->nodes + node->right;
    }
    return node->index;
}

/* Each node starts with a tag: 0 for a leaf, else 1 + 2 * feature + missing_left. Preorder implies the links.
 */
void tree_write(const Tree *tree, GByteArray *bytes)
{
    bytes_put_size(bytes, tree->leaves->rows);
    for (const TreeNode *node = tree->nodes; node < tree->nodes + tree->node_count; node++) {
        if (node->right) {
            bytes_put_size(bytes, 1 + 2 * (size_t)node->index + node->missing_left);
            bytes_put_float(bytes, node->threshold);
            continue;
        }
        bytes_put_size(bytes, 0);
        for (size_t i = 0; i < tree->leaves->columns; i++)
            bytes_put_float(bytes, (float)matrix_row(tree->leaves, node->index)[i]);
    }
}

static void read_leaf(ByteReader *reader, Matrix *leaves, size_t leaf)
{
    double *values = matrix_edit_row(leaves, leaf);
    for (size_t i = 0; i < leaves->columns; i++) {
        values[i] = bytes_get_float(reader);
        reader->failed |= !isfinite(values[i]);
    }
}

static void read_nodes(ByteReader *reader, size_t feature_count, Tree *tree)
{
    g_autofree size_t *open = g_new(size_t, tree->node_count); /* branches that await their right child */
    size_t open_count = 0, leaf = 0;
    for (size_t i = 0; i < tree->node_count && !reader->failed; i++) {
        const size_t tag = bytes_get_size(reader, 2 * feature_count);
        const bool last = i + 1 == tree->node_count;
        if (tag > 0) {
            tree->nodes[i] = (TreeNode){.threshold = bytes_get_float(reader),
                                        .index = (uint32_t)((tag - 1) / 2),
                                        .missing_left = (tag - 1) % 2};
            open[open_count++] = i;
            reader->failed |= last;
        } else if (leaf == tree->leaves->rows || last != (open_count == 0)) {
            reader->failed = true;
        } else {
            tree->nodes[i] = (TreeNode){.index = (uint32_t)leaf};
            read_leaf(reader, tree->leaves, leaf++);
            if (!last)
                tree->nodes[open[--open_count]].right = (uint32_t)(i + 1);
        }
    }
}

Tree *tree_read(ByteReader *reader, size_t feature_count, size_t output_count)
{
    const size_t leaf_count = bytes_get_count(reader, 1 + output_count * sizeof(float));
    reader->failed |= leaf_count == 0;
    if (reader->failed)
        return NULL;
    g_autoptr(Tree) tree = g_new(Tree, 1);
    tree->node_count = 2 * leaf_count - 1;
    tree->nodes = g_new(TreeNode, tree->node_count);
    tree->leaves = matrix_new(leaf_count, output_count);
    read_nodes(reader, feature_count, tree);
    return reader->failed ? NULL : g_steal_pointer(&tree);
}
