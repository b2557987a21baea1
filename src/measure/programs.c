#include "measure/programs.h"

#include "base/advice.h"
#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "measure/kind.h"
#include "remote/connection.h"

/* These run the next word that is no option, number or setting. The shell's own words are no programs. */
#define WRAPPERS "^(env|taskset|numactl|nice|ionice|chrt|timeout|stdbuf|nohup|time|sudo|mpirun|mpiexec|srun)$"
#define SHELL_WORDS "^(exec|command|if|then|else|elif|while|until|do|!|\\{)$"
#define SHELLS "(ba|da|z|k|a)?sh"
#define INTERPRETERS                                                                                         \
    "^(" SHELLS                                                                                              \
    "|python|pypy|perl|ruby|node|nodejs|deno|bun|lua|luajit|php|Rscript|julia|java|tclsh|[gm]?awk)[0-9.]*$"
#define SCRIPT_NAME "\\.(sh|py|pl|rb|[cm]?js|ts|lua|php|R|jl|jar|java|tcl|awk)$"

/* A word with its quotes, a redirection, or what ends a command. */
#define SHELL_TOKEN "(?:'[^']*'|\"(?:\\\\.|[^\"\\\\])*\"|\\\\.|[^\\s;&|()<>`])++|[<>]+&?|[;&|()`\\n]"

static void add_line(GPtrArray *programs, const char *line, const char *folder);

static bool matches(const char *pattern, const char *word)
{
    return g_regex_match_simple(pattern, word, G_REGEX_RAW, 0);
}

/* `folder` is where a `cd` has led, or ".". */
static void add_program(GPtrArray *programs, const char *word, bool is_script, const char *folder)
{
    const bool relative = *word != '/' && *word != '$' && (is_script || strchr(word, '/'));
    const bool stays = !relative || (g_str_equal(folder, ".") && strchr(word, '/'));
    g_autofree char *name = stays ? g_strdup(word) : g_build_filename(folder, word, NULL);
    if (*word && !g_ptr_array_find_with_equal_func(programs, name, g_str_equal, NULL))
        g_ptr_array_add(programs, g_steal_pointer(&name));
}

static void add_script(GPtrArray *programs, const char *interpreter, const char *const *words,
                       const char *folder)
{
    const char *script = NULL;
    for (; *words && !(script && strpbrk(script, "./")); words++) {
        if (words[1] && matches("^-[a-z]*c$", *words) && matches("^" SHELLS "$", interpreter)) {
            add_line(programs, words[1], folder);
            return;
        }
        if (!script && matches("^-[cem]$", *words)) /* code or a module's name follows */
            return;
        if (**words != '-' && (!script || matches(SCRIPT_NAME, *words)))
            script = *words;
    }
    if (script)
        add_program(programs, script, true, folder);
}

static void add_command(GPtrArray *programs, const char *const *words, const char *folder)
{
    for (bool wrapped = false; *words; words++) {
        if (wrapped && words[1] && g_str_equal(*words, "-o")) {
            words++;
            continue;
        }
        if (matches("^\\w+=|" SHELL_WORDS, *words) || (wrapped && matches("^-|^[0-9][^/]*$", *words)))
            continue;
        add_program(programs, *words, false, folder);
        g_autofree char *name = g_path_get_basename(*words);
        if (matches(INTERPRETERS, name))
            add_script(programs, name, words + 1, folder);
        wrapped = matches(WRAPPERS, name);
        if (!wrapped)
            return;
    }
}

/* A file that an earlier command of the line names, as in `cc -o a a.c && ./a`, is the line's own product. */
static void add_line(GPtrArray *programs, const char *line, const char *folder)
{
    g_autoptr(GRegex) tokens = g_regex_new(SHELL_TOKEN, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *ended = g_strconcat(line, "\n", NULL), *here = g_strdup(folder);
    g_autoptr(GMatchInfo) match = NULL;
    bool redirected = false;
    for (g_regex_match(tokens, ended, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *token = g_match_info_fetch(match, 0), *word = g_shell_unquote(token, NULL);
        if (word && redirected)
            g_hash_table_add(earlier, g_path_get_basename(word));
        else if (word && !strchr(";&|()`\n<>", *token))
            g_ptr_array_add(words, g_steal_pointer(&word));
        redirected = *token == '<' || *token == '>';
        if (!strchr(";&|()`\n", *token))
            continue;

        const guint count = words->len, known = programs->len;
        g_ptr_array_add(words, NULL);
        const char *const *command = (const char *const *)words->pdata;
        if (count == 2 && g_str_equal(command[0], "cd")) {
            g_autofree char *from = here;
            here =
                strchr("/$", *command[1]) ? g_strdup(command[1]) : g_build_filename(from, command[1], NULL);
        } else {
            add_command(programs, command, here);
        }
        for (guint i = programs->len; i-- > known;) {
            g_autofree char *name = g_path_get_basename(programs->pdata[i]);
            if (g_hash_table_contains(earlier, name))
                g_ptr_array_remove_index(programs, i);
        }
        for (guint i = 1; i < count && !g_str_equal(command[0], "cd"); i++)
            g_hash_table_add(earlier, g_path_get_basename(command[i]));
        g_ptr_array_set_size(words, 0);
    }
}

char **programs_of_command(const char *const *argv)
{
    GPtrArray *programs = g_ptr_array_new_with_free_func(g_free);
    add_command(programs, argv, ".");
    g_ptr_array_set_size(programs, (gint)MIN(programs->len, PROGRAMS_MAX));
    g_ptr_array_add(programs, NULL);
    return (char **)g_ptr_array_free(programs, FALSE);
}

static void read_record(const char *recorded, gint64 digests[PROGRAMS_MAX])
{
    char *rest = (char *)(recorded ? recorded : "");
    for (size_t i = 0; i < PROGRAMS_MAX; i++)
        digests[i] = *rest ? g_ascii_strtoll(rest, &rest, 16) : 0;
}

static void write_record(char **recorded, const gint64 *digests, size_t count)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%016" G_GINT64_MODIFIER "x", i ? " " : "", digests[i]);
    g_free(*recorded);
    *recorded = g_string_free(text, FALSE);
}

/* A program that is missing has not changed: its run fails for that. */
int programs_check(char **recorded, const LaunchResult *run)
{
    gint64 known[PROGRAMS_MAX];
    read_record(*recorded, known);
    bool learned = false;
    for (size_t i = 0; i < run->program_count; i++) {
        const ProgramDigests seen = run->programs[i];
        if (!known[i] && (seen.before || seen.after)) {
            known[i] = seen.before ? seen.before : seen.after;
            learned = true;
        }
        if ((seen.before && seen.before != known[i]) || (seen.after && seen.after != known[i]))
            return (int)i;
    }
    if (learned)
        write_record(recorded, known, run->program_count);
    return -1;
}

bool programs_accept_rebuilt(char **recorded, const LaunchResult *prepare)
{
    gint64 known[PROGRAMS_MAX];
    read_record(*recorded, known);
    bool rebuilt = false;
    for (size_t i = 0; i < prepare->program_count; i++) {
        const ProgramDigests seen = prepare->programs[i];
        if (seen.after != seen.before && seen.after != known[i]) {
            known[i] = seen.after;
            rebuilt = true;
        }
    }
    if (rebuilt)
        write_record(recorded, known, prepare->program_count);
    return rebuilt;
}

bool programs_refuse(Store *store, StoreId campaign, const char *program, GError **error)
{
    g_autoptr(Campaign) refused = store_campaign(store, campaign, error);
    if (!refused)
        return false;
    g_autofree char *name = text_quote_word(refused->name);
    g_set_error(
        error, PROGRAM_CHANGED_ERROR, 0,
        advice_with_store(
            _("%s has changed since it was measured, and new runs would mix two programs; start afresh with: "
              "varscope rerun %s")),
        program, name);
    return false;
}

static bool is_measured_here(const CampaignSpec *spec, const Series *series)
{
    for (guint i = 0; i < spec->systems->len; i++) {
        const SystemSpec *system = spec->systems->pdata[i];
        if (!system->name || g_str_equal(system->name, series->system))
            return system_is_local(system);
    }
    return false;
}

static bool will_run(const Series *series, const Request *request)
{
    if (request->kind == REQUEST_RESUME)
        return series->stop == STOP_NONE || series->stop == STOP_USER;
    return series->stop == STOP_NONE ||
           (request->benchmark ? series->id == request->benchmark : series->stop != STOP_FAILED);
}

/* `folder` takes what must be built. */
static bool is_unchanged(Store *store, Series *series, const BenchmarkSpec *spec, Connection *runner,
                         const char *folder, GError **error)
{
    const BenchmarkKind *kind = kind_of(series);
    g_autofree char *built = kind->build_now ? kind->build_now(spec, folder) : NULL;
    if (kind->build_now && !built)
        return true;
    g_auto(GStrv) programs =
        programs_of_command(built ? (const char *[]){built, NULL} : (const char *const *)spec->argv);
    const Launch look = {.argv = (const char *[]){"/bin/sh", "-c", "", NULL},
                         .env = (const char *const *)spec->env,
                         .cwd = spec->cwd ? spec->cwd : folder,
                         .programs = (const char *const *)programs};
    g_autoptr(LaunchResult) result = connection_run(runner, &look, error);
    if (!result)
        return false;
    const int changed = programs_check(&series->program, result);
    return changed < 0 ||
           programs_refuse(store, series->campaign, built ? spec->display : programs[changed], error);
}

bool programs_allow_resuming(Store *store, StoreId campaign, const Request *request, GError **error)
{
    g_autoptr(CampaignSpec) spec = spec_from_store(store, campaign, error);
    g_autoptr(GPtrArray) all = spec ? store_series(store, campaign, error) : NULL;
    g_autoptr(Connection) runner = all ? connection_open_here(error) : NULL;
    if (!runner)
        return false;
    g_autofree char *folder = g_dir_make_tmp("varscope-XXXXXX", NULL);
    if (!folder) /* the supervisor will say what is wrong with TMPDIR */
        return true;
    g_autoptr(GHashTable) checked = g_hash_table_new(NULL, NULL); /* a package's benchmarks share a spec */
    bool allowed = true;
    for (guint i = 0; allowed && i < all->len; i++) {
        Series *series = all->pdata[i];
        if (!series->program || !will_run(series, request) || series->entry >= spec->benchmarks->len ||
            !is_measured_here(spec, series))
            continue;
        BenchmarkSpec *benchmark = spec->benchmarks->pdata[series->entry];
        if (!benchmark->setup && !benchmark->prepare && g_hash_table_add(checked, benchmark))
            allowed = is_unchanged(store, series, benchmark, runner, folder, error);
    }
    paths_remove_tree(folder);
    return allowed;
}
