#include "workload.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

enum { EXIT_USAGE = 2, EXIT_FAILED = 3, MAX_SIZE = 100000000 };

static const Workload *const families[] = {
    compute_workloads, search_workloads,  memory_workloads, file_workloads,
    thread_workloads,  process_workloads, input_workloads,  NULL};

void require(bool worked, const char *call)
{
    if (worked)
        return;
    fprintf(stderr, "varscope-workload: %s: %s\n", call, strerror(errno));
    exit(EXIT_FAILED);
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    require(memory != NULL, "calloc");
    return memory;
}

Random fixed_random(void)
{
    return random_stream(1, 0);
}

Random fresh_random(void)
{
    Random random;
    require(getrandom(&random, sizeof random, 0) == sizeof random, "getrandom");
    return random;
}

uint32_t *random_numbers(size_t count)
{
    Random random = fixed_random();
    uint32_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)random_next(&random);
    return numbers;
}

static const Workload *find_workload(const char *name)
{
    for (const Workload *const *family = families; *family; family++)
        for (const Workload *workload = *family; workload->name; workload++)
            if (strcmp(workload->name, name) == 0)
                return workload;
    return NULL;
}

static int print_usage(void)
{
    fputs("Usage: varscope-workload NAME [SIZE]\nNames, with their default sizes:\n", stderr);
    for (const Workload *const *family = families; *family; family++)
        for (const Workload *workload = *family; workload->name; workload++)
            fprintf(stderr, "  %s %zu\n", workload->name, workload->size);
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    const Workload *workload = argc == 2 || argc == 3 ? find_workload(argv[1]) : NULL;
    if (!workload)
        return print_usage();
    char *rest = "";
    const size_t size = argc == 3 ? strtoul(argv[2], &rest, 10) : workload->size;
    if (*rest || size == 0 || size > MAX_SIZE)
        return print_usage();
    volatile uint64_t result = workload->run(size);
    (void)result;
    require(fflush(stdout) == 0 && !ferror(stdout), "write");
    return EXIT_SUCCESS;
}
