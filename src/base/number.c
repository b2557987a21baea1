#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MAX_DIGITS = 100, GROUP_SIZE = 3 };

/* A run of digits, and the marks between them. */
typedef struct {
    char digits[MAX_DIGITS];
    size_t count;
    struct {
        char sign;       /* '.', ',', or ' ' for one that can only part thousands */
        size_t position; /* digits before it */
    } marks[MAX_DIGITS];
    size_t mark_count;
} Digits;

static bool means_missing(const char *text)
{
    static const char *const words[] = {"",     "na", "n/a", "#n/a", "nan",           "null",
                                        "none", "-",  "–",   "—",    "<not counted>", "<not supported>"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(text, words[i]) == 0)
            return true;
    return false;
}

/* The length of a space, of any width, at the start of `text`; or 0. */
static size_t space_length(const char *text)
{
    static const char *const spaces[] = {" ", "\u00a0", "\u2009", "\u202f"};
    for (size_t i = 0; *text && i < G_N_ELEMENTS(spaces); i++)
        if (g_str_has_prefix(text, spaces[i]))
            return strlen(spaces[i]);
    return 0;
}

static const char *take_digits(const char *text, Digits *digits)
{
    digits->count = digits->mark_count = 0;
    while (*text && digits->count < MAX_DIGITS && digits->mark_count < MAX_DIGITS) {
        if (g_ascii_isdigit(*text)) {
            digits->digits[digits->count++] = *text++;
            continue;
        }
        const bool may_be_decimal = *text == '.' || *text == ',';
        const size_t length = may_be_decimal || *text == '\'' ? 1 : space_length(text);
        if (length == 0 || (!may_be_decimal && !g_ascii_isdigit(text[length])))
            break;
        digits->marks[digits->mark_count].sign = may_be_decimal ? *text : ' ';
        digits->marks[digits->mark_count++].position = digits->count;
        text += length;
    }
    return text;
}

/* Whether the first `mark_count` marks part the first `end` digits into thousands. */
static bool marks_part_thousands(const Digits *digits, size_t mark_count, size_t end)
{
    for (size_t i = 0; i < mark_count; i++)
        if (digits->marks[i].sign != digits->marks[0].sign ||
            digits->marks[i].position + GROUP_SIZE * (mark_count - i) != end)
            return false;
    const size_t lead = end - GROUP_SIZE * mark_count;
    return mark_count == 0 || (lead >= 1 && lead <= GROUP_SIZE && digits->digits[0] != '0');
}

/* Finds how many digits stand before the decimal sign, and what the marks prove about that sign. */
static NumberStatus place_decimal(const Digits *digits, bool has_exponent, DecimalSign assumed, size_t *whole,
                                  DecimalSign *proven)
{
    *whole = digits->count;
    if (digits->mark_count == 0)
        return NUMBER_VALID;
    const size_t last = digits->mark_count - 1, position = digits->marks[last].position;
    const char sign = digits->marks[last].sign;
    const bool as_thousands = !has_exponent && marks_part_thousands(digits, last + 1, digits->count);
    const bool as_decimal = sign != ' ' && (last == 0 || digits->marks[0].sign != sign) &&
                            marks_part_thousands(digits, last, position);
    if (as_decimal && as_thousands) {
        if ((char)assumed == sign)
            *whole = position;
        return assumed == DECIMAL_UNKNOWN ? NUMBER_AMBIGUOUS : NUMBER_VALID;
    }
    if (as_decimal) {
        *whole = position;
        *proven = (DecimalSign)sign;
    } else if (as_thousands && sign != ' ') {
        *proven = sign == '.' ? DECIMAL_COMMA : DECIMAL_POINT;
    }
    return as_decimal || as_thousands ? NUMBER_VALID : NUMBER_INVALID;
}

static bool starts_exponent(const char *text)
{
    return g_ascii_tolower(text[0]) == 'e' && g_ascii_isdigit(text[text[1] == '+' || text[1] == '-' ? 2 : 1]);
}

/* The digits, as a whole number, times a power of ten; correctly rounded. */
static double scale_digits(const Digits *digits, long power)
{
    /* Clinger (1990): where both factors are exact doubles, one operation rounds correctly. */
    if (digits->count <= DBL_DIG && labs(power) <= DBL_DIG) {
        double whole = 0, factor = 1;
        for (size_t i = 0; i < digits->count; i++)
            whole = whole * 10 + (digits->digits[i] - '0');
        for (long i = 0; i < labs(power); i++)
            factor *= 10;
        return power < 0 ? whole / factor : whole * factor;
    }
    char plain[MAX_DIGITS + 32];
    g_snprintf(plain, sizeof plain, "%.*se%ld", (int)digits->count, digits->digits, power);
    return g_ascii_strtod(plain, NULL);
}

Number number_parse(const char *text, DecimalSign decimal)
{
    Number number = {.status = NUMBER_INVALID, .value = NAN, .unit = ""};
    const size_t minus_length = *text == '-' ? 1 : g_str_has_prefix(text, "−") ? strlen("−") : 0;
    Digits digits;
    const char *rest = take_digits(text + minus_length + (*text == '+'), &digits);
    if (digits.count == 0) {
        number.status = means_missing(text) ? NUMBER_MISSING : NUMBER_INVALID;
        return number;
    }
    const bool has_exponent = starts_exponent(rest);
    const long exponent = has_exponent ? strtol(rest + 1, (char **)&rest, 10) : 0;
    size_t whole;
    number.status = place_decimal(&digits, has_exponent, decimal, &whole, &number.decimal);
    number.unit = rest + space_length(rest);
    if (number.status != NUMBER_VALID)
        return number;
    const double size = scale_digits(&digits, CLAMP(exponent, -9999, 9999) - (long)(digits.count - whole));
    if (isfinite(size))
        number.value = minus_length ? -size : size;
    else
        number.status = NUMBER_INVALID;
    return number;
}

NumberText number_format(double value)
{
    NumberText result;
    if (g_ascii_strtod(g_ascii_formatd(result.text, sizeof result.text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(result.text, sizeof result.text, value);
    return result;
}
