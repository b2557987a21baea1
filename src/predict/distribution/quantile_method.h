/* Learned quantiles, varscope's own method and its default. doc/methods/models.md explains it. */
#pragma once

#include "predict/distribution/method.h"

extern const Method method_quantiles;
