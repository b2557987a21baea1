/* varscope-workload: the small programs of the calibration suite. None adds noise on purpose; whatever
 * spread a workload has comes from its algorithm, the kernel or the machine. */
#pragma once

#include "base/random.h"

#include <stdbool.h>

typedef struct {
    const char *name;
    /* Returns something that depends on all the work, so that the compiler can drop none of it. */
    uint64_t (*run)(size_t size);
    size_t size; /* the default, in the workload's own unit */
} Workload;

/* Each table ends with an entry without a name. */
extern const Workload compute_workloads[], search_workloads[], memory_workloads[], file_workloads[],
    thread_workloads[], process_workloads[], input_workloads[];

#define KIBIBYTE ((size_t)1024)
#define PAGE_BYTES (4 * KIBIBYTE)

/* Ends the program, naming `call` and errno, unless it `worked`. */
void require(bool worked, const char *call);

/* Zeroed, and never NULL. */
void *allocate(size_t count, size_t size);

/* The same numbers in every run. */
Random fixed_random(void);

/* Other numbers in each run, as hash tables and randomised algorithms take them. */
Random fresh_random(void);

/* `count` numbers from fixed_random. */
uint32_t *random_numbers(size_t count);
