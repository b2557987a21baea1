/* The native CSV, written. */
#include "base/csv.h"
#include "formats/csv_columns.h"
#include "formats/run_source.h"

#include <math.h>

typedef struct {
    const RunSource *source;
    FILE *stream;
    double *cells; /* one for each metric */
} Sheet;

static void write_name(FILE *stream, const char *name)
{
    csv_write_text(stream, name);
    fputc(',', stream);
}

static void write_header(const RunSource *source, FILE *stream)
{
    const GPtrArray *parameters = source->parameters;
    fprintf(stream, "%ssystem,benchmark,%s", source->campaigns->len > 1 ? "campaign," : "",
            parameters->len > 0 ? COLUMN_BASE_NAME "," : "");
    for (guint i = 0; i < parameters->len; i++) {
        g_autofree char *header = g_strconcat(COLUMN_PARAMETER, parameters->pdata[i], NULL);
        write_name(stream, header);
    }
    fprintf(stream, "run,time_s%s%s%s", source->has_rounds ? ",round" : "",
            source->has_processes ? "," COLUMN_PROCESS : "", source->has_failures ? "," COLUMN_FAILURE : "");
    fputs(source->has_counted ? "," COLUMN_COUNTED : "", stream);
    for (guint i = 0; i < source->metrics->len; i++) {
        g_autofree char *header = column_header(&g_array_index(source->metrics, MetricColumn, i));
        fputc(',', stream);
        csv_write_text(stream, header);
    }
    fputc('\n', stream);
}

static void write_value(FILE *stream, double value)
{
    fputc(',', stream);
    if (isfinite(value))
        fputs(number_format(value).text, stream);
}

/* A failed run gets no time and no counters, so that a spreadsheet's averages leave it out too. For
 * the same reason a counted run's time has a column of its own. */
static void write_row(const RunPlace *place, const Run *run, void *data)
{
    const Sheet *sheet = data;
    const RunSource *source = sheet->source;
    FILE *stream = sheet->stream;
    const bool good = run->outcome == RUN_GOOD, counted = run->outcome == RUN_COUNTED;
    if (run->outcome == RUN_LEFT_OUT)
        return;
    if (source->campaigns->len > 1)
        write_name(stream, place->campaign->name);
    write_name(stream, place->benchmark->system);
    write_name(stream, place->benchmark->name);
    if (source->parameters->len > 0)
        write_name(stream, place->benchmark->base_name);
    for (guint i = 0; i < source->parameters->len; i++) {
        const char *value = parameters_get(&place->benchmark->parameters, source->parameters->pdata[i]);
        write_name(stream, value ? value : "");
    }
    fprintf(stream, "%zu", place->number + counted); /* which has the number of the run that it precedes */
    write_value(stream, good ? run->time_s : NAN);
    if (source->has_rounds)
        write_value(stream, run->round == RUN_NO_ROUND ? NAN : (double)run->round);
    if (source->has_processes)
        write_value(stream, run->process ? (double)run->process : NAN);
    if (source->has_failures) {
        g_autofree char *failure = good || counted ? NULL : column_format_failure(run);
        fputc(',', stream);
        csv_write_text(stream, failure ? failure : "");
    }
    if (source->has_counted)
        write_value(stream, counted ? run->time_s : NAN);
    for (guint i = 0; i < source->metrics->len; i++)
        sheet->cells[i] = NAN;
    for (size_t i = 0; (good || counted) && i < run->reading_count; i++)
        sheet->cells[run_source_position(source, &run->readings[i])] = run->readings[i].value;
    for (guint i = 0; i < source->metrics->len; i++)
        write_value(stream, sheet->cells[i]);
    fputc('\n', stream);
}

bool csv_write_runs(const RunSource *source, FILE *stream, GError **error)
{
    g_autofree double *cells = g_new(double, source->metrics->len);
    write_header(source, stream);
    return run_source_each(source, write_row, &(Sheet){source, stream, cells}, error);
}
