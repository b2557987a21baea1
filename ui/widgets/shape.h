#include "view/shape.h"
