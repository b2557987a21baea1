/* Runs scikit-learn on the same folds as ours. $PYTHON names another interpreter than Debian's. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    double median_auc, fold_s;
} Performance;

/* `folds` gives each row of the table a fold below 10. Says why, if it returns false. */
static inline bool sklearn_run(const char *table, double threshold, const char *classifier,
                               const size_t *folds, size_t rows, Performance *performance)
{
    g_autofree char *digits = g_malloc0(rows + 1);
    for (size_t row = 0; row < rows; row++)
        digits[row] = (char)('0' + folds[row]);
    const char *python = g_getenv("PYTHON"), *source = g_getenv("VARSCOPE_SOURCE");
    g_autofree char *script =
        g_build_filename(source ? source : ".", "tests/bench/learn_classifiers.py", NULL);
    g_autofree char *percent = g_strdup_printf("%g", threshold);
    const char *argv[] = {
        python ? python : "/usr/bin/python3", script, table, percent, classifier, digits, NULL};
    g_autofree char *output = NULL;
    if (g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL, NULL, NULL) &&
        sscanf(output, "%lf %lf", &performance->median_auc, &performance->fold_s) == 2)
        return true;
    puts("scikit-learn did not run; install python3-sklearn");
    return false;
}
