#include "results/sweeps.h"

#include "base/go_name.h"
#include "base/memory.h"

#include <math.h>

/* Two settings are a comparison, unless they are weighed by two metrics or count threads. */
enum { FEWEST_SETTINGS = 3 };

#define THREAD_NAMES                                                                                         \
    "^(j|np|(n|num|max|omp_num|gomax)?[_-]?(threads?|jobs|cpus?|cores|procs|processes|workers|goroutines|"   \
    "ranks|parallel(ism)?|concurrency)([_-]?count)?)$"

/* Of the numbers in Go benchmarks' names, these are choices and not sizes. */
#define CHOICE_NAMES "level|quality|buf|batch|chunk|shards"

/* What a search works with. */
typedef struct {
    Store *store;
    const Campaign *campaign;
    const Arrangement *arrangement;
    const ResultOptions *options;
    Progress *progress;
    const char *metric;
} Search;

static void free_setting(void *data)
{
    SweepSetting *setting = data;
    g_free(setting->label);
    g_free(setting->line);
    g_free(setting);
}

static void free_sweep(void *data)
{
    Sweep *sweep = data;
    g_free(sweep->name);
    g_free(sweep->group);
    g_ptr_array_unref(sweep->ranking);
    g_ptr_array_unref(sweep->settings);
    g_free(sweep);
}

void sweeps_free(Sweeps *sweeps)
{
    g_free(sweeps->metric);
    g_free(sweeps->second_metric);
    g_ptr_array_unref(sweeps->all);
    g_free(sweeps);
}

/* The same for all series of a sweep; NULL for one that is in none. Commands that are rivals share one, and
 * so do those that a front is asked for. */
static char *sweep_key(const Search *search, const Series *series)
{
    const Arrangement *arrangement = search->arrangement;
    const bool has_parameters = series->parameters.count > 0;
    const bool joins_others = series->kind == SERIES_GO
                                  ? arrangement->pareto && !has_parameters
                                  : arrangement->pareto || search->campaign->against_first;
    if (!has_parameters && !joins_others)
        return NULL;
    const char *group = arrangement->group ? parameters_get(&series->parameters, arrangement->group) : NULL;
    return g_strjoin("\n", series->system, joins_others ? "" : series->base_name, group, NULL);
}

static size_t count_values(const GPtrArray *series, const char *parameter, bool *is_numeric)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    *is_numeric = true;
    for (guint i = 0; i < series->len; i++) {
        const char *value = parameters_get(&((const Series *)series->pdata[i])->parameters, parameter);
        if (value)
            g_hash_table_add(values, (char *)value);
        *is_numeric &= !value || !isnan(parameter_number(value));
    }
    return g_hash_table_size(values);
}

/* Returns the parameters that vary. The axis is the one that is sorted by; else a count of threads; else the
 * one with the most values, numbers before words. */
static GPtrArray *choose_axis(Sweep *sweep, const GPtrArray *series, const char *sort)
{
    g_autoptr(GPtrArray) names = series_parameter_names(series);
    GPtrArray *varying = g_ptr_array_new();
    double best_claim = 0;
    for (guint i = 0; i < names->len; i++) {
        char *name = names->pdata[i];
        bool is_numeric;
        const size_t count = count_values(series, name, &is_numeric);
        if (count < 2)
            continue;
        g_ptr_array_add(varying, name);
        const bool counts_threads =
            is_numeric && g_regex_match_simple(THREAD_NAMES, name, G_REGEX_CASELESS, 0);
        const bool is_sorted_by = sort && g_str_equal(sort + (*sort == '-'), name);
        const double claim = 4 * is_sorted_by + 2 * counts_threads + is_numeric + 1 - 1 / (double)count;
        if (claim <= best_claim)
            continue;
        best_claim = claim;
        sweep->axis = name;
        sweep->is_numeric = is_numeric;
        sweep->counts_threads = counts_threads;
    }
    return varying;
}

/* `except` may be NULL. */
static char *describe_setting(const Sweep *sweep, const Series *series, const GPtrArray *varying,
                              const char *except)
{
    if (!sweep->name && !except)
        return g_strdup(series->name);
    GString *text = g_string_new(sweep->name ? "" : series->base_name);
    for (guint i = 0; i < varying->len; i++) {
        const char *name = varying->pdata[i], *value = parameters_get(&series->parameters, name);
        if (value && g_strcmp0(name, except) != 0)
            g_string_append_printf(text, "%s%s=%s", text->len ? ", " : "", name, *value ? value : "''");
    }
    return g_string_free(text, FALSE);
}

/* NULL if those series make no sweep. */
static Sweep *sweep_of(const Search *search, const GPtrArray *series)
{
    const Series *first = series->pdata[0];
    const Arrangement *arrangement = search->arrangement;
    Sweep sweep = {.system = first->system};
    g_autoptr(GPtrArray) varying = choose_axis(&sweep, series, arrangement->sort);
    const bool is_comparison = varying->len == 1 && g_strcmp0(sweep.axis, search->campaign->by) == 0;
    const bool is_wanted = arrangement->pareto || (sweep.axis && arrangement->group) ||
                           sweep.counts_threads ||
                           (sweep.axis && !is_comparison && series->len >= FEWEST_SETTINGS);
    if (series->len < 2 || !is_wanted)
        return NULL;

    bool shares_name = true;
    for (guint i = 0; i < series->len; i++)
        shares_name &= g_str_equal(((const Series *)series->pdata[i])->base_name, first->base_name);
    const char *group = arrangement->group ? parameters_get(&first->parameters, arrangement->group) : NULL;
    sweep.name = shares_name && sweep.axis ? g_strdup(first->base_name) : NULL;
    sweep.has_no_best = sweep.is_numeric && !sweep.counts_threads && sweep.name &&
                        go_name_function(sweep.name) && !strchr(sweep.name, ' ') &&
                        !g_regex_match_simple(CHOICE_NAMES, sweep.axis, G_REGEX_CASELESS, 0);
    sweep.group = group ? g_strdup_printf("%s=%s", arrangement->group, group) : NULL;
    sweep.settings = g_ptr_array_new_with_free_func(free_setting);
    sweep.ranking = g_ptr_array_new();
    g_autoptr(GHashTable) lines = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < series->len; i++) {
        const Series *member = series->pdata[i];
        const char *value = sweep.axis ? parameters_get(&member->parameters, sweep.axis) : NULL;
        SweepSetting *setting = g_new(SweepSetting, 1);
        *setting = (SweepSetting){.series = member,
                                  .label = describe_setting(&sweep, member, varying, NULL),
                                  .line = describe_setting(&sweep, member, varying, sweep.axis),
                                  .value = value ? value : "",
                                  .second = {NAN, {NAN, NAN}, .unit = ""},
                                  .ratio = NAN,
                                  .ratio_interval = {NAN, NAN},
                                  .speedup = NAN,
                                  .speedup_interval = {NAN, NAN}};
        g_ptr_array_add(sweep.settings, setting);
        g_hash_table_add(lines, setting->line);
    }
    sweep.line_count = g_hash_table_size(lines);
    return memory_copy(&sweep, sizeof sweep);
}

static Result *load(const Search *search, const SweepSetting *setting, const char *metric, GError **error)
{
    const ResultOptions options = {metric, .seed = search->options->seed, .without_modes = true,
                                   .warmup = search->options->warmup};
    return result_load(search->store, search->campaign, setting->series, &options, search->progress, error);
}

static bool load_median(const Search *search, const SweepSetting *setting, const char *metric, Median *median,
                        GError **error)
{
    g_autoptr(Result) result = load(search, setting, metric, error);
    if (result)
        *median = median_of_result(result);
    return result != NULL;
}

/* Of `setting` over `base`. With no margin, a difference counts however small it is. */
static Comparison *compare(const Search *search, const Result *base, const SweepSetting *setting,
                           size_t tests, GError **error)
{
    g_autoptr(Result) other = load(search, setting, search->metric, error);
    const ComparisonOptions options = {.metric = search->metric,
                                       .together = true,
                                       .sequential = search->campaign->until_decided,
                                       .tests = tests,
                                       .skip_shifts = true};
    return other ? comparison_new(base->runs, other->runs, &options) : NULL;
}

/* A paired comparison has a ratio of its own, from the rounds that both sides share. A sweep shows its
 * medians side by side, so it gives their ratio, and stretches the interval to that if it must. */
static double ratio_of_medians(const Comparison *comparison, const Median *below, const Median *above,
                               Interval *interval)
{
    const double ratio = below->median > 0 ? above->median / below->median : comparison->ratio;
    *interval = comparison->interval;
    if (!isnan(interval->low))
        *interval = (Interval){fmin(interval->low, ratio), fmax(interval->high, ratio)};
    return ratio;
}

/* Lower is better in what this returns. */
static double cost_of(const Median *median, double value)
{
    return median->better == BETTER_HIGHER ? -value : value;
}

static int compare_medians(const void *first, const void *second)
{
    const Median *a = &(*(SweepSetting *const *)first)->median,
                 *b = &(*(SweepSetting *const *)second)->median;
    if (a->at_least != b->at_least)
        return a->at_least ? 1 : -1;
    return (cost_of(a, a->median) > cost_of(b, b->median)) - (cost_of(a, a->median) < cost_of(b, b->median));
}

/* The best is picked from the same runs that it is then compared on, so the risk is shared among all pairs,
 * and not only among those that it is in. */
static bool rank(const Search *search, Sweep *sweep, GError **error)
{
    GPtrArray *ranking = sweep->ranking;
    for (guint i = 0; i < sweep->settings->len; i++) {
        SweepSetting *setting = sweep->settings->pdata[i];
        const Median *first = ranking->len ? &sweep_setting(ranking, 0)->median : &setting->median;
        if (!isnan(setting->median.median) && setting->median.unit == first->unit)
            g_ptr_array_add(ranking, setting);
    }
    g_ptr_array_sort(ranking, compare_medians);
    if (ranking->len < 2 || sweep_setting(ranking, 0)->median.at_least) {
        g_ptr_array_set_size(ranking, 0);
        return true;
    }
    if (sweep_setting(ranking, 0)->median.better == BETTER_UNKNOWN) {
        sweep->has_no_best = true;
        sweep->counts_threads = false; /* there is no speed-up either */
    }
    if (sweep->has_no_best) {
        for (guint i = 0; i < ranking->len; i++)
            sweep_setting(ranking, i)->standing = STANDING_UNRANKED;
        return true;
    }
    SweepSetting *best = ranking->pdata[0];
    best->standing = STANDING_BEST;
    best->ratio = 1;
    g_autoptr(Result) base = load(search, best, search->metric, error);
    const size_t pairs = (size_t)ranking->len * (ranking->len - 1) / 2;
    for (guint i = 1; base && i < ranking->len; i++) {
        SweepSetting *setting = ranking->pdata[i];
        g_autoptr(Comparison) comparison = compare(search, base, setting, pairs, error);
        if (!comparison)
            return false;
        const bool is_worse = comparison->outcome == OUTCOME_SLOWER;
        setting->standing = is_worse ? STANDING_WORSE : STANDING_TIED;
        setting->ratio =
            ratio_of_medians(comparison, &best->median, &setting->median, &setting->ratio_interval);
    }
    return base != NULL;
}

static bool counts_some_threads(const SweepSetting *setting)
{
    return setting->standing != STANDING_NONE && parameter_number(setting->value) > 0;
}

static bool find_speedups(const Search *search, Sweep *sweep, GError **error)
{
    g_autoptr(GHashTable) bases = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < sweep->settings->len; i++) {
        SweepSetting *setting = sweep->settings->pdata[i];
        const SweepSetting *base = g_hash_table_lookup(bases, setting->line);
        if (counts_some_threads(setting) &&
            (!base || parameter_number(setting->value) < parameter_number(base->value)))
            g_hash_table_insert(bases, setting->line, setting);
    }
    for (guint i = 0; i < sweep->settings->len; i++) {
        SweepSetting *setting = sweep->settings->pdata[i];
        const SweepSetting *base = g_hash_table_lookup(bases, setting->line);
        if (!counts_some_threads(setting) || base->median.at_least || setting->median.at_least)
            continue;
        setting->speedup = 1;
        if (setting == base)
            continue;
        /* A time's speed-up is the base over the setting, and a rate's is the setting over the base. */
        const bool is_rate = setting->median.better == BETTER_HIGHER;
        const SweepSetting *below = is_rate ? base : setting, *above = is_rate ? setting : base;
        g_autoptr(Result) runs = load(search, below, search->metric, error);
        g_autoptr(Comparison) comparison = runs ? compare(search, runs, above, 1, error) : NULL;
        if (!comparison)
            return false;
        setting->speedup =
            ratio_of_medians(comparison, &below->median, &above->median, &setting->speedup_interval);
    }
    return true;
}

/* How far `a` is ahead of `b`: by the medians, or by the ends of their intervals that face each other. NaN if
 * those are unknown. */
static double lead(const Median *a, const Median *b, bool surely)
{
    if (!surely)
        return cost_of(b, b->median) - cost_of(a, a->median);
    return a->better == BETTER_HIGHER ? a->interval.low - b->interval.high
                                      : b->interval.low - a->interval.high;
}

static bool dominates(const SweepSetting *a, const SweepSetting *b, bool surely)
{
    const double first = lead(&a->median, &b->median, surely), second = lead(&a->second, &b->second, surely);
    return first >= 0 && second >= 0 && first + second > 0;
}

static bool has_both_metrics(const SweepSetting *setting)
{
    return setting->standing != STANDING_NONE && !setting->median.at_least && !isnan(setting->second.median);
}

static void find_front(Sweep *sweep)
{
    for (guint i = 0; i < sweep->ranking->len; i++) {
        const SweepSetting *setting = sweep->ranking->pdata[i];
        sweep->front_lacks_direction |=
            has_both_metrics(setting) &&
            (setting->median.better == BETTER_UNKNOWN || setting->second.better == BETTER_UNKNOWN);
    }
    for (guint i = 0; !sweep->front_lacks_direction && i < sweep->ranking->len; i++) {
        SweepSetting *setting = sweep->ranking->pdata[i];
        if (!has_both_metrics(setting))
            continue;
        setting->front = FRONT_ON;
        for (guint j = 0; j < sweep->ranking->len && setting->front != FRONT_BEHIND; j++) {
            const SweepSetting *other = sweep->ranking->pdata[j];
            if (has_both_metrics(other) && dominates(other, setting, false))
                setting->front = dominates(other, setting, true) ? FRONT_BEHIND : FRONT_NEAR;
        }
    }
}

static bool work_out(const Search *search, Sweep *sweep, GError **error)
{
    const char *second = search->arrangement->pareto;
    for (guint i = 0; i < sweep->settings->len; i++) {
        SweepSetting *setting = sweep->settings->pdata[i];
        if (!load_median(search, setting, search->metric, &setting->median, error) ||
            (second && !load_median(search, setting, second, &setting->second, error)))
            return false;
    }
    if (!rank(search, sweep, error) || (sweep->counts_threads && !find_speedups(search, sweep, error)))
        return false;
    find_front(sweep);
    return true;
}

Sweeps *sweeps_find(Store *store, const Campaign *campaign, const GPtrArray *series,
                    const Arrangement *arrangement, const ResultOptions *options, Progress *progress,
                    GError **error)
{
    const Search search = {store,   campaign, arrangement,
                           options, progress, results_metric(campaign, options)};
    g_autoptr(GPtrArray) families = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < series->len; i++) {
        g_autofree char *key = sweep_key(&search, series->pdata[i]);
        GPtrArray *family = key ? g_hash_table_lookup(by_key, key) : NULL;
        if (key && !family) {
            g_ptr_array_add(families, family = g_ptr_array_new());
            g_hash_table_insert(by_key, g_steal_pointer(&key), family);
        }
        if (family)
            g_ptr_array_add(family, series->pdata[i]);
    }
    g_autoptr(Sweeps) sweeps = g_new(Sweeps, 1);
    *sweeps = (Sweeps){g_strdup(search.metric), g_strdup(arrangement->pareto), series_span_systems(series),
                       g_ptr_array_new_with_free_func(free_sweep)};
    for (guint i = 0; i < families->len; i++) {
        Sweep *sweep = sweep_of(&search, families->pdata[i]);
        if (!sweep)
            continue;
        g_ptr_array_add(sweeps->all, sweep);
        if (!work_out(&search, sweep, error))
            return NULL;
    }
    return g_steal_pointer(&sweeps);
}
