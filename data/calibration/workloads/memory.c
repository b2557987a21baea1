/* Caches, main memory, the allocator and page faults. */
#include "workload.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Follows one random cycle through an array (Sattolo's shuffle), so that each load waits for the last. */
static uint64_t chase(size_t kibibytes, size_t stride, size_t steps)
{
    const size_t count = kibibytes * KIBIBYTE / sizeof(uint32_t) / stride;
    uint32_t *next = allocate(count * stride, sizeof *next);
    Random random = fixed_random();
    for (size_t i = 1; i < count; i++) {
        const size_t other = random_below(&random, i) * stride;
        next[i * stride] = next[other];
        next[other] = (uint32_t)(i * stride);
    }
    uint32_t at = 0;
    for (size_t i = 0; i < steps; i++)
        at = next[at];
    free(next);
    return at;
}

static uint64_t chase_near(size_t steps)
{
    return chase(16, 1, steps);
}

/* About the size of a second-level cache, where the luck of physical page placement counts most. */
static uint64_t chase_middle(size_t steps)
{
    return chase(768, 16, steps);
}

static uint64_t chase_far(size_t steps)
{
    return chase(4096, 16, steps);
}

static uint64_t copy_blocks(size_t passes)
{
    const size_t half = 2048 * KIBIBYTE;
    char *memory = allocate(2, half);
    for (size_t i = 0; i < passes; i++) {
        memory[i % half] = 1;
        memcpy(memory + (i % 2 ? 0 : half), memory + (i % 2 ? half : 0), half);
    }
    const uint64_t first = (uint64_t)memory[half];
    free(memory);
    return first;
}

/* Rows of a power of two make the columns fight for the same cache sets. */
static uint64_t transpose(size_t side)
{
    uint32_t *matrix = random_numbers(side * side);
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < row; column++) {
            const uint32_t kept = matrix[row * side + column];
            matrix[row * side + column] = matrix[column * side + row];
            matrix[column * side + row] = kept;
        }
    }
    const uint32_t corner = matrix[side - 1];
    free(matrix);
    return corner;
}

/* Random writes that do not wait for each other. */
static uint64_t scatter(size_t updates)
{
    enum { COUNT = 1 << 19 };
    uint64_t *table = allocate(COUNT, sizeof *table);
    Random random = fixed_random();
    for (size_t i = 0; i < updates; i++)
        table[random_below(&random, COUNT)] += i;
    const uint64_t first = table[0];
    free(table);
    return first;
}

static uint64_t allocator_churn(size_t steps)
{
    enum { LIVE = 2048, MAX_BYTES = 2000 };
    char **blocks = allocate(LIVE, sizeof *blocks);
    Random random = fixed_random();
    for (size_t i = 0; i < steps; i++) {
        const size_t slot = random_below(&random, LIVE);
        free(blocks[slot]);
        blocks[slot] = allocate(1 + random_below(&random, MAX_BYTES), 1);
    }
    for (size_t i = 0; i < LIVE; i++)
        free(blocks[i]);
    free(blocks);
    return steps;
}

typedef struct Node {
    struct Node *children[2];
    uint32_t key;
} Node;

static uint64_t free_tree(Node *node)
{
    if (!node)
        return 0;
    const uint64_t count = 1 + free_tree(node->children[0]) + free_tree(node->children[1]);
    free(node);
    return count;
}

static uint64_t search_tree(size_t count)
{
    Random random = fixed_random();
    Node *root = NULL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t key = (uint32_t)random_next(&random);
        Node **link = &root;
        while (*link)
            link = &(*link)->children[key > (*link)->key];
        *link = allocate(1, sizeof(Node));
        (*link)->key = key;
    }
    return free_tree(root);
}

static uint64_t touch_pages(size_t pages, int advice)
{
    char *memory = mmap(NULL, pages * PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(memory != MAP_FAILED, "mmap");
    madvise(memory, pages * PAGE_BYTES, advice); /* a kernel without huge pages refuses, which is fine */
    for (size_t i = 0; i < pages; i++)
        memory[i * PAGE_BYTES] = 1;
    return (uint64_t)munmap(memory, pages * PAGE_BYTES);
}

static uint64_t small_pages(size_t pages)
{
    return touch_pages(pages, MADV_NOHUGEPAGE);
}

/* Fast while the kernel has huge pages at hand, and slow when it must compact memory or give up. */
static uint64_t huge_pages(size_t pages)
{
    return touch_pages(pages, MADV_HUGEPAGE);
}

static uint64_t map_and_unmap(size_t count)
{
    for (size_t i = 0; i < count; i++)
        touch_pages(2, MADV_NORMAL);
    return count;
}

const Workload memory_workloads[] = {
    {"chase-near", chase_near, 1500000},
    {"chase-middle", chase_middle, 250000},
    {"chase-far", chase_far, 40000},
    {"copy-blocks", copy_blocks, 20},
    {"transpose", transpose, 512},
    {"scatter", scatter, 200000},
    {"allocator-churn", allocator_churn, 15000},
    {"search-tree", search_tree, 16000},
    {"small-pages", small_pages, 1200},
    {"huge-pages", huge_pages, 2048},
    {"map-and-unmap", map_and_unmap, 250},
    {0},
};
