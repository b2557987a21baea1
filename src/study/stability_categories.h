/* The 13 categories of source features in Laaber, Basmaci and Salza (2021), section 4.5.4 and tables 1 and 2.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *name;    /* the paper's, such as "pl-cf" */
    const char *summary; /* for gettext */
    const char *prefix;  /* holds the features whose names start with this */
    const char *kinds;   /* and, unless this is NULL, go on with one of its words */
} Category;

enum { CATEGORY_COUNT = 13 };
extern const Category categories[CATEGORY_COUNT];

bool category_holds(const Category *category, size_t feature);
