/* Values that belong together, such as those of one process or one round, reduced to one value each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    size_t count;
    gint64 *keys; /* ascending */
    double *medians;
    double *lower_means, *upper_means; /* of the values up to the median, and from it on */
    size_t *starts, *sizes;            /* of each one's values in `members` */
    double *members;                   /* ascending within each group */
} Groups;

/* Leaves out the values that are NaN, and those whose key is below `lowest_key`. */
Groups *groups_new(const double *values, const gint64 *keys, size_t count, gint64 lowest_key);

/* With fewer, how processes differ cannot be told. */
enum { FEWEST_PROCESSES = 3 };

/* The processes that the values were taken in. NULL unless there are three or more, some with several values,
 * and every value names one. `processes` may be NULL. */
Groups *groups_of_processes(const double *values, const gint64 *processes, size_t count);

/* The same, however few they are. */
Groups *groups_of_any_processes(const double *values, const gint64 *processes, size_t count);

double groups_quantile(const Groups *groups, size_t group, double probability);

bool groups_contain(const Groups *groups, gint64 key);

/* Leaves in each only the keys that both have. */
void groups_keep_common(Groups *one, Groups *other);

void groups_free(Groups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Groups, groups_free)
