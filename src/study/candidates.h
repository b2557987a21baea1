/* What a study of stability compares: the paper's classifiers, varscope's own models and the baselines; and
 * the categories of features that they use. */
#pragma once

#include "learn/classifier.h"
#include "predict/instability/learner.h"

typedef struct {
    const char *name;                /* as in flags and JSON */
    const char *title;               /* for gettext */
    const Classifier *classifier;    /* either this */
    const StabilityLearner *learner; /* or this */
    bool baseline;
    bool needs_source;
    size_t first_runs; /* how many of a benchmark's times it needs */
    bool quick;        /* tried unless the user chooses others */
} Candidate;

/* Ends in one with a NULL name. */
const Candidate *candidates_all(void);

/* Whether it is one of the paper's eleven, to which preprocessing and importance apply. */
static inline bool candidate_is_papers(const Candidate *candidate)
{
    return candidate->classifier && !candidate->baseline;
}

/* Loads the library that it needs, if any. */
static inline bool candidate_load(const Candidate *candidate, GError **error)
{
    return !candidate->classifier || library_load(candidate->classifier->library, candidate->name, error);
}

/* Whether the row has what the candidate needs. */
bool candidate_serves(const Candidate *candidate, const StabilityRow *row);

/* A rough time to train on so many rows. */
double candidate_seconds(const Candidate *candidate, size_t rows);

/* Laaber, Basmaci and Salza (2021), section 4.5.4 and tables 1 and 2. */
typedef struct {
    const char *name;    /* the paper's, such as "pl-cf" */
    const char *summary; /* for gettext */
    const char *prefix;  /* holds the features whose names start with this */
    const char *kinds;   /* and, unless this is NULL, go on with one of its words */
} Category;

enum { CATEGORY_COUNT = 13 };
extern const Category categories[CATEGORY_COUNT];

bool category_holds(const Category *category, size_t feature);
