/* What the names of two Go benchmarks tell of how alike they are. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { NAME_WORD_BLOCKS = 8 };

typedef struct {
    guint file, function; /* hashes; a sub-benchmark has its function's */
    guint family;    /* a hash of the package and the name without its numbers, as of Sum16 and Sum_1024 */
    double log_size; /* of 1 more than the name's last number, or 0 */
    uint64_t words[NAME_WORD_BLOCKS]; /* a bit for each word and number */
} NameTraits;

/* Of PACKAGE/FILE.go/FUNCTION. What follows a further slash or a space is ignored. */
NameTraits name_traits_of(const char *name);

/* The cosine of the two sets of words, from 0 to 1. */
double name_traits_shared_words(const NameTraits *a, const NameTraits *b);
