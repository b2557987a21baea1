/* How a study's recommendation is put, whichever study it is. */
#pragma once

typedef enum {
    ADVICE_UNKNOWN,  /* there is too little to test */
    ADVICE_NO_MODEL, /* the leader is no better than a baseline */
    ADVICE_TIED,     /* it beats the baselines, but is no better than the runner-up */
    ADVICE_CLEAR,
} AdviceKind;

/* As in JSON, by AdviceKind. */
extern const char *const advice_names[];

/* A lead counts as real where its test's p is below this. */
#define ADVICE_SIGNIFICANCE 0.05

/* Whole sentences, translated, about models that are named with their scores. `leader` and `runner_up` may be
 * NULL. `too_little` is what to say for ADVICE_UNKNOWN. The caller frees the result. */
char *advice_phrase(AdviceKind kind, const char *leader, const char *runner_up, const char *baseline,
                    const char *too_little);
