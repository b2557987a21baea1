/* What holds for several benchmarks is said once, after their names. */
#pragma once

#include "render/document.h"

enum { REMARK_NAMES = 4 };

typedef struct {
    char *text;
    GString *names; /* of the first REMARK_NAMES */
    size_t count;   /* of the benchmarks */
} Remark;

/* An empty array of Remark. */
GPtrArray *remarks_new(void);

/* The one with that text, which is added if it is new. */
Remark *remarks_note(GPtrArray *remarks, const char *text);

/* A note for each. One that holds for `all` benchmarks has no names. */
void remarks_write(const GPtrArray *remarks, size_t all, Style style, Document *document);
