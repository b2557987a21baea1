#include "measure/setups.h"

#include "base/error.h"
#include "spec/words.h"

/* The watched names go to the runner in one line. */
enum { MOST_NAMED_FILES = 4096 };

/* What is known of one BenchmarkSpec. */
typedef struct {
    Setup *setup;
    char *cleanup_key; /* NULL if it has no cleanup */
    GPtrArray *names;  /* what its command names, the program first; NULL if it has no setup */
} Hooks;

struct Setups {
    const CampaignSpec *spec;
    GPtrArray *all;    /* of Setup */
    GHashTable *hooks; /* by BenchmarkSpec */
    GHashTable *owed;  /* keys of cleanups */
};

static void free_setup(void *setup)
{
    g_ptr_array_unref(((Setup *)setup)->users);
    g_free(setup);
}

static void free_hooks(void *data)
{
    Hooks *hooks = data;
    g_free(hooks->cleanup_key);
    g_clear_pointer(&hooks->names, g_ptr_array_unref);
    g_free(hooks);
}

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static char *hook_key(const char *line, const BenchmarkSpec *benchmark)
{
    g_autofree char *env = g_strjoinv("\n", benchmark->env);
    return g_strjoin("\n", or_empty(line), or_empty(benchmark->cwd), env, NULL);
}

static char *command_key(const BenchmarkSpec *benchmark)
{
    g_autofree char *words = benchmark->argv ? g_strjoinv("\n", benchmark->argv) : NULL;
    return g_strjoin("\n", or_empty(benchmark->cwd), or_empty(words), NULL);
}

/* Equal for benchmarks that differ by nothing but their setups and cleanups. */
static char *twin_key(const BenchmarkSpec *benchmark)
{
    g_autofree char *command = command_key(benchmark), *prepare = hook_key(benchmark->prepare, benchmark);
    return g_strdup_printf("%s\n%s\n%s\n%s\n%s\n%d", command, prepare, or_empty(benchmark->stdin_path),
                           or_empty(benchmark->go.match), or_empty(benchmark->go.tags), benchmark->output);
}

/* The benchmarks that have no setup, by twin_key. */
static GHashTable *index_bare(const CampaignSpec *spec)
{
    GHashTable *bare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        if (!benchmark->setup)
            g_hash_table_insert(bare, twin_key(benchmark), benchmark);
    }
    return bare;
}

static const BenchmarkSpec *bare_twin(GHashTable *bare, const BenchmarkSpec *benchmark)
{
    g_autofree char *key = twin_key(benchmark);
    return benchmark->setup ? g_hash_table_lookup(bare, key) : NULL;
}

bool setups_check(const CampaignSpec *spec, GError **error)
{
    g_autoptr(GHashTable) bare = index_bare(spec);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i], *twin = bare_twin(bare, benchmark);
        if (twin && !benchmark->cleanup)
            return error_set(
                error, ERROR_INPUT,
                _("\"%s\" differs from \"%s\" only by its setup, which nothing undoes; give it a "
                  "cleanup, or give both a setup"),
                benchmark->name, twin->name);
    }
    return true;
}

static Hooks *hooks_of(const Setups *setups, const BenchmarkSpec *benchmark)
{
    return g_hash_table_lookup(setups->hooks, benchmark);
}

Setup *setups_find(const Setups *setups, const BenchmarkSpec *benchmark)
{
    return hooks_of(setups, benchmark)->setup;
}

static void make_rivals(Setups *setups, Setup *one, Setup *other)
{
    if (!one->family)
        one->family = one->number;
    const guint merged = other->family;
    other->family = one->family;
    for (guint i = 0; merged && merged != one->family && i < setups->all->len; i++) {
        Setup *setup = setups->all->pdata[i];
        if (setup->family == merged)
            setup->family = one->family;
    }
}

static GPtrArray *list_names(const BenchmarkSpec *benchmark)
{
    GPtrArray *names =
        benchmark->argv ? words_file_names(benchmark->display) : g_ptr_array_new_with_free_func(g_free);
    if (benchmark->stdin_path)
        g_ptr_array_add(names, g_strdup(benchmark->stdin_path));
    return names;
}

static Setup *add_user(Setups *setups, GHashTable *by_key, const BenchmarkSpec *benchmark)
{
    Hooks *hooks = hooks_of(setups, benchmark);
    if (hooks->setup)
        return hooks->setup;
    char *key = hook_key(benchmark->setup, benchmark);
    Setup *setup = g_hash_table_lookup(by_key, key);
    if (!setup) {
        setup = g_new(Setup, 1);
        *setup =
            (Setup){.line = benchmark->setup, .users = g_ptr_array_new(), .number = setups->all->len + 1};
        g_ptr_array_add(setups->all, setup);
    }
    g_hash_table_insert(by_key, key, setup);
    g_ptr_array_add(setup->users, (void *)benchmark);
    hooks->names = list_names(benchmark);
    return hooks->setup = setup;
}

/* One line in two environments is taken for the same work, unless it reads a variable. */
static bool setups_differ(const Setup *one, const Setup *other)
{
    return one != other && (!g_str_equal(one->line, other->line) || strchr(one->line, '$'));
}

Setups *setups_new(const CampaignSpec *spec)
{
    Setups *setups = g_new(Setups, 1);
    *setups = (Setups){.spec = spec,
                       .all = g_ptr_array_new_with_free_func(free_setup),
                       .hooks = g_hash_table_new_full(NULL, NULL, NULL, free_hooks),
                       .owed = g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        Hooks *hooks = g_new0(Hooks, 1);
        hooks->cleanup_key = benchmark->cleanup ? hook_key(benchmark->cleanup, benchmark) : NULL;
        g_hash_table_insert(setups->hooks, benchmark, hooks);
    }
    g_autoptr(GHashTable) bare = index_bare(spec);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) by_command = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i], *twin = bare_twin(bare, benchmark);
        if (!benchmark->setup)
            continue;
        Setup *setup = add_user(setups, by_key, benchmark);
        char *command = command_key(benchmark);
        Setup *earlier = g_hash_table_lookup(by_command, command);
        g_hash_table_insert(by_command, command, setup);
        if (earlier && setups_differ(earlier, setup))
            make_rivals(setups, earlier, setup);
        if (twin)
            make_rivals(setups, setup, add_user(setups, by_key, twin));
    }
    return setups;
}

void setups_free(Setups *setups)
{
    g_hash_table_unref(setups->owed);
    g_hash_table_unref(setups->hooks);
    g_ptr_array_unref(setups->all);
    g_free(setups);
}

Setup *setups_obstacle(const Setups *setups, const Setup *setup)
{
    for (guint i = 0; i < setups->all->len; i++) {
        Setup *other = setups->all->pdata[i];
        if (other->started && (other == setup || (setup->family && other->family == setup->family)))
            return other;
    }
    return NULL;
}

GArray *setups_named_files(const Setups *setups)
{
    GArray *files = g_array_new(FALSE, FALSE, sizeof(NamedFile));
    for (guint i = setups->spec->benchmarks->len; i-- > 0 && files->len < MOST_NAMED_FILES;) {
        const BenchmarkSpec *benchmark = setups->spec->benchmarks->pdata[i];
        const Hooks *hooks = hooks_of(setups, benchmark);
        for (guint j = 0; hooks->setup && hooks->setup->in_effect && j < hooks->names->len; j++) {
            NamedFile file = {benchmark, hooks->names->pdata[j], .is_program = false};
            g_array_append_val(files, file);
            /* Any word of a shell line may be a program. */
            file.is_program =
                benchmark->argv && !strchr(file.name, '/') &&
                (j == 0 || g_strv_contains((const char *const *)benchmark->argv, benchmark->display));
            if (file.is_program)
                g_array_append_val(files, file);
        }
    }
    return files;
}

void setups_note_change(Setups *setups, Setup *setup, const BenchmarkSpec *benchmark)
{
    Setup *undone = setups_find(setups, benchmark);
    undone->in_effect = false;
    make_rivals(setups, undone, setup);
}

void setups_lose(Setups *setups)
{
    for (guint i = 0; i < setups->all->len; i++) {
        Setup *setup = setups->all->pdata[i];
        setup->in_effect = false;
        setup->started &= setup->family != 0; /* a rival's cleanup must still come first */
    }
}

void setups_owe_cleanup(Setups *setups, const BenchmarkSpec *benchmark)
{
    char *key = hooks_of(setups, benchmark)->cleanup_key;
    if (key)
        g_hash_table_add(setups->owed, key);
}

void setups_recover(Setups *setups)
{
    for (guint i = 0; i < setups->spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = setups->spec->benchmarks->pdata[i];
        Setup *setup = setups_find(setups, benchmark);
        if (setup)
            setup->started = setup->family != 0;
        setups_owe_cleanup(setups, benchmark);
    }
}

const BenchmarkSpec *setups_owed_cleanup(const Setups *setups, const Setup *setup)
{
    const GPtrArray *benchmarks = setup ? setup->users : setups->spec->benchmarks;
    for (guint i = 0; g_hash_table_size(setups->owed) > 0 && i < benchmarks->len; i++) {
        const char *key = hooks_of(setups, benchmarks->pdata[i])->cleanup_key;
        if (key && g_hash_table_contains(setups->owed, key))
            return benchmarks->pdata[i];
    }
    return NULL;
}

void setups_note_cleanup(Setups *setups, const BenchmarkSpec *benchmark)
{
    const Hooks *done = hooks_of(setups, benchmark);
    g_hash_table_remove(setups->owed, done->cleanup_key);
    for (guint i = 0; done->setup && i < setups->spec->benchmarks->len; i++) {
        const BenchmarkSpec *other = setups->spec->benchmarks->pdata[i];
        const Hooks *hooks = hooks_of(setups, other);
        if (hooks->setup && hooks->setup->in_effect && g_strcmp0(hooks->cleanup_key, done->cleanup_key) == 0)
            setups_note_change(setups, done->setup, other);
    }
}
