#include "spec/ranges.h"

#include "base/error.h"
#include "spec/spec_loader.h"

#include <math.h>
#include <string.h>

#define NUMBER "(-?\\d{1,15}(?:\\.\\d{1,9})?)"
#define RANGE                                                                                                \
    "^\\s*" NUMBER "\\s*\\.\\.\\s*" NUMBER "(?:\\s*(step|by|\\+|:|\\.\\.|factor|x|\\*)\\s*" NUMBER ")?\\s*$"

/* So that 0.1..0.3 step 0.1 reaches its end. */
#define ROUNDING 1e-9

enum { FIRST = 1, LAST, OPERATOR, AMOUNT };

static int count_decimals(const char *number)
{
    const char *point = strchr(number, '.');
    return point ? (int)strlen(point + 1) : 0;
}

/* 01..12 keeps its zeros, as it does in a shell. */
static int padded_width(const char *first)
{
    return first[0] == '0' && g_ascii_isdigit(first[1]) ? (int)strlen(first) : 0;
}

bool range_expand(const YamlNode *node, YamlNode *values, YamlTree *tree, GError **error)
{
    if (!strstr(node->text, "..")) {
        yaml_add(values, NULL, node);
        return true;
    }
    g_autoptr(GRegex) pattern = g_regex_new(RANGE, G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(pattern, node->text, 0, &match)) {
        if (g_regex_match_simple("^-?[\\d.]*\\d\\.\\.-?[\\d.]+\\s+\\w", node->text, 0, 0))
            return yaml_fail(node, error,
                             _("\"%s\" is not a range; write it like 1..9, 0..100 step 10 or 1..64 factor 2"),
                             node->text);
        yaml_add(values, NULL, node);
        return true;
    }
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    const char *amount_text = parts[OPERATOR] ? parts[AMOUNT] : "1";
    const bool multiplies = parts[OPERATOR] && strchr("fFxX*", *parts[OPERATOR]);
    const double first = g_ascii_strtod(parts[FIRST], NULL), last = g_ascii_strtod(parts[LAST], NULL);
    const double amount = g_ascii_strtod(amount_text, NULL), direction = last < first ? -1 : 1;
    if (multiplies && (first <= 0 || last <= 0 || amount <= 1))
        return yaml_fail(node, error,
                         _("with a factor, a range's ends must be above 0 and the factor above 1; write it "
                           "like 1..64 factor 2"));
    if (amount == 0 || (amount < 0 && first < last))
        return yaml_fail(node, error, _("\"%s\" never reaches its end; give it a step above 0"), node->text);
    const double span = multiplies ? log(last / first) / log(amount) : (last - first) / amount;
    const double count = floor(fabs(span) + ROUNDING) + 1;
    if (count + (double)yaml_count(values) > SPEC_MAX_BENCHMARKS)
        return yaml_fail(node, error, _("\"%s\" makes %.0f values, and the limit is %d; take larger steps"),
                         node->text, count, SPEC_MAX_BENCHMARKS);

    /* Whole ends give whole values under any factor, since they usually count something. */
    const int decimals =
        MAX(count_decimals(parts[FIRST]), count_decimals(multiplies ? parts[LAST] : amount_text));
    g_autofree char *previous = NULL;
    for (int i = 0; i < (int)count; i++) {
        const double value =
            multiplies ? first * pow(amount, direction * i) : first + direction * i * fabs(amount);
        char *text = multiplies && decimals > 0
                         ? g_strdup_printf("%.12g", value)
                         : g_strdup_printf("%0*.*f", padded_width(parts[FIRST]), decimals,
                                           fabs(value) < ROUNDING / 2 ? 0 : value);
        if (g_strcmp0(text, previous) != 0)
            yaml_add(values, NULL, yaml_new_text(tree, text, node->place));
        g_free(previous);
        previous = text;
    }
    return true;
}
