#include "results/arrangement.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "spec/spec.h"

#include <math.h>
#include <string.h>

enum { MOST_DEFAULT_COLUMNS = 2 };

double parameter_number(const char *value)
{
    static const char prefixes[] = "kmgt";
    char *unit;
    const double number = g_ascii_strtod(value, &unit);
    if (!g_ascii_isdigit(value[*value == '-']) || !isfinite(number))
        return NAN;
    const char *prefix = *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;
    const char *rest = prefix ? unit + 1 + (unit[1] == 'i') : unit;
    if (*rest && g_ascii_strcasecmp(rest, "B") != 0)
        return NAN;
    /* With a B or an i it is a size in memory. */
    return prefix ? number * pow(unit[1] ? 1024 : 1000, (double)(prefix - prefixes + 1)) : number;
}

/* `test` starts with =, < or >. One that is not typed to its end yet holds. */
static bool passes_test(const char *value, const char *test)
{
    const bool or_equal = *test != '=' && test[1] == '=';
    const char *wanted = test + 1 + or_equal;
    const double number = parameter_number(value), bound = parameter_number(wanted);
    if (*wanted && *test != '=')
        return (or_equal && number == bound) || (*test == '<' ? number < bound : number > bound);
    g_auto(GStrv) choices = g_strsplit(wanted, ",", -1);
    return !*wanted || g_str_equal(value, wanted) || g_strv_contains((const char *const *)choices, value);
}

static bool matches_word(const Series *series, const char *word, bool with_system)
{
    const size_t length = strcspn(word, "=<>");
    g_autofree char *name = g_strndup(word, length);
    const char *value = word[length] ? parameters_get(&series->parameters, name) : NULL;
    if (value)
        return passes_test(value, word + length);
    return text_contains(series->name, word) || (with_system && text_contains(series->system, word));
}

bool series_matches(const Series *series, const char *filter, bool with_system)
{
    g_auto(GStrv) words = NULL;
    if (!filter || !*filter)
        return true;
    /* Quotation marks keep a value such as flags='-O2 -g' together. */
    if (!strpbrk(filter, "'\"") || !g_shell_parse_argv(filter, NULL, &words, NULL))
        words = g_strsplit(filter, " ", -1);
    for (char **word = words; *word; word++)
        if (!matches_word(series, *word, with_system))
            return false;
    return true;
}

static bool has_name(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static void add_name(GPtrArray *names, const char *name)
{
    if (*name && !has_name(names, name))
        g_ptr_array_add(names, g_strdup(name));
}

GPtrArray *series_parameter_names(const GPtrArray *series)
{
    GPtrArray *names = g_ptr_array_new();
    for (guint i = 0; i < series->len; i++) {
        const Parameters *parameters = &((const Series *)series->pdata[i])->parameters;
        for (size_t j = 0; j < parameters->count; j++)
            if (!has_name(names, parameters->items[j].name))
                g_ptr_array_add(names, parameters->items[j].name);
    }
    return names;
}

GPtrArray *campaign_metric_names(Store *store, const Campaign *campaign)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *definition = store_campaign_definition(store, campaign->id, NULL);
    /* Most have none, and a large suite's file takes long to read. */
    g_autoptr(CampaignSpec) spec =
        definition && strstr(definition, "metrics") ? spec_from_text(definition, NULL) : NULL;
    for (guint i = 0; spec && i < spec->benchmarks->len; i++) {
        const GPtrArray *metrics = ((const BenchmarkSpec *)spec->benchmarks->pdata[i])->metrics;
        for (guint j = 0; j < metrics->len; j++) {
            const MetricSpec *metric = metrics->pdata[j];
            if (metric->take != TAKE_ALL)
                add_name(names, metric->name);
        }
    }
    return names;
}

GPtrArray *series_metric_names(Store *store, const GPtrArray *series, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < series->len; i++) {
        g_autoptr(RunTable) runs = run_table_new(LOAD_ALL_METRICS);
        if (!store_read_runs(store, ((const Series *)series->pdata[i])->id, runs, progress, error))
            return NULL;
        g_autoptr(GPtrArray) columns = run_table_columns(runs);
        for (guint j = 0; j < columns->len; j++)
            add_name(names, ((const MetricColumn *)columns->pdata[j])->name);
    }
    return g_steal_pointer(&names);
}

/* `names` gets its ending NULL here. */
static bool fail_on_name(const char *complaint, const char *name, GPtrArray *names, GError **error)
{
    g_ptr_array_add(names, NULL);
    const char *similar = text_suggest(name, (const char *const *)names->pdata);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    if (similar)
        return error_set(error, ERROR_INPUT, _("%s; did you mean \"%s\"?"), complaint, similar);
    return *list ? error_set(error, ERROR_INPUT, _("%s; there are: %s"), complaint, list)
                 : error_set(error, ERROR_INPUT, "%s", complaint);
}

/* Fails with the nearest of the names that `series` have, among their metrics or else their parameters. */
static bool arrangement_fail_on_metric(Store *store, const GPtrArray *series, const char *name,
                                       GError **error)
{
    g_autoptr(GPtrArray) names = series_metric_names(store, series, NULL, error);
    g_autofree char *complaint = g_strdup_printf(_("no run has the metric \"%s\""), name);
    return names && fail_on_name(complaint, name, names, error);
}

static bool fail_on_sort(Store *store, const GPtrArray *series, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = series_metric_names(store, series, NULL, error);
    g_autoptr(GPtrArray) parameters = series_parameter_names(series);
    for (guint i = 0; names && i < parameters->len; i++)
        g_ptr_array_insert(names, (int)i, g_strdup(parameters->pdata[i]));
    g_autofree char *complaint =
        g_strdup_printf(_("there is no parameter or metric \"%s\" to sort by"), name);
    return names && fail_on_name(complaint, name, names, error);
}

Median median_of_result(const Result *result)
{
    const Summary *summary = result->summary;
    const bool is_known = result->metric && result->series->stop != STOP_FAILED;
    Median median = {NAN, {NAN, NAN}, .unit = ""};
    if (is_known)
        median = (Median){summary->median, summary->interval, summary_hides_quantile(summary, 0.5),
                          g_intern_string(result->metric->unit), result->metric->better};
    if (summary_hides_interval(summary))
        median.interval.high = NAN;
    return median;
}

const Median *arranged_medians(const Arranged *arranged, const Series *series)
{
    return g_hash_table_lookup(arranged->medians, &series->id);
}

static bool load_medians(Arranged *arranged, Store *store, const Campaign *campaign,
                         const ResultOptions *options, Progress *progress, GError **error)
{
    for (guint i = 0; arranged->metrics->len > 0 && i < arranged->series->len; i++) {
        const Series *series = arranged->series->pdata[i];
        Median *medians = g_new0(Median, arranged->metrics->len);
        g_hash_table_insert(arranged->medians, memory_copy(&series->id, sizeof series->id), medians);
        for (guint j = 0; j < arranged->metrics->len; j++) {
            const ResultOptions wanted = {arranged->metrics->pdata[j], .seed = options->seed,
                                          .without_modes = true, .warmup = options->warmup};
            g_autoptr(Result) result = result_load(store, campaign, series, &wanted, progress, error);
            if (!result)
                return false;
            medians[j] = median_of_result(result);
        }
    }
    return true;
}

/* Before there are runs, any name may still come. */
static bool lacks_metric(const Arranged *arranged, guint metric)
{
    bool has_runs = false;
    for (guint i = 0; i < arranged->series->len; i++) {
        const Series *series = arranged->series->pdata[i];
        if (!isnan(arranged_medians(arranged, series)[metric].median))
            return false;
        has_runs |= series->good_runs > 0 && series->stop != STOP_FAILED;
    }
    return has_runs;
}

typedef struct {
    const Arranged *arranged;
    const char *parameter; /* or NULL, for the metric or else the name */
    int metric;            /* or -1 */
    int sign;
} SortKey;

static double number_of(const SortKey *key, const Series *series, const char **text)
{
    *text = key->parameter ? parameters_get(&series->parameters, key->parameter) : series->name;
    if (key->metric < 0)
        return key->parameter && *text ? parameter_number(*text) : NAN;
    *text = NULL;
    return arranged_medians(key->arranged, series)[key->metric].median;
}

/* Numbers come before words, and what is missing comes last either way. */
static int compare_series(const void *first, const void *second, void *data)
{
    const SortKey *key = data;
    const char *a, *b;
    const double x = number_of(key, *(Series *const *)first, &a),
                 y = number_of(key, *(Series *const *)second, &b);
    if (!isnan(x) && !isnan(y))
        return key->sign * ((x > y) - (x < y));
    if (!isnan(x) || !isnan(y))
        return isnan(x) ? 1 : -1;
    return a && b ? key->sign * text_compare_naturally(a, b) : !a - !b;
}

static bool choose_series(Arranged *arranged, const GPtrArray *all, const char *filter,
                          const ResultOptions *options, GError **error)
{
    const bool with_systems = series_span_systems(all);
    for (guint i = 0; i < all->len; i++)
        if (results_take(options, all->pdata[i]) && series_matches(all->pdata[i], filter, with_systems))
            g_ptr_array_add(arranged->series, all->pdata[i]);
    return arranged->series->len > 0 || !filter ||
           error_set(error, ERROR_INPUT, _("no benchmark matches \"%s\"; \"varscope report\" lists them"),
                     filter);
}

static bool choose_columns(Arranged *arranged, const GPtrArray *all, const Arrangement *arrangement,
                           SortKey *key, GError **error)
{
    g_autoptr(GPtrArray) known = series_parameter_names(all);
    if (arrangement->group && !has_name(known, arrangement->group)) {
        g_autofree char *complaint =
            g_strdup_printf(_("no benchmark has the parameter \"%s\""), arrangement->group);
        return fail_on_name(complaint, arrangement->group, known, error);
    }
    add_name(arranged->parameters, arrangement->group ? arrangement->group : "");
    g_auto(GStrv) columns = g_strsplit(arrangement->columns ? arrangement->columns : "", ",", -1);
    for (char **column = columns; *column; column++)
        add_name(arranged->metrics, g_strstrip(*column));
    add_name(arranged->metrics, arrangement->pareto ? arrangement->pareto : "");

    const char *sort = arrangement->sort ? arrangement->sort : "";
    *key = (SortKey){arranged, .metric = -1, .sign = *sort == '-' ? -1 : 1};
    sort += *sort == '-';
    if (has_name(known, sort)) {
        key->parameter = sort;
        add_name(arranged->parameters, sort);
    } else if (*sort && !g_str_equal(sort, SORT_BY_NAME)) {
        guint index;
        add_name(arranged->metrics, sort);
        g_ptr_array_find_with_equal_func(arranged->metrics, sort, g_str_equal, &index);
        key->metric = (int)index;
    }
    return true;
}

/* Whoever defines a metric wants to see it. */
static void add_default_columns(Arranged *arranged, Store *store, const Campaign *campaign)
{
    g_autoptr(GPtrArray) names = campaign_metric_names(store, campaign);
    for (guint i = 0; i < MIN(names->len, MOST_DEFAULT_COLUMNS); i++)
        add_name(arranged->metrics, names->pdata[i]);
}

Arranged *arranged_new(Store *store, const Campaign *campaign, const GPtrArray *series,
                       const Arrangement *arrangement, const ResultOptions *options, Progress *progress,
                       GError **error)
{
    g_autoptr(Arranged) arranged = g_new(Arranged, 1);
    *arranged =
        (Arranged){g_ptr_array_new(), g_ptr_array_new_with_free_func(g_free),
                   g_ptr_array_new_with_free_func(g_free), g_intern_string(results_metric(campaign, options)),
                   g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    SortKey key = {0};
    if (!choose_series(arranged, series, arrangement->filter, options, error) ||
        !choose_columns(arranged, series, arrangement, &key, error))
        return NULL;
    const guint named = arranged->metrics->len;
    if (!arrangement->columns)
        add_default_columns(arranged, store, campaign);
    if (!load_medians(arranged, store, campaign, options, progress, error))
        return NULL;
    for (guint i = 0; i < named; i++) {
        if (lacks_metric(arranged, i)) {
            ((int)i == key.metric ? fail_on_sort : arrangement_fail_on_metric)(
                store, arranged->series, arranged->metrics->pdata[i], error);
            return NULL;
        }
    }
    /* Each sort keeps the order of equals. */
    if (arrangement->sort)
        g_ptr_array_sort_with_data(arranged->series, compare_series, &key);
    if (arrangement->group && g_strcmp0(arrangement->group, key.parameter) != 0)
        g_ptr_array_sort_with_data(arranged->series, compare_series,
                                   &(SortKey){arranged, arrangement->group, -1, 1});
    return g_steal_pointer(&arranged);
}

void arranged_free(Arranged *arranged)
{
    g_ptr_array_unref(arranged->series);
    g_ptr_array_unref(arranged->parameters);
    g_ptr_array_unref(arranged->metrics);
    g_hash_table_unref(arranged->medians);
    g_free(arranged);
}
