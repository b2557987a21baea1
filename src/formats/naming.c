#include "formats/naming.h"

#include "base/csv.h"

typedef enum {
    WORDS_RATE,
    WORDS_TIME,
    WORDS_EVENT,
    WORDS_SIZE,
    WORDS_SETTING,
    WORDS_LIMIT,
    WORDS_LABEL,
    WORDS_DATE,
    WORDS_COUNT
} Words;

/* Whole words of a key (base/csv.h). */
#define WORD(choices) "(?:^|_)(?:" choices ")(?:_|$)"
#define LAST_WORD(choices) "(?:^|_)(?:" choices ")$"
#define TIME_UNITS "[nuµμm]?s|[num]?secs?|(?:nano|micro|milli)?seconds?"

static const char *const patterns[WORDS_COUNT] = {
    [WORDS_RATE] =
        WORD("per_(?:" TIME_UNITS "|min|minute|h|hr|hour|day|cycle)|[fqrt]ps|iops|mips|[kmgt]?i?bps|"
             "[kmgtp]flops|[kmgt]ops|throughput|bandwidth|speedup|ipc") "|^flops_*$|^[kmg]?hz_*$",
    [WORDS_TIME] =
        WORD(TIME_UNITS "|[usw]?time|walltime|runtime|latency|duration|elapsed|clock|delay|pause|wait"),
    [WORDS_EVENT] =
        WORD("cycles|instructions|branch(?:es)?|miss(?:es)?|references|loads|stores|faults|switches|cs|"
             "migrations|stall(?:s|ed)?|(?:max)?rss|m?allocs?|allocat(?:ed|ions)|gcs?|collections|"
             "compactions|joules|energy|errors|failures|retries|syscalls|[a-z]+_words"),
    [WORDS_SIZE] = WORD("[kmg]?i?b|bytes|mem|memory|heap"),
    [WORDS_SETTING] =
        LAST_WORD("size|n?threads|thread_count|workers|n?procs|processes|cores|cpus|gpus|nodes|ranks|jobs|"
                  "clients|connections|concurrency|parallelism|goroutines|batch|batchsize|blocksize|level|"
                  "depth|length|width|height|dim|dimension|scale|elements|version|n|k"),
    [WORDS_LIMIT] = WORD("delay|sleep|think|timeout|interval|period|budget|limit|target|offered") "|^gc$",
    [WORDS_LABEL] =
        LAST_WORD("[up]?id|uuid|guid|seed|date|datetime|day|time_?stamp|ts|when|(?:started|created|ended)_at|"
                  "notes?|comments?|remarks?|message|description") "|^(?:revision|i|no|nr|idx|index|row|"
                                                                   "seq|sequence|iter|iteration|sample|rep|"
                                                                   "attempt|invocation)$",
    [WORDS_DATE] = "^(?:\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d\\d?/\\d\\d?/\\d\\d|"
                   "\\d\\d?[- ][A-Za-z]{3,9}[- ]\\d{2,4}|[A-Za-z]{3,9} \\d\\d?, \\d{4})(?:[T "
                   ",]|$)|\\b\\d\\d?:\\d\\d:\\d\\d\\b",
};

static bool has_words(const char *text, Words words)
{
    static GRegex *compiled[WORDS_COUNT];
    if (g_once_init_enter(&compiled[words]))
        g_once_init_leave(&compiled[words], g_regex_new(patterns[words], G_REGEX_RAW, 0, NULL));
    return g_regex_match(compiled[words], text, 0, NULL);
}

/* "Rate (MiB/s)" gives "rate_mib_per_s". */
static char *key_of(const char *name, const char *unit)
{
    g_autofree char *both = g_strjoin(" ", name, g_str_equal(name, unit) ? "" : unit, NULL);
    g_auto(GStrv) parts = g_strsplit(both, "/", -1);
    g_autofree char *spelled = g_strjoinv(" per ", parts);
    return csv_key(spelled);
}

Direction naming_direction(const char *name, const char *unit)
{
    g_autofree char *key = key_of(name, unit), *unit_key = key_of(unit, "");
    /* The unit has the last word: "throughput (ns/op)" is a time. */
    if (has_words(unit_key, WORDS_RATE))
        return BETTER_HIGHER;
    if (has_words(key, WORDS_RATE) && !has_words(unit_key, WORDS_TIME))
        return BETTER_HIGHER;
    char *divisor = strstr(key, "_per_"); /* "items/B" is no size */
    if (divisor)
        *divisor = '\0';
    return has_words(key, WORDS_TIME) || has_words(key, WORDS_EVENT) || has_words(key, WORDS_SIZE)
               ? BETTER_LOWER
               : BETTER_UNKNOWN;
}

bool naming_is_measured(const char *name, const char *unit)
{
    g_autofree char *key = key_of(name, unit);
    if (has_words(key, WORDS_LIMIT))
        return false;
    return strstr(key, "_per_") || has_words(key, WORDS_RATE) || has_words(key, WORDS_TIME) ||
           has_words(key, WORDS_EVENT);
}

bool naming_is_setting(const char *name)
{
    g_autofree char *key = csv_key(name);
    return has_words(key, WORDS_SETTING);
}

bool naming_is_label(const char *name)
{
    g_autofree char *key = csv_key(name);
    return has_words(key, WORDS_LABEL);
}

bool naming_is_date(const char *text)
{
    return has_words(text, WORDS_DATE);
}

/* From 2004 to 2065. */
bool naming_is_epoch(double value)
{
    for (int step = 0; step < 3 && value >= 1e12; step++)
        value /= 1000;
    return value >= 1.1e9 && value < 3e9;
}
