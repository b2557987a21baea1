#include "cli/hyperfine.h"

#include "cli/show.h"

#include <unistd.h>

enum { HIGHEST_EXIT_STATUS = 255 };

static const char *const export_formats_named[HYPERFINE_EXPORT_COUNT] = {"json", "csv", "markdown"};

/* The line so far, as varscope spells it. */
typedef struct {
    GPtrArray *words;
    guint scan;       /* the place in `words` of the range that -P gave, or 0 */
    const char *step; /* that -D gave */
} Respelling;

static void add_word(Respelling *line, const char *flag, const char *value)
{
    g_ptr_array_add(line->words, g_strconcat(flag, value, NULL));
}

static void respell_shell(Respelling *line, const char *const *values)
{
    if (g_str_equal(values[0], "none"))
        return;
    add_word(line, "--shell", NULL);
    if (!g_str_equal(values[0], "default"))
        add_word(line, "--interpreter=", values[0]);
}

static void respell_as_default(G_GNUC_UNUSED Respelling *line, G_GNUC_UNUSED const char *const *values)
{
}

/* Newer versions of hyperfine can name the statuses. */
static void respell_ignore_failure(Respelling *line, const char *const *values)
{
    g_autoptr(GString) statuses = g_string_new("0");
    if (values[0] && !g_str_equal(values[0], "all-non-zero"))
        g_string_append_printf(statuses, ",%s", values[0]);
    else
        for (int status = 1; status <= HIGHEST_EXIT_STATUS; status++)
            g_string_append_printf(statuses, ",%d", status);
    add_word(line, "--expect-exit=", statuses->str);
}

/* hyperfine pastes a value into the command, where it may be several words. */
static void respell_list(Respelling *line, const char *const *values)
{
    const bool has_words = values[1][strcspn(values[1], " \t")] || strstr(values[1], ",,") ||
                           g_str_has_prefix(values[1], ",") || g_str_has_suffix(values[1], ",");
    g_ptr_array_add(line->words,
                    g_strdup_printf("--parameter=%s%s=%s", values[0], has_words ? "[]" : "", values[1]));
}

static void respell_scan(Respelling *line, const char *const *values)
{
    line->scan = line->words->len;
    g_ptr_array_add(line->words, g_strdup_printf("--parameter=%s=%s..%s", values[0], values[1], values[2]));
}

static void respell_step(Respelling *line, const char *const *values)
{
    line->step = values[0];
}

static void respell_name(Respelling *line, const char *const *values)
{
    add_word(line, "--benchmark-name=", values[0]);
}

/* No input is the default. */
static void respell_input(Respelling *line, const char *const *values)
{
    if (!g_str_equal(values[0], "null"))
        add_word(line, "--input=", values[0]);
}

enum { MOST_VALUES = 3 };

typedef struct {
    const char *name;
    char letter;
    int value_count;
    void (*respell)(Respelling *line, const char *const *values);
    const char *help, *placeholder; /* NULL keeps it out of --help */
} Spelling;

// clang-format off
static const Spelling spellings[] = {
    {"parameter-list", 'L', 2, respell_list, N_("Like --parameter NAME=A,B"), N_("NAME A,B")},
    {"parameter-scan", 'P', 3, respell_scan, N_("Like --parameter NAME=MIN..MAX"), N_("NAME MIN MAX")},
    {"parameter-step-size", 'D', 1, respell_step, N_("The step of -P (default 1)"), "N"},
    {"ignore-failure", 'i', 0, respell_ignore_failure, N_("Count a run as good whatever its exit status"), NULL},
    {"no-shell", 'N', 0, respell_as_default, N_("Run commands without a shell, as is the default"), NULL},
    {"shell", 'S', 1, .respell = respell_shell},
    {"input", 0, 1, .respell = respell_input},
    {"command-name", 0, 1, .respell = respell_name},
};
// clang-format on

/* What to use in the place of each flag that varscope lacks. */
static const struct {
    const char *name;
    char letter;
    const char *advice;
} equivalents[] = {
    {"show-output", 0, N_("runs are measured apart from the terminal; use --output FILE")},
    {"style", 0, N_("use --batch for plain text, --detach for none, and NO_COLOR=1 for no colours")},
    {"time-unit", 'u', N_("each time gets the unit that suits it; use --json or --export-csv for seconds")},
    {"sort", 0, N_("use \"varscope report --sort\" afterwards")},
    {"metrics", 0,
     N_("time and memory are always measured; --metric chooses what to show, and --counters what else to "
        "count")},
    {"min-benchmarking-time", 0,
     N_("runs go on until the result is stable; use --min-runs or --threshold for more")},
    {"export-asciidoc", 0, N_("use --export-markdown or --export-csv")},
    {"export-orgmode", 0, N_("use --export-markdown or --export-csv")},
    {"version", 'V', N_("use \"varscope --version\"")},
};

void hyperfine_flags_clear(HyperfineFlags *flags)
{
    g_free(flags->reference);
    g_free(flags->reference_name);
    for (size_t i = 0; i < HYPERFINE_EXPORT_COUNT; i++)
        g_free(flags->exports[i]);
}

void hyperfine_add_entries(HyperfineFlags *flags, GArray *entries)
{
    const GOptionEntry own[] = {{"reference", 0, 0, G_OPTION_ARG_FILENAME, &flags->reference,
                                 N_("Measure this too, and compare the others with it"), N_("CMD")},
                                {"reference-name", 0, 0, G_OPTION_ARG_FILENAME, &flags->reference_name,
                                 N_("Name that command"), N_("NAME")},
                                {"export-json", 0, 0, G_OPTION_ARG_FILENAME, &flags->exports[0],
                                 N_("Wait, and write the runs as JSON"), N_("FILE")},
                                {"export-csv", 0, 0, G_OPTION_ARG_FILENAME, &flags->exports[1],
                                 N_("Wait, and write the runs as CSV"), N_("FILE")},
                                {"export-markdown", 0, 0, G_OPTION_ARG_FILENAME, &flags->exports[2],
                                 N_("Wait, and write the tables as Markdown"), N_("FILE")}};
    g_array_append_vals(entries, own, G_N_ELEMENTS(own));
    /* These are for --help and completion. They are respelt before the parser can see them. */
    for (const Spelling *each = spellings; each < spellings + G_N_ELEMENTS(spellings); each++) {
        static union {
            char *text;
            gboolean set;
        } unused;
        const GOptionEntry entry = {each->name,
                                    each->letter,
                                    0,
                                    each->value_count ? G_OPTION_ARG_FILENAME : G_OPTION_ARG_NONE,
                                    &unused,
                                    each->help,
                                    each->placeholder};
        if (each->help)
            g_array_append_val(entries, entry);
    }
}

static bool is_named(const char *word, const char *name, char letter)
{
    return cli_word_names_flag(word, &(GOptionEntry){name, .short_name = letter});
}

static const Spelling *find_spelling(const char *word)
{
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++)
        if (is_named(word, spellings[i].name, spellings[i].letter))
            return &spellings[i];
    return NULL;
}

static bool refuse_if_lacking(const char *word, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(equivalents); i++)
        if (is_named(word, equivalents[i].name, equivalents[i].letter))
            return error_set(error, ERROR_INPUT, _("%s is hyperfine's; here, %s"), word,
                             _(equivalents[i].advice));
    return true;
}

/* A bare --shell is a switch, unless a shell with its options and then more words follow it. So is -S since
 * hyperfine 2; before, it took any program. */
static bool names_a_shell(const char *flag, char *const *rest)
{
    static const char shell[] = "^(none|default|(\\S*/)?(ba|da|z|k|fi|t?c)?sh( +(-o +\\w+|--?[\\w-]+))*)$";
    static const char program[] = "^[\\w./][\\w./+-]*$";
    return rest[0] && rest[1] &&
           (g_regex_match_simple(shell, rest[0], 0, 0) ||
            (g_str_equal(flag, "-S") && g_regex_match_simple(program, rest[0], 0, 0)));
}

/* Parts "--runs=5" and "-r5" into the flag, which the caller frees, and its value, or NULL. "-Ni" is -N, and
 * leaves "-i" in its word. */
static char *take_flag(char ***rest, const GOptionEntry *entries, const char **value)
{
    char *word = **rest;
    g_autofree char *as_long = g_strdup_printf("-%.*s", (int)strcspn(word, "="), word);
    const bool is_gos = cli_find_flag(entries, as_long) != NULL; /* Go's flags have one dash */
    const bool is_long = word[1] == '-' || is_gos;
    const char *after = word + (is_long ? strcspn(word, "=") : 2);
    char *flag = is_gos ? g_strdup(as_long) : g_strndup(word, (size_t)(after - word));
    const bool more_letters = !is_long && g_ascii_isalpha(*after) && strchr("Ni", word[1]);
    *value = *after && !more_letters ? after + (*after == '=') : NULL;
    if (more_letters)
        memmove(word + 1, after, strlen(after) + 1);
    else
        (*rest)++;
    return flag;
}

static bool respell_flag(Respelling *line, char ***rest, const GOptionEntry *entries, GError **error)
{
    const char *values[MOST_VALUES] = {NULL};
    g_autofree char *flag = take_flag(rest, entries, &values[0]);
    const Spelling *spelling = find_spelling(flag);
    const GOptionEntry *entry = cli_find_flag(entries, flag);
    if (spelling && spelling->respell == respell_shell && !values[0] && !names_a_shell(flag, *rest))
        values[0] = "default";
    const bool has_stray_value = spelling && spelling->respell == respell_as_default && values[0];
    if (spelling && !has_stray_value) {
        for (int i = values[0] != NULL; i < spelling->value_count; i++) {
            if (!**rest)
                return error_set(error, ERROR_INPUT, _("%s lacks a value; write it like %s %s"), flag, flag,
                                 spelling->placeholder ? _(spelling->placeholder) : _("NAME"));
            values[i] = *(*rest)++;
        }
        spelling->respell(line, values);
        return true;
    }
    if (!entry && !refuse_if_lacking(flag, error))
        return false;
    const bool takes_value = entry && entry->arg != G_OPTION_ARG_NONE;
    if (takes_value && !values[0] && **rest)
        values[0] = *(*rest)++;
    if (entry && values[0])
        g_ptr_array_add(line->words, g_strdup_printf("--%s=%s", entry->long_name, values[0]));
    else
        g_ptr_array_add(line->words,
                        g_strconcat(flag, values[0] && flag[1] == '-' ? "=" : "", values[0], NULL));
    return true;
}

char **hyperfine_respell(int argc, char *const *argv, const GOptionEntry *entries, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) given = g_new0(char *, (size_t)argc + 1);
    for (int i = 0; i < argc; i++)
        given[i] = g_strdup(argv[i]);
    Respelling line = {.words = words};
    bool flags_ended = false;
    for (char **rest = given; *rest;) {
        flags_ended |= g_str_equal(*rest, "--");
        if (flags_ended || rest == given || (*rest)[0] != '-' || !(*rest)[1])
            add_word(&line, *rest++, NULL);
        else if (!respell_flag(&line, &rest, entries, error))
            return NULL;
    }
    if (line.step && !line.scan) {
        error_set(error, ERROR_INPUT, _("-D is the step of -P; add -P NAME MIN MAX"));
        return NULL;
    }
    if (line.step) {
        g_autofree char *range = words->pdata[line.scan];
        words->pdata[line.scan] = g_strconcat(range, " step ", line.step, NULL);
    }
    g_ptr_array_add(words, NULL);
    return (char **)g_ptr_array_free(g_steal_pointer(&words), FALSE);
}

/* `*list` may be NULL. */
static void prepend(char ***list, const char *text)
{
    const size_t count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    memmove(*list + 1, *list, count * sizeof(char *));
    (*list)[0] = g_strdup(text);
    (*list)[count + 1] = NULL;
}

static bool check_export(const char *path, const char *store_path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_str_equal(path, "-"))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_DIR) || (access(path, W_OK) != 0 && access(folder, W_OK) != 0))
        return error_set(error, ERROR_INPUT, _("%s: cannot write there; name a file in a folder that exists"),
                         path);
    return store_check_output(store_path, path, error);
}

static char *under_shell(const char *shell, const char *line)
{
    g_autofree char *quoted = g_shell_quote(line);
    return g_strjoin(" ", shell, "-c", quoted, NULL);
}

static void put_hook_under_shell(SpecFlags *spec, const char *hook, const char *shell)
{
    const char *shared = spec_flags_get(spec, hook);
    g_autofree char *line = shared ? under_shell(shell, shared) : NULL;
    spec_flags_set(spec, hook, line);
    g_autofree char *prefix = g_strconcat(hook, "=", NULL);
    for (char **each = spec->for_each; each && *each; each++) {
        if (!g_str_has_prefix(*each, prefix))
            continue;
        g_autofree char *given = *each, *own = under_shell(shell, given + strlen(prefix));
        *each = g_strconcat(prefix, own, NULL);
    }
}

bool hyperfine_apply(const HyperfineFlags *flags, Invocation *call, SpecFlags *spec, GError **error)
{
    for (size_t i = 0; i < HYPERFINE_EXPORT_COUNT; i++)
        if (flags->exports[i] && !check_export(flags->exports[i], call->store_path, error))
            return false;

    g_autofree char *shell = g_strdup(spec_flags_get(spec, "interpreter"));
    static const char *const hooks[] = {"setup", "prepare", "conclude", "cleanup", NULL};
    spec->shell |= shell != NULL;
    for (const char *const *hook = hooks; shell && *hook; hook++)
        put_hook_under_shell(spec, *hook, shell);

    if (!flags->reference)
        return !flags->reference_name ||
               error_set(error, ERROR_INPUT, _("--reference-name goes with --reference"));
    prepend(&call->arguments, flags->reference);
    call->argument_count++;
    if (flags->reference_name || spec->benchmark_names)
        prepend(&spec->benchmark_names, flags->reference_name ? flags->reference_name : flags->reference);
    if (!spec_flags_get(spec, "by"))
        spec_flags_set(spec, "against-first", "true");
    return true;
}

bool hyperfine_exports(const HyperfineFlags *flags)
{
    return flags->exports[0] || flags->exports[1] || flags->exports[2];
}

bool hyperfine_export(const HyperfineFlags *flags, Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, &campaign, 1, error);
    const ExportRequest request = {store, .campaigns = campaigns};
    for (size_t i = 0; campaigns && i < HYPERFINE_EXPORT_COUNT; i++) {
        const ExportFormat *format = export_format_choose(export_formats_named[i], NULL, NULL);
        if (flags->exports[i] && !show_export(format, request, flags->exports[i], error))
            return false;
    }
    return campaigns != NULL;
}
