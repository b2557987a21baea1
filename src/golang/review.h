/* What the Go parser says of one benchmark function: its problems, and the risks in its timed code. */
#pragma once

#include "store/problems.h"

/* What makes times vary, from the likeliest cause to the least. */
typedef enum {
    HAZARD_GOROUTINES,
    HAZARD_LOCKS,
    HAZARD_IO,
    HAZARD_RANDOMNESS,
    HAZARD_ALLOCATION,
    HAZARD_KINDS
} HazardKind;

/* As in JSON. */
extern const char *const hazard_kind_names[HAZARD_KINDS];

enum { HAZARD_PLACES = 3 };

typedef struct {
    const char *what;     /* such as "Mutex.Lock" or "go" */
    const char *function; /* "Parse" or "Reader.Read" */
    const char *file;     /* relative to the scanned folder; may start with "../" */
    size_t line;
} HazardPlace;

typedef struct {
    size_t count;                      /* of its places in the source; each place is of one kind */
    HazardPlace places[HAZARD_PLACES]; /* the first few of those, the nearest to the benchmark first */
} Hazard;

typedef struct {
    GPtrArray *problems;
    Hazard hazards[HAZARD_KINDS];
    json_object *record; /* owns the texts of the places */
    bool is_unchecked;   /* a comment asks for that, or it reports an ns/op of its own */
} Review;

/* From the benchmark's node; data/goscan/graph.go describes it. */
Review *review_read(json_object *record);
void review_free(Review *review);

/* The problems that hold for one sub-benchmark, such as "/size=8"; "" is the function itself. */
GPtrArray *review_problems_of(const Review *review, const char *sub_path);
