/* Seeded random numbers: SplitMix64 (Steele, Lea and Flood, 2014). It is inline and has one word of state,
 * because a bootstrap draws tens of millions of numbers and every parallel task needs a stream of its own. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

static inline uint64_t random_next(Random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Streams of one seed are unrelated, so results need not depend on which thread does which task. */
static inline Random random_stream(uint64_t seed, uint64_t stream)
{
    Random random = {seed};
    random.state = random_next(&random) ^ stream;
    random.state = random_next(&random);
    return random;
}

/* From 0 to bound - 1, for a bound far below 2^32. */
static inline size_t random_below(Random *random, size_t bound)
{
    return (size_t)(((random_next(random) >> 32) * bound) >> 32);
}

/* Strictly between 0 and 1. */
static inline double random_uniform(Random *random)
{
    return ((double)(random_next(random) >> 12) + 0.5) * 0x1p-52;
}

/* A standard normal, by Box and Muller. */
static inline double random_normal(Random *random)
{
    const double radius = sqrt(-2 * log(random_uniform(random)));
    return radius * cos(2 * M_PI * random_uniform(random));
}

/* Fills `order` with a random permutation of 0 to count - 1. */
static inline void random_permutation(Random *random, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t other = random_below(random, i + 1);
        order[i] = other < i ? order[other] : i;
        order[other] = i;
    }
}
