#include "base/units.h"

#include "base/error.h"

#include <math.h>
#include <string.h>

#define MISSING ((UnitText){"–"})

double units_seconds_in(const char *unit)
{
    static const struct {
        const char *names[7];
        double seconds;
    } units[] = {
        {{"ms", "msec", "millisecond", "milliseconds"}, 1e-3},
        {{"s", "sec", "secs", "second", "seconds"}, 1},
        {{"ns", "nsec", "nanosecond", "nanoseconds"}, 1e-9},
        {{"us", "µs", "μs", "usec", "microsecond", "microseconds"}, 1e-6},
        {{"m", "min", "mins", "minute", "minutes"}, 60},
        {{"h", "hr", "hrs", "hour", "hours"}, 3600},
        {{"d", "day", "days"}, 86400},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        for (const char *const *name = units[i].names; *name; name++)
            if (g_ascii_strcasecmp(unit, *name) == 0)
                return units[i].seconds;
    return 0;
}

/* Dividing by 1000 gives the double nearest to the decimal number more often than multiplying by 0.001. */
double units_rescale(double value, double factor)
{
    return factor < 1 ? value / round(1 / factor) : value * factor;
}

/* Reads digits with an optional fraction and exponent, and the spaces around them. */
static bool take_number(const char **text, double *value)
{
    const char *start = *text + strspn(*text, " ");
    char *end;
    *value = g_ascii_strtod(start, &end);
    if (end == start || *start == '-' || !isfinite(*value) ||
        strspn(start, "0123456789.eE+-") < (size_t)(end - start))
        return false;
    *text = end + strspn(end, " ");
    return true;
}

static bool read_duration(const char *text, double *seconds)
{
    *seconds = 0;
    bool first = true;
    do {
        double amount;
        if (!take_number(&text, &amount))
            return false;
        g_autofree char *unit = g_strndup(text, strcspn(text, " 0123456789."));
        text += strlen(unit);
        text += strspn(text, " ");
        const double factor = first && !*unit && !*text ? 1 : units_seconds_in(unit);
        if (factor == 0)
            return false;
        *seconds += amount * factor;
        first = false;
    } while (*text);
    return isfinite(*seconds);
}

bool units_parse_duration(const char *text, double *seconds, GError **error)
{
    return read_duration(text, seconds) ||
           error_set(error, ERROR_INPUT,
                     _("\"%s\" is not a duration; write it like 30s, 1.5m, 250ms or 1m30s"), text);
}

bool units_parse_elapsed(const char *text, double *seconds)
{
    static const char digits[] = "0123456789";
    const char *mark = text + strspn(text, digits);
    if (mark == text || (*mark != 'm' && *mark != ':'))
        return false;
    const char *start = mark + 1;
    const size_t whole = strspn(start, digits);
    const size_t decimals =
        start[whole] == '.' || start[whole] == ',' ? strspn(start + whole + 1, digits) : 0;
    const size_t length = whole + (decimals > 0) + decimals;
    if (*mark == 'm' ? whole == 0 || !g_str_equal(start + length, "s")
                     : whole != 2 || *start > '5' || decimals < 2 || start[length])
        return false;
    g_autofree char *part = g_strdelimit(g_strndup(start, length), ",", '.');
    *seconds = 60 * g_ascii_strtod(text, NULL) + g_ascii_strtod(part, NULL);
    return isfinite(*seconds);
}

bool units_parse_percent(const char *text, double *percent, GError **error)
{
    const char *rest = text;
    if (take_number(&rest, percent) && (!*rest || (*rest == '%' && !rest[1 + strspn(rest + 1, " ")])))
        return true;
    return error_set(error, ERROR_INPUT, _("\"%s\" is not a percentage; write it like 3%% or 0.5%%"), text);
}

bool units_parse_risk(const char *text, double *chance, GError **error)
{
    double percent;
    if (!units_parse_percent(text, &percent, error))
        return false;
    if (percent > 100)
        return error_set(error, ERROR_INPUT, _("a risk is at most 100%%; write one like 50%%"));
    if (percent > 0 && percent < 1 && !strchr(text, '%'))
        return error_set(error, ERROR_INPUT,
                         _("a risk is in percent; write %g%% or %g%%, whichever you mean"), 100 * percent,
                         percent);
    *chance = percent / 100;
    return true;
}

static UnitScale choose_prefix(double typical_value, const char *unit)
{
    typedef struct {
        double first, step;
        const char *labels[6];
    } Prefixes;
    static const Prefixes seconds = {1e-9, 1000, {"ns", "µs", "ms", "s"}};
    static const Prefixes bytes = {1, 1024, {"B", "KiB", "MiB", "GiB", "TiB"}};
    static const Prefixes others = {1, 1000, {"", "k", "M", "G", "T"}};
    const Prefixes *prefixes = g_str_equal(unit, UNIT_SECONDS) ? &seconds
                               : g_str_equal(unit, UNIT_BYTES) ? &bytes
                                                               : &others;

    const double size = typical_value == 0 || !isfinite(typical_value) ? 1 : fabs(typical_value);
    UnitScale scale = {.divisor = prefixes->first};
    size_t i = 0;
    for (; prefixes->labels[i + 1] && size / scale.divisor >= 999.5; i++)
        scale.divisor *= prefixes->step;
    const char *suffix = prefixes == &others ? unit : "";
    g_snprintf(scale.label, sizeof scale.label, "%s%s%s", prefixes->labels[i], i && *suffix ? " " : "",
               suffix);
    return scale;
}

UnitScale units_scale(double typical_value, const char *unit)
{
    /* 1200 of a metric in ms are 1.20 s, and not 1.20 k ms. */
    const double seconds = units_seconds_in(unit);
    if (!(seconds > 0 && seconds < 1))
        return choose_prefix(typical_value, unit);
    UnitScale scale = choose_prefix(typical_value * seconds, UNIT_SECONDS);
    scale.divisor /= seconds;
    return scale;
}

/* Decimals that leave three significant digits. */
static int decimals_for(double value)
{
    const double size = fabs(value);
    if (size == 0 || size >= 99.95)
        return 0;
    return MIN(9, 2 - (int)floor(log10(size * 1.0005)));
}

static int scaled_decimals(double value, const UnitScale *scale, const char *unit)
{
    const bool whole_count = scale->divisor == 1 && value == round(value) && !g_str_equal(unit, UNIT_SECONDS);
    return whole_count ? 0 : decimals_for(value / scale->divisor);
}

UnitText units_format(double value, const char *unit)
{
    if (!isfinite(value))
        return MISSING;
    const UnitScale scale = units_scale(value, unit);
    UnitText result;
    g_snprintf(result.text, sizeof result.text, "%.*f %s", scaled_decimals(value, &scale, unit),
               value / scale.divisor, scale.label);
    g_strchomp(result.text);
    return result;
}

static int range_decimals(double low, double high, const UnitScale *scale, const char *unit)
{
    const int usual = scaled_decimals(high, scale, unit);
    const double gap = (high - low) / scale->divisor;
    if (usual > 0 && fmin(gap / 2, fabs(low) / scale->divisor) * pow(10, usual) >= 100)
        return usual - 1;
    int decimals = usual;
    while (gap > 0 && decimals < usual + 3 && gap * pow(10, decimals) < 2)
        decimals++;
    return decimals;
}

UnitText units_format_within(double value, double low, double high, const char *unit)
{
    /* Beside a far higher end, it would lose its own digits. */
    if (!isfinite(value) || !isfinite(low) || !(fabs(high) < 10 * fabs(value)))
        return units_format(value, unit);
    const UnitScale scale = units_scale(MAX(fabs(low), fabs(high)), unit);
    UnitText result;
    g_snprintf(result.text, sizeof result.text, "%.*f %s", range_decimals(low, high, &scale, unit),
               value / scale.divisor, scale.label);
    g_strchomp(result.text);
    return result;
}

UnitText units_format_range(double low, double high, const char *unit)
{
    if (!isfinite(low) || !isfinite(high))
        return MISSING;
    const UnitScale scale = units_scale(MAX(fabs(low), fabs(high)), unit);
    const int decimals = range_decimals(low, high, &scale, unit);
    UnitText result;
    g_snprintf(result.text, sizeof result.text, "%.*f – %.*f %s", decimals, low / scale.divisor, decimals,
               high / scale.divisor, scale.label);
    g_strchomp(result.text);
    return result;
}

UnitText units_format_percent(double percent)
{
    if (!isfinite(percent))
        return MISSING;
    const double size = fabs(percent);
    UnitText result;
    g_snprintf(result.text, sizeof result.text, "%.*f%%",
               size == 0 || size >= 9.95 ? 0
               : size >= 0.995           ? 1
                                         : 2,
               percent);
    return result;
}

UnitText units_format_clock(double seconds)
{
    if (!isfinite(seconds))
        return MISSING;
    const long whole = lround(CLAMP(seconds, 0, 1e9));
    UnitText result;
    if (seconds > 0 && seconds < 0.95)
        g_snprintf(result.text, sizeof result.text, "0.%lds", MAX(1, lround(10 * seconds)));
    else if (whole < 60)
        g_snprintf(result.text, sizeof result.text, "%lds", whole);
    else if (whole < 3600)
        g_snprintf(result.text, sizeof result.text, "%ldm%02lds", whole / 60, whole % 60);
    else
        g_snprintf(result.text, sizeof result.text, "%ldh%02ldm", whole / 3600, whole / 60 % 60);
    return result;
}
