/* Ranges among a parameter's values: 1..9, 0.5..2 step 0.25, 1..64 factor 2. */
#pragma once

#include "base/yaml.h"

/* Adds to `values` each number of the range that `node` holds, or else the node itself. */
bool range_expand(const YamlNode *node, YamlNode *values, YamlTree *tree, GError **error);
