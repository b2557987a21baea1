/* Randomised algorithms. Each run has a new seed, as in real programs, and so does another amount of work. */
#include "workload.h"

#include <stdlib.h>

/* Multiplicative hashing of consecutive keys, with linear probing. Most multipliers spread them evenly, and a
 * few make long clusters, from which the table escapes by taking a new one. */
static uint64_t seeded_hash_table(size_t passes)
{
    enum { BITS = 13, SLOTS = 1 << BITS, KEYS = SLOTS * 3 / 4, MAX_PROBES = 64 };
    Random random = fresh_random();
    uint64_t probes = 0;
    for (bool clustered = true; clustered;) {
        const uint64_t multiplier = random_next(&random) | 1;
        uint32_t *slots = allocate(SLOTS, sizeof *slots);
        clustered = false;
        for (size_t i = 0; i < passes * KEYS && !clustered; i++) {
            const uint32_t key = (uint32_t)(i % KEYS) + 1;
            size_t slot = key * multiplier >> (64 - BITS), distance = 0;
            for (; slots[slot] && slots[slot] != key; slot = (slot + 1) % SLOTS)
                distance++;
            slots[slot] = key;
            probes += distance;
            clustered = distance > MAX_PROBES;
        }
        free(slots);
    }
    return probes;
}

/* Hoare's selection of the median, with random pivots. */
static uint64_t quickselect(size_t count)
{
    Random random = fresh_random();
    uint32_t *numbers = random_numbers(count);
    size_t low = 0, high = count;
    while (high - low > 1) {
        const uint32_t pivot = numbers[low + random_below(&random, high - low)];
        size_t below = low, equal = 0;
        for (size_t i = low; i < high; i++) {
            const uint32_t number = numbers[i];
            equal += number == pivot;
            if (number < pivot) {
                numbers[i] = numbers[below];
                numbers[below++] = number;
            }
        }
        if (below == low && equal == high - low)
            break;
        *(below <= count / 2 ? &low : &high) = below;
    }
    const uint32_t median = numbers[low];
    free(numbers);
    return median;
}

/* Places queens at random and starts again at a dead end, so the time to a solution is geometric. */
static uint64_t random_queens(size_t solutions)
{
    enum { SIDE = 48 };
    const uint64_t board = (UINT64_C(1) << SIDE) - 1;
    Random random = fresh_random();
    uint64_t attempts = 0;
    for (; solutions > 0; attempts++) {
        uint64_t columns = 0, left = 0, right = 0;
        for (uint64_t open = board; open; open = board & ~(columns | left | right)) {
            for (size_t skip = random_below(&random, (size_t)__builtin_popcountll(open)); skip > 0; skip--)
                open &= open - 1;
            const uint64_t queen = open & -open;
            columns |= queen;
            left = (left | queen) << 1;
            right = (right | queen) >> 1;
        }
        solutions -= columns == board;
    }
    return attempts;
}

/* Brent's cycle search on a random map, as in Pollard's rho. The lengths of tail and cycle vary widely. */
static uint64_t cycle_search(size_t thousands)
{
    const uint64_t states = (uint64_t)thousands * thousands * 1000000;
    Random random = fresh_random();
    const uint64_t key = random_next(&random);
    uint64_t hare = 0, steps = 0;
    for (uint64_t window = 1;; window *= 2) {
        const uint64_t tortoise = hare;
        for (uint64_t i = 0; i < window; i++, steps++) {
            Random map = {hare ^ key};
            hare = random_next(&map) % states;
            if (hare == tortoise)
                return steps;
        }
    }
}

/* Draws until every one of `kinds` has come up: the coupon collector, whose time follows Gumbel's law. */
static uint64_t random_coverage(size_t kinds)
{
    Random random = fresh_random();
    bool *seen = allocate(kinds, sizeof *seen);
    uint64_t draws = 0;
    for (size_t missing = kinds; missing > 0; draws++) {
        const size_t kind = random_below(&random, kinds);
        missing -= !seen[kind];
        seen[kind] = true;
    }
    free(seen);
    return draws;
}

/* Builds a cuckoo hash table near its greatest load, and starts again with new hash functions if that fails.
 */
static uint64_t cuckoo_table(size_t slot_count)
{
    enum { MAX_EVICTIONS = 200 };
    const size_t keys = slot_count * 498 / 1000;
    Random random = fresh_random();
    uint64_t builds = 0;
    for (uint32_t homeless = 1; homeless; builds++) {
        const uint64_t seed = random_next(&random);
        uint32_t *slots = allocate(slot_count, sizeof *slots);
        homeless = 0;
        for (uint32_t key = 1; key <= keys && !homeless; key++) {
            homeless = key;
            size_t slot = slot_count;
            for (int i = 0; homeless && i < MAX_EVICTIONS; i++) {
                Random hash = {seed + homeless};
                const size_t first = random_below(&hash, slot_count),
                             second = random_below(&hash, slot_count);
                slot = slot == first ? second : first;
                const uint32_t evicted = slots[slot];
                slots[slot] = homeless;
                homeless = evicted;
            }
        }
        free(slots);
    }
    return builds;
}

const Workload search_workloads[] = {
    {"seeded-hash-table", seeded_hash_table, 100},
    {"quickselect", quickselect, 200000},
    {"random-queens", random_queens, 8},
    {"cycle-search", cycle_search, 200},
    {"random-coverage", random_coverage, 100000},
    {"cuckoo-table", cuckoo_table, 200000},
    {0},
};
