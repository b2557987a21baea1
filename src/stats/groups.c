#include "stats/groups.h"

#include "stats/sample.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    gint64 key;
    double value;
} Keyed;

/* Also orders a Keyed, which starts with its key. */
static int order_keys(const void *first, const void *second)
{
    const gint64 one = *(const gint64 *)first, other = *(const gint64 *)second;
    return (one > other) - (one < other);
}

Groups *groups_new(const double *values, const gint64 *keys, size_t count, gint64 lowest_key)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Keyed));
    bool in_order = true;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i]) && keys[i] >= lowest_key)
            g_array_append_vals(kept, &(Keyed){keys[i], values[i]}, 1);
        in_order &= i == 0 || keys[i - 1] <= keys[i];
    }
    if (!in_order)
        g_array_sort(kept, order_keys);

    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){.keys = g_new(gint64, kept->len),
                       .medians = g_new(double, kept->len),
                       .lower_means = g_new(double, kept->len),
                       .upper_means = g_new(double, kept->len),
                       .starts = g_new(size_t, kept->len),
                       .sizes = g_new(size_t, kept->len),
                       .members = g_new(double, kept->len)};
    for (size_t next = 0; next < kept->len; groups->count++) {
        const gint64 key = groups->keys[groups->count] = g_array_index(kept, Keyed, next).key;
        double *members = groups->members + next;
        groups->starts[groups->count] = next;
        size_t size = 0;
        while (next < kept->len && g_array_index(kept, Keyed, next).key == key)
            members[size++] = g_array_index(kept, Keyed, next++).value;
        if (size > 1) {
            g_autoptr(SortedSample) sorted = sample_sort(members, size);
            memcpy(members, sorted->values, size * sizeof *members);
        }
        groups->sizes[groups->count] = size;
        const size_t half = (size + 1) / 2;
        groups->medians[groups->count] = gsl_stats_median_from_sorted_data(members, 1, size);
        groups->lower_means[groups->count] = gsl_stats_mean(members, 1, half);
        groups->upper_means[groups->count] = gsl_stats_mean(members + size - half, 1, half);
    }
    return groups;
}

Groups *groups_of_any_processes(const double *values, const gint64 *processes, size_t count)
{
    if (!processes)
        return NULL;
    size_t present = 0;
    for (size_t i = 0; i < count; i++) {
        if (processes[i] <= 0)
            return NULL;
        present += isfinite(values[i]) != 0;
    }
    g_autoptr(Groups) groups = groups_new(values, processes, count, 1);
    return groups->count < present ? g_steal_pointer(&groups) : NULL;
}

Groups *groups_of_processes(const double *values, const gint64 *processes, size_t count)
{
    g_autoptr(Groups) groups = groups_of_any_processes(values, processes, count);
    return groups && groups->count >= FEWEST_PROCESSES ? g_steal_pointer(&groups) : NULL;
}

double groups_quantile(const Groups *groups, size_t group, double probability)
{
    return gsl_stats_quantile_from_sorted_data(groups->members + groups->starts[group], 1,
                                               groups->sizes[group], probability);
}

bool groups_contain(const Groups *groups, gint64 key)
{
    return groups->count && bsearch(&key, groups->keys, groups->count, sizeof key, order_keys);
}

void groups_keep_common(Groups *one, Groups *other)
{
    for (int turn = 0; turn < 2; turn++) {
        Groups *groups = turn ? other : one;
        size_t kept = 0;
        for (size_t i = 0; i < groups->count; i++) {
            if (!groups_contain(turn ? one : other, groups->keys[i]))
                continue;
            groups->keys[kept] = groups->keys[i];
            groups->starts[kept] = groups->starts[i];
            groups->sizes[kept] = groups->sizes[i];
            groups->medians[kept] = groups->medians[i];
            groups->lower_means[kept] = groups->lower_means[i];
            groups->upper_means[kept++] = groups->upper_means[i];
        }
        groups->count = kept;
    }
}

void groups_free(Groups *groups)
{
    g_free(groups->keys);
    g_free(groups->starts);
    g_free(groups->sizes);
    g_free(groups->members);
    g_free(groups->medians);
    g_free(groups->lower_means);
    g_free(groups->upper_means);
    g_free(groups);
}
