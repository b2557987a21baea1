/* What is said of a result's samples and of its warm-up. */
#pragma once

#include "render/facts.h"
#include "results/result.h"

void samples_add_facts(const Result *result, Facts *facts);

/* What `warmup: auto` left out, or that there is no steady state; NULL if there is nothing to say. */
char *warm_up_sentence(const Result *result);
