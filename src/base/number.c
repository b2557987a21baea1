#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { MAX_DIGITS = 100, WHOLE_DIGITS = 19, EXACT_POWER = 22, GROUP_SIZE = 3 };

/* A run of digits, and the marks between them. */
typedef struct {
    char digits[MAX_DIGITS];
    size_t count;
    guint64 whole; /* their value, while it fits */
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

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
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
    size_t count = 0;
    guint64 whole = 0;
    for (digits->mark_count = 0; digits->mark_count < MAX_DIGITS;) {
        for (char digit; is_digit(digit = *text) && count < MAX_DIGITS; text++) {
            digits->digits[count++] = digit;
            whole = whole * 10 + (guint64)(digit - '0');
        }
        if (!*text || count == MAX_DIGITS)
            break;
        const bool may_be_decimal = *text == '.' || *text == ',';
        const size_t length = may_be_decimal || *text == '\'' ? 1 : space_length(text);
        if (length == 0 || (!may_be_decimal && !is_digit(text[length])))
            break;
        digits->marks[digits->mark_count].sign = may_be_decimal ? *text : ' ';
        digits->marks[digits->mark_count++].position = count;
        text += length;
    }
    digits->count = count;
    digits->whole = whole;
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
    return (text[0] == 'e' || text[0] == 'E') && is_digit(text[text[1] == '+' || text[1] == '-' ? 2 : 1]);
}

/* The digits, as a whole number, times a power of ten. The quotient is correctly rounded. */
static Fraction scale_digits(const Digits *digits, long power)
{
    static const double powers[EXACT_POWER + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    /* Clinger (1990): where both factors are exact doubles, one operation rounds correctly. */
    if (digits->count <= WHOLE_DIGITS && digits->whole < G_GUINT64_CONSTANT(1) << DBL_MANT_DIG &&
        power >= -EXACT_POWER && power <= EXACT_POWER)
        return (Fraction){(double)digits->whole * powers[MAX(power, 0)], powers[MAX(-power, 0)]};
    char plain[MAX_DIGITS + sizeof "e-00000"];
    char *end = mempcpy(plain, digits->digits, digits->count);
    end = stpcpy(end, power < 0 ? "e-" : "e");
    for (long place = 10000; place > 0; place /= 10) /* printf would take longer than strtod */
        *end++ = (char)('0' + labs(power) / place % 10);
    *end = '\0';
    return (Fraction){g_ascii_strtod(plain, NULL), 1};
}

Number number_parse(const char *text, DecimalSign decimal)
{
    const size_t minus_length = *text == '-'                                      ? 1
                                : !is_digit(*text) && g_str_has_prefix(text, "−") ? strlen("−")
                                                                                  : 0;
    Digits digits;
    const char *rest = take_digits(text + minus_length + (*text == '+'), &digits);
    if (digits.count == 0)
        return (Number){
            means_missing(text) ? NUMBER_MISSING : NUMBER_INVALID, NAN, DECIMAL_UNKNOWN, "", {NAN, 1}};
    const bool has_exponent = starts_exponent(rest);
    const long exponent = has_exponent ? strtol(rest + 1, (char **)&rest, 10) : 0;
    size_t whole;
    DecimalSign proven = DECIMAL_UNKNOWN;
    const NumberStatus status = place_decimal(&digits, has_exponent, decimal, &whole, &proven);
    const char *unit = rest + space_length(rest);
    if (status != NUMBER_VALID)
        return (Number){status, NAN, proven, unit, {NAN, 1}};
    Fraction exact = scale_digits(&digits, CLAMP(exponent, -9999, 9999) - (long)(digits.count - whole));
    if (!isfinite(exact.numerator))
        return (Number){NUMBER_INVALID, NAN, proven, unit, {NAN, 1}};
    exact.numerator = minus_length ? -exact.numerator : exact.numerator;
    return (Number){NUMBER_VALID, exact.numerator / exact.denominator, proven, unit, exact};
}

double number_rescale(const Number *number, double factor)
{
    return factor < 1 ? number->exact.numerator / (number->exact.denominator * round(1 / factor))
                      : number->value * factor;
}

NumberText number_format(double value)
{
    NumberText result;
    if (g_ascii_strtod(g_ascii_formatd(result.text, sizeof result.text, "%.15g", value), NULL) != value)
        g_ascii_dtostr(result.text, sizeof result.text, value);
    return result;
}
