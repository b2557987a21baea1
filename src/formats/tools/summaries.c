/* Files that hold only means and the like. They are known so that the refusal can say how to get the runs. */
#include "base/csv.h"
#include "base/error.h"
#include "formats/csv_columns.h"
#include "formats/format.h"

typedef struct {
    const char *tool, *option;
    const char *keys; /* a pattern for the header's keys, each with a blank before and after it */
    const char *text; /* or else for the start of the file */
} Summaries;

static const Summaries known[] = {
    {"hyperfine", "--export-json FILE", "(?=.* command )(?=.* mean[_ ]).* min[_ ]", "Time \\(mean ± σ\\):"},
    {"JMH", "-rf json", "(?=.* benchmark )(?=.* mode ).* score ", "^Benchmark .*Mode +Cnt +Score"},
    {"BenchmarkDotNet", "--exporters fulljson", "(?=.* method )(?=.* mean[_ ]).* (error|std_?dev)[_ ]", NULL},
    {"Google Benchmark", "--benchmark_repetitions=10 --benchmark_out=FILE", NULL,
     "^Benchmark +Time +CPU +Iterations"},
    {"Criterion.rs", "target/criterion/NAME/new/sample.json", NULL,
     "\\A\\{\\s*\"mean\":\\s*\\{\\s*\"confidence_interval\"|time: +\\[[\\d.]+ \\S+ [\\d.]+ \\S+ [\\d.]+ "
     "\\S+\\]"},
    {"pytest-benchmark", "--benchmark-json FILE", "(?=.* name )(?=.* mean )(?=.* iqr ).* rounds ",
     "^Name \\(time in \\w+\\) +Min "},
    {NULL, NULL, "(?=.* (\\w+_)?(mean|avg|average|median)[_ ]).* (\\w+_)?(std_?dev|stdev|std|sd|min|max)[_ ]",
     NULL},
};

static bool is_centre(const char *key)
{
    return strstr(key, "mean") || strstr(key, "median") || strstr(key, "avg") || strstr(key, "average") ||
           g_str_equal(key, "score");
}

static const Summaries *find_summaries(InputFile *input)
{
    g_autoptr(CsvTable) table = csv_open(input, is_centre, DECIMAL_POINT, NULL);
    g_autoptr(GString) keys = g_string_new(" ");
    bool has_times = false;
    for (size_t i = 0; table && i < csv_column_count(table); i++) {
        g_autofree char *key = csv_key(csv_header(table, i));
        g_string_append_printf(keys, "%s ", key);
        /* To BenchmarkDotNet, the runtime is .NET's. */
        has_times |= (column_is_time(key) && !g_str_equal(key, "runtime")) || g_str_equal(key, "outer_time");
    }
    for (const Summaries *kind = known; kind < known + G_N_ELEMENTS(known); kind++)
        if ((kind->keys && !has_times && g_regex_match_simple(kind->keys, keys->str, G_REGEX_ANCHORED, 0)) ||
            (kind->text && g_regex_match_simple(kind->text, input->head, G_REGEX_MULTILINE, 0)))
            return kind;
    return NULL;
}

static bool recognise(InputFile *input)
{
    return find_summaries(input) != NULL;
}

static bool refuse(Importer *importer, GError **error)
{
    const Summaries *kind = find_summaries(importer->input);
    if (kind->tool)
        return importer_refuse_summaries(importer, kind->tool, kind->option, error);
    return error_set(
        error, ERROR_INPUT,
        _("%s: this holds summaries such as means, not runs; save a row for each run, or if each row is "
          "one, name the column of its time with --time-column"),
        importer->input->name);
}

const Format format_summaries = {
    .name = "summaries", .recognise = recognise, .takes = TAKES_ALL, .read = refuse};
