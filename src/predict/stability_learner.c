#include "predict/stability_learner.h"

const StabilityLearner *const stability_learners[] = {NULL};
