#include "base/dates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { SPREADSHEET_1970 = 25569, SECONDS_IN_DAY = 86400 };

/* 0 if the word is no month's English name, or the start of one. */
static int month_of(const char *word)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    for (int i = 0; i < 12 && strlen(word) >= 3; i++)
        if (g_ascii_strncasecmp(names[i], word, strlen(word)) == 0)
            return i + 1;
    return 0;
}

static bool parse_count(const char *text, gint64 *date_us)
{
    char *end;
    double seconds = g_ascii_strtod(text, &end);
    if (*end || !isfinite(seconds))
        return false;
    if (seconds >= 30000 && seconds < 80000)
        seconds = (seconds - SPREADSHEET_1970) * SECONDS_IN_DAY;
    while (seconds >= 1e10)
        seconds /= 1000;
    *date_us = seconds > 0 ? (gint64)(seconds * G_USEC_PER_SEC) : 0;
    return seconds >= 1e8;
}

/* Gives the year, the month and the day. */
static bool parse_day(const char *text, DateOrder order, int parts[3])
{
    int numbers[3] = {0}, count = 0, month = 0;
    for (const char *at = text; *at;) {
        const size_t digits = strspn(at, G_CSET_DIGITS), letters = strspn(at, G_CSET_a_2_z G_CSET_A_2_Z);
        if (digits > 8 || (digits > 0 && count == 3))
            return false;
        if (digits > 0)
            numbers[count++] = (int)strtol(at, NULL, 10);
        g_autofree char *word = g_strndup(at, letters);
        month = month ? month : month_of(word);
        at += MAX(digits + letters, 1);
    }
    const int a = numbers[0], b = numbers[1], c = numbers[2];
    const bool day_first = order == DATE_DAY_FIRST || (strchr(text, '.') && b <= 12);
    const int *found = NULL;
    const int packed[] = {a / 10000, a / 100 % 100, a % 100},
              named[] = {a > 31 ? a : b, month, a > 31 ? b : a},
              year_last[] = {c, day_first ? b : a, day_first ? a : b};
    if (count == 1 && !month && a > 19700000)
        found = packed;
    else if (count == 2 && month)
        found = named;
    else if (count == 3 && !month)
        found = a > 31 ? numbers : year_last;
    if (found)
        memcpy(parts, found, sizeof numbers);
    if (found && parts[0] < 100)
        parts[0] += parts[0] < 70 ? 2000 : 1900;
    return found != NULL;
}

static int number_in(const GMatchInfo *match, int group)
{
    g_autofree char *digits = g_match_info_fetch(match, group);
    return digits ? (int)strtol(digits, NULL, 10) : 0;
}

bool dates_parse(const char *text, DateOrder order, gint64 *date_us)
{
    if (!g_utf8_validate(text, -1, NULL))
        return false;
    g_autoptr(GRegex) clock =
        g_regex_new("(?<![0-9])([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?(?: *([ap])\\.?m\\.?)?"
                    "((?: *[A-Z]{3,4})? +[0-9]{4})?" /* the year, where git and date put it */
                    " *(?:UTC|GMT)?(Z|(?<=UTC|GMT)(?![+-])|[+-][0-9]{2}(?::?[0-9]{2})?)?",
                    G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *day = NULL, *half = NULL, *zone = NULL;
    int hour = 0, minute = 0, second = 0, parts[3];
    if (g_regex_match(clock, text, 0, &match)) {
        int start, end;
        hour = number_in(match, 1);
        minute = number_in(match, 2);
        second = number_in(match, 3);
        half = g_match_info_fetch(match, 4);
        if (half && *half)
            hour = hour % 12 + (g_ascii_tolower(*half) == 'p' ? 12 : 0);
        if (g_match_info_fetch_pos(match, 6, &start, &end) && start >= 0)
            zone = g_strndup(text + start, (size_t)(end - start));
    }
    day = g_regex_replace(clock, text, -1, 0, " \\5 ", 0, NULL);
    if (!day || !parse_day(day, order, parts))
        return parse_count(text, date_us);
    g_autofree char *iso =
        g_strdup_printf("%04d-%02d-%02dT%02d:%02d:%02d%s", parts[0], parts[1], parts[2], hour, minute, second,
                        !zone                          ? ""
                        : strchr("+-", *zone) && *zone ? zone
                                                       : "Z");
    g_autoptr(GTimeZone) local = g_time_zone_new_local();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(iso, local);
    *date_us = date ? g_date_time_to_unix(date) * G_USEC_PER_SEC : 0;
    return *date_us > 0;
}

DateText dates_format(gint64 date_us, const char *format)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(date_us / G_USEC_PER_SEC);
    g_autofree char *text = date ? g_date_time_format(date, format) : NULL;
    DateText result;
    g_strlcpy(result.text, text ? text : "–", sizeof result.text);
    return result;
}
