/* How much of its machine this process may use. */
#pragma once

#include <stdint.h>

typedef struct {
    int cpus;             /* that it may run on; 0 if unknown */
    int64_t quota_millis; /* its control groups' tightest limit, in thousandths of a CPU; 0 for none */
} Allowance;

/* `root` is "", or a test's folder with a proc and sys of its own. */
Allowance allowance_read(const char *root);
