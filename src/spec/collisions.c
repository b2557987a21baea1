#include "spec/collisions.h"

#include "base/error.h"
#include "spec/words.h"

/* To these programs -o names no file. */
#define NO_OUTPUT_OPTION "\\b([ef]?grep|rg|ps|ssh|find|set|mount|unzip|awk)\\b"
#define TARGET "[\"']?([^\\s\"';|&<>()]+)"

/* Where the benchmark finds a file of that name. The caller frees it. */
static char *locate(const BenchmarkSpec *benchmark, const char *name)
{
    return g_canonicalize_filename(name, *name == '$' || !benchmark->cwd ? "/" : benchmark->cwd);
}

static void add_matches(GPtrArray *names, const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, text, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL))
        g_ptr_array_add(names, g_match_info_fetch(match, 1));
}

/* Those that its `output`, a redirection or a usual option names. */
static GPtrArray *written_files(const BenchmarkSpec *benchmark)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    if (benchmark->output == OUTPUT_FILE)
        g_ptr_array_add(names, g_strdup(benchmark->output_path));
    if (!benchmark->argv)
        return names;
    add_matches(names, "\\s(?:of=|--output[= ])" TARGET, benchmark->display);
    if (!g_regex_match_simple(NO_OUTPUT_OPTION, benchmark->display, G_REGEX_RAW, 0))
        add_matches(names, "\\s-o\\s+" TARGET, benchmark->display);
    /* Within quotes, > belongs to some other language. */
    g_autoptr(GRegex) quoted = g_regex_new("(?<![>])(?<!> )('[^']*'|\"[^\"]*\")", G_REGEX_RAW, 0, NULL);
    const bool is_shell = g_strv_length(benchmark->argv) > 2 && g_str_has_suffix(benchmark->argv[0], "sh") &&
                          g_str_equal(benchmark->argv[1], "-c");
    g_autofree char *line =
        g_regex_replace_literal(quoted, is_shell ? benchmark->argv[2] : "", -1, 0, "", 0, NULL);
    add_matches(names, "(?<!>)>\\s*" TARGET, line ? line : ""); /* two can append to one log */
    return names;
}

/* A variable that the sides set differently makes two files of one name. */
static bool is_same_file(const BenchmarkSpec *a, const char *in_a, const BenchmarkSpec *b, const char *in_b)
{
    g_autofree char *one = locate(a, in_a), *other = locate(b, in_b);
    const bool varies =
        strchr(in_a, '$') &&
        (strstr(in_a, "$$") || !g_strv_equal((const char *const *)a->env, (const char *const *)b->env));
    const bool is_device = g_str_has_prefix(one, "/dev/") && !g_str_has_prefix(one, "/dev/shm/");
    return g_str_equal(one, other) && !varies && !is_device && !g_str_equal(in_a, "-");
}

/* The first of `in_a` that is among `in_b`, or NULL. */
static const char *common_file(const BenchmarkSpec *a, const GPtrArray *in_a, const BenchmarkSpec *b,
                               const GPtrArray *in_b)
{
    for (guint i = 0; i < in_a->len; i++)
        for (guint j = 0; j < in_b->len; j++)
            if (is_same_file(a, in_a->pdata[i], b, in_b->pdata[j]))
                return in_a->pdata[i];
    return NULL;
}

/* Without options and numbers, and without its program unless that is a path. */
static GPtrArray *named_files(const char *line)
{
    GPtrArray *names = words_file_names(line);
    if (names->len > 0 && !strchr(names->pdata[0], '/'))
        g_ptr_array_remove_index(names, 0);
    for (guint i = names->len; i-- > 0;)
        if (g_regex_match_simple("^-|^\\d*$", names->pdata[i], G_REGEX_RAW, 0))
            g_ptr_array_remove_index(names, i);
    return names;
}

/* Both `prepare` lines run before either side starts, so neither may touch what the other side uses. */
static bool prepare_disturbs(const BenchmarkSpec *one, const BenchmarkSpec *other)
{
    if (!one->prepare)
        return false;
    if (g_strcmp0(one->cwd, other->cwd) == 0 &&
        (g_strcmp0(one->prepare, other->prepare) == 0 || g_str_equal(one->display, other->display)))
        return true;
    g_autoptr(GPtrArray) prepared = named_files(one->prepare), used = named_files(other->display);
    if (other->stdin_path)
        g_ptr_array_add(used, g_strdup(other->stdin_path));
    return common_file(one, prepared, other, used) != NULL;
}

char *collision_between(const BenchmarkSpec *a, const BenchmarkSpec *b)
{
    g_autoptr(GPtrArray) by_a = written_files(a), by_b = written_files(b);
    const char *file = common_file(a, by_a, b, by_b);
    if (file)
        return g_strdup_printf(_("both write the output file %s; give each a file of its own"), file);
    if (a->conclude || b->conclude)
        return g_strdup(_("\"conclude\" cannot follow a lockstep round; do its work in \"prepare\""));
    if (prepare_disturbs(a, b) || prepare_disturbs(b, a))
        return g_strdup(
            _("the \"prepare\" of one would disturb the other; give each its own files, and a line "
              "that names only those"));
    return NULL;
}
