#include "predict/distribution/catalogue.h"

#include "learn/scaler.h"
#include "stats/moments.h"

enum { COLUMN_TIME, COLUMN_SPREAD, COLUMN_COUNTERS };

/* Fewer runs than this say too little about the spread to compare it. */
enum { RUNS_FOR_SPREAD = 5 };

static const double least_counter_share = 0.1;
static const double least_time_s = 1e-12, least_spread = 1e-4, least_rate = 0.01;

/* Distances count deviations, but none below this on the logarithmic scale: however alike the known
 * benchmarks are, a rate that is half as high is not far off. */
static const double least_unit = 1.25;

/* Unfamiliar is: further from the nearest than this, or this many times beyond every known time or spread. */
static const double unfamiliar_distance = 1.25, unfamiliar_factor = 10;

typedef struct {
    char *name, *system;
    double median_s, spread_percent;
} CatalogueEntry;

struct Catalogue {
    const char **counters;
    Scaler *scaler;
    Matrix *signatures; /* standardised; a row for each entry */
    CatalogueEntry *entries;
};

void catalogue_free(Catalogue *catalogue)
{
    if (!catalogue)
        return;
    for (size_t i = 0; i < catalogue->signatures->rows; i++) {
        g_free(catalogue->entries[i].name);
        g_free(catalogue->entries[i].system);
    }
    g_free(catalogue->entries);
    g_free(catalogue->signatures);
    g_free(catalogue->scaler);
    g_free(catalogue->counters);
    g_free(catalogue);
}

static Catalogue *allocate(const char **counters, size_t count)
{
    Catalogue *catalogue = g_new0(Catalogue, 1);
    catalogue->counters = counters;
    catalogue->signatures = matrix_new(count, COLUMN_COUNTERS + counter_keys_count(counters));
    catalogue->entries = g_new0(CatalogueEntry, count);
    return catalogue;
}

/* Between two quantiles that leave `tail` outside on each side, as a share of the median. */
static double relative_range(const SortedSample *times, double tail)
{
    return (sample_quantile(times, 1 - tail) - sample_quantile(times, tail)) /
           fmax(sample_quantile(times, 0.5), least_time_s);
}

/* Every column is logarithmic, and NaN where it is unknown. */
static void sign(const Catalogue *catalogue, const RunTable *runs, const SortedSample *times,
                 double *signature)
{
    signature[COLUMN_TIME] = log(fmax(sample_quantile(times, 0.5), least_time_s));
    signature[COLUMN_SPREAD] =
        runs->count >= RUNS_FOR_SPREAD ? log(relative_range(times, 0.25) + least_spread) : NAN;
    const double mean_s = sample_mean(times);
    for (size_t i = 0; catalogue->counters[i]; i++) {
        const double *totals = runs_counter(runs, catalogue->counters[i]);
        signature[COLUMN_COUNTERS + i] =
            totals && mean_s > 0 ? asinh(moments_of(totals, runs->count).mean / mean_s / least_rate) : NAN;
    }
}

Catalogue *catalogue_new(const Dataset *dataset)
{
    Catalogue *catalogue = allocate(dataset_counters(dataset, least_counter_share), dataset->count);
    for (size_t i = 0; i < dataset->count; i++) {
        const Example *example = dataset->examples[i];
        g_autoptr(SortedSample) times = sample_sort(runs_times(example->runs), example->runs->count);
        catalogue->entries[i] =
            (CatalogueEntry){g_strdup(example->name), g_strdup(example->system), sample_quantile(times, 0.5),
                             100 * relative_range(times, 0.05)};
        sign(catalogue, example->runs, times, matrix_edit_row(catalogue->signatures, i));
    }
    catalogue->scaler = scaler_standardise(catalogue->signatures);
    return catalogue;
}

static double *raw_signature(const Catalogue *catalogue, const RunTable *runs)
{
    g_autoptr(SortedSample) times = sample_sort(runs_times(runs), runs->count);
    double *signature = g_new(double, catalogue->signatures->columns);
    sign(catalogue, runs, times, signature);
    return signature;
}

/* Over the columns that `signature` has. Where `known` lacks one, it counts as a random benchmark would. */
static double distance_between(const double *signature, const double *known, const Scaler *scaler)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < scaler->columns; i++) {
        if (isnan(signature[i]))
            continue;
        const double square =
            isnan(known[i]) ? signature[i] * signature[i] + 1 : pow(signature[i] - known[i], 2);
        /* Cauchy's loss, or one counter that reads 0 in a few short runs would outweigh all the others. */
        sum += 4 * log1p(square * pow(fmin(1, scaler->of[i].sd / least_unit), 2) / 4);
        count++;
    }
    return fmin(sqrt(sum / (2 * count)), FLT_MAX);
}

size_t catalogue_similar(const Catalogue *catalogue, const RunTable *runs, Similar *similar)
{
    const Matrix *known = catalogue->signatures;
    g_autofree double *signature = raw_signature(catalogue, runs);
    scaler_apply(catalogue->scaler, signature);
    size_t count = 0;
    for (size_t i = 0; i < known->rows; i++) {
        const double distance = distance_between(signature, matrix_row(known, i), catalogue->scaler);
        if (count == SIMILAR_MAX && distance >= similar[count - 1].distance)
            continue;
        count = MIN(count + 1, SIMILAR_MAX);
        size_t place = count - 1;
        for (; place > 0 && similar[place - 1].distance > distance; place--)
            similar[place] = similar[place - 1];
        const CatalogueEntry *entry = &catalogue->entries[i];
        similar[place] =
            (Similar){entry->name, entry->system, distance, entry->median_s, entry->spread_percent};
    }
    return count;
}

static bool is_far_outside(const Catalogue *catalogue, const double *signature, size_t column)
{
    bool above_all = true, below_all = true;
    for (size_t i = 0; i < catalogue->signatures->rows; i++) {
        const double known = catalogue->scaler->of[column].mean +
                             catalogue->scaler->of[column].sd * matrix_row(catalogue->signatures, i)[column];
        above_all &= signature[column] > known + log(unfamiliar_factor);
        below_all &= signature[column] < known - log(unfamiliar_factor);
    }
    return above_all || below_all;
}

bool catalogue_finds_unfamiliar(const Catalogue *catalogue, const RunTable *runs)
{
    g_autofree double *signature = raw_signature(catalogue, runs);
    Similar similar[SIMILAR_MAX];
    return is_far_outside(catalogue, signature, COLUMN_TIME) ||
           is_far_outside(catalogue, signature, COLUMN_SPREAD) ||
           catalogue_similar(catalogue, runs, similar) == 0 || similar[0].distance > unfamiliar_distance;
}

bool catalogue_misses_counters(const Catalogue *catalogue, const RunTable *runs)
{
    for (const char **key = catalogue->counters; *key; key++)
        if (runs_counter(runs, *key))
            return false;
    return catalogue->counters[0] != NULL;
}

size_t catalogue_place(const Catalogue *catalogue, const char *name, const char *system)
{
    for (size_t i = 0; i < catalogue->signatures->rows; i++)
        if ((!name || g_str_equal(catalogue->entries[i].name, name)) &&
            g_str_equal(catalogue->entries[i].system, system))
            return i + 1;
    return 0;
}

bool catalogue_has(const Catalogue *catalogue, const char *name, const char *system)
{
    return catalogue_place(catalogue, name, system) > 0;
}

void catalogue_write(const Catalogue *catalogue, GByteArray *bytes)
{
    counter_keys_write(catalogue->counters, bytes);
    bytes_put_size(bytes, catalogue->signatures->rows);
    for (size_t i = 0; i < catalogue->signatures->rows; i++) {
        const CatalogueEntry *entry = &catalogue->entries[i];
        bytes_put_string(bytes, entry->name);
        bytes_put_string(bytes, entry->system);
        bytes_put_double(bytes, entry->median_s);
        bytes_put_double(bytes, entry->spread_percent);
        for (size_t column = 0; column < catalogue->signatures->columns; column++)
            bytes_put_float(bytes, (float)matrix_row(catalogue->signatures, i)[column]);
    }
    scaler_write(catalogue->scaler, bytes);
}

Catalogue *catalogue_read(ByteReader *reader)
{
    const char **counters = counter_keys_read(reader);
    const size_t columns = COLUMN_COUNTERS + counter_keys_count(counters);
    g_autoptr(Catalogue) catalogue = allocate(counters, bytes_get_count(reader, columns * sizeof(float)));
    for (size_t i = 0; i < catalogue->signatures->rows; i++) {
        CatalogueEntry *entry = &catalogue->entries[i];
        entry->name = bytes_get_string(reader);
        entry->system = bytes_get_string(reader);
        entry->median_s = bytes_get_double(reader);
        entry->spread_percent = bytes_get_double(reader);
        reader->failed |= !isfinite(entry->median_s) || !isfinite(entry->spread_percent);
        for (size_t column = 0; column < columns; column++)
            matrix_edit_row(catalogue->signatures, i)[column] = bytes_get_float(reader);
    }
    catalogue->scaler = scaler_read(reader, columns);
    return reader->failed ? NULL : g_steal_pointer(&catalogue);
}
