#include "stats/groups.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { FEWEST_PROCESSES = 3 };

typedef struct {
    gint64 key;
    double value;
} Keyed;

static int order_by_key(const void *first, const void *second)
{
    const gint64 one = ((const Keyed *)first)->key, other = ((const Keyed *)second)->key;
    return (one > other) - (one < other);
}

Groups *groups_new(const double *values, const gint64 *keys, size_t count, gint64 lowest_key)
{
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Keyed));
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]) && keys[i] >= lowest_key)
            g_array_append_vals(kept, &(Keyed){keys[i], values[i]}, 1);
    g_array_sort(kept, order_by_key);

    Groups *groups = g_new(Groups, 1);
    *groups = (Groups){.keys = g_new(gint64, kept->len), .medians = g_new(double, kept->len)};
    g_autofree double *members = g_new(double, kept->len);
    for (size_t next = 0; next < kept->len; groups->count++) {
        const gint64 key = groups->keys[groups->count] = g_array_index(kept, Keyed, next).key;
        size_t size = 0;
        while (next < kept->len && g_array_index(kept, Keyed, next).key == key)
            members[size++] = g_array_index(kept, Keyed, next++).value;
        groups->medians[groups->count] = gsl_stats_median(members, 1, size);
    }
    return groups;
}

Groups *groups_of_processes(const double *values, const gint64 *processes, size_t count)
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
    return groups->count >= FEWEST_PROCESSES && groups->count < present ? g_steal_pointer(&groups) : NULL;
}

void groups_free(Groups *groups)
{
    g_free(groups->keys);
    g_free(groups->medians);
    g_free(groups);
}
