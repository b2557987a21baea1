#include "base/yaml_values.h"
