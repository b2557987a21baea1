/* Numbers as people and spreadsheets write them: "1234.5", "1.234,5", "1 234,5 ms", "1.2e3". */
#pragma once

#include <stdbool.h>

typedef enum { DECIMAL_UNKNOWN = 0, DECIMAL_POINT = '.', DECIMAL_COMMA = ',' } DecimalSign;

typedef enum {
    NUMBER_VALID,
    NUMBER_MISSING,   /* empty, or a word for it such as "NA" */
    NUMBER_AMBIGUOUS, /* such as "1,234", while the decimal sign is unknown */
    NUMBER_INVALID,
} NumberStatus;

typedef struct {
    double numerator, denominator;
} Fraction;

typedef struct {
    NumberStatus status;
    double value;        /* finite if valid, else NaN */
    DecimalSign decimal; /* the sign that this text proves to be in use, if any */
    const char *unit;    /* what follows the digits, within the text; "" if nothing does */
    Fraction exact;      /* the value before it was rounded, if its digits fit */
} Number;

/* `decimal` only settles what would otherwise be ambiguous. `text` has no spaces at its ends. */
Number number_parse(const char *text, DecimalSign decimal);

/* The value times `factor`, the size of its unit. It is rounded once: 2.1 ms gives the same double as 0.0021
 * s. */
double number_rescale(const Number *number, double factor);

typedef struct {
    char text[32];
} NumberText;

/* Digits that read back as exactly `value`: 0.1 rather than 0.10000000000000001. */
NumberText number_format(double value);
