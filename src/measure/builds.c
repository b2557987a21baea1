#include "measure/builds.h"

#include "base/error.h"
#include "base/text.h"
#include "git/cache.h"
#include "git/git.h"
#include "measure/programs.h"
#include "spec/words.h"

#include <unistd.h>

enum { NAME_COLUMNS = 16 };

typedef struct {
    const Revision *revision; /* NULL for a build in place */
    int hold;                 /* on its checkout, or -1 */
    bool has_ended;
    bool is_settled; /* its benchmarks have been given their inputs, or failed */
    Failure failure; /* its output is NULL unless it has failed */
} Build;

struct Builds {
    const CampaignSpec *spec;
    CampaignSpec turn_spec; /* the same, on every CPU and with no counters */
    ConnectionSetup setup;
    GPtrArray *revisions;
    GPtrArray *all; /* of Build */
    char *root;
    size_t settled_at; /* the schedules' revisions in sum, when all that they wanted was last there */
    Connection *runner;
    Build *running;
    int lock; /* the right to build that, or -1 */
    char *activity;
};

static void free_build(void *data)
{
    Build *build = data;
    if (build->hold >= 0)
        close(build->hold);
    g_free(build->failure.output);
    g_free(build);
}

static void add_build(Builds *builds, const Revision *revision)
{
    Build *build = g_new(Build, 1);
    *build = (Build){revision, .hold = -1};
    g_ptr_array_add(builds->all, build);
}

Builds *builds_new(Store *store, StoreId campaign, const ConnectionSetup *setup, GError **error)
{
    static char *no_counters[] = {NULL};
    GPtrArray *revisions = store_revisions(store, campaign, error);
    if (!revisions)
        return NULL;
    Builds *builds = g_new(Builds, 1);
    *builds = (Builds){.spec = setup->spec,
                       .turn_spec = {.no_wait = setup->spec->no_wait, .counters = no_counters},
                       .setup = {.spec = &builds->turn_spec, .name = setup->name, .scratch = setup->scratch},
                       .revisions = revisions,
                       .all = g_ptr_array_new_with_free_func(free_build),
                       .lock = -1};
    for (guint i = 0; i < revisions->len; i++)
        if (((const Revision *)revisions->pdata[i])->checkout)
            add_build(builds, revisions->pdata[i]);
    if (revisions->len == 0 && setup->spec->build)
        add_build(builds, NULL);
    for (const char *const *name = git_location_variables; revisions->len > 0 && *name; name++)
        g_unsetenv(*name);
    return builds;
}

static void let_go(Builds *builds)
{
    builds->running = NULL;
    if (builds->lock >= 0)
        close(builds->lock);
    builds->lock = -1;
}

static void rest(Builds *builds)
{
    g_clear_pointer(&builds->runner, connection_free);
    let_go(builds);
}

void builds_free(Builds *builds)
{
    rest(builds);
    g_ptr_array_unref(builds->all);
    g_ptr_array_unref(builds->revisions);
    g_free(builds->root);
    g_free(builds->activity);
    g_free(builds);
}

const char *builds_activity(const Builds *builds)
{
    return builds->activity;
}

/* NULL if the benchmark is finished. */
static Build *build_for(const Builds *builds, const Entry *entry)
{
    const char *name = parameters_get(&entry->spec->parameters, REVISION_PARAMETER);
    for (guint i = 0; entry->benchmark->stop == STOP_NONE && i < builds->all->len; i++) {
        Build *build = builds->all->pdata[i];
        if (!build->revision || g_strcmp0(build->revision->name, name) == 0)
            return build;
    }
    return NULL;
}

/* Each Build once, in the order of the benchmarks. */
static GPtrArray *list_wanted(const Builds *builds, const GPtrArray *schedules)
{
    GPtrArray *wanted = g_ptr_array_new();
    for (guint i = 0; i < schedules->len; i++) {
        const GPtrArray *entries = ((const Schedule *)schedules->pdata[i])->entries;
        for (guint j = 0; j < entries->len; j++) {
            Build *build = build_for(builds, entries->pdata[j]);
            if (build && !g_ptr_array_find(wanted, build, NULL))
                g_ptr_array_add(wanted, build);
        }
    }
    return wanted;
}

/* The first line that the compiler calls an error says more than make's last. */
static Failure explain(const LaunchResult *result)
{
    g_autofree char *output = launch_output(result);
    g_autoptr(GRegex) pattern = g_regex_new(
        "^.*(\\berror(\\[\\w+\\])?:|undefined reference|^\\S+\\.go:\\d+:).*", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (result->outcome != LAUNCH_EXITED || !g_regex_match(pattern, result->stdout_text, 0, &found))
        return (Failure){launch_outcome(result, NULL), result->status, g_steal_pointer(&output)};
    g_autofree char *line = g_match_info_fetch(found, 0);
    return (Failure){RUN_REPORTED, result->status, g_strconcat(line, "\n", output, NULL)};
}

/* `result` is NULL where there was nothing to run. */
static bool end_build(Builds *builds, Build *build, const LaunchResult *result, GError **error)
{
    build->has_ended = true;
    if (result && launch_outcome(result, NULL) != RUN_GOOD)
        build->failure = explain(result);
    const bool kept = !build->revision || build->failure.output || cache_end_build(build->revision, error);
    let_go(builds);
    return kept;
}

static bool start_build(Builds *builds, Build *build, GError **error)
{
    const CampaignSpec *spec = builds->spec;
    const Revision *revision = build->revision;
    if (revision) {
        g_autoptr(GError) cause = NULL;
        builds->lock = cache_lock_build(revision, &cause);
        if (builds->lock < 0 && !cause) /* another campaign is at it */
            return true;
        build->has_ended =
            cause || cache_is_built(revision) || !cache_begin_build(builds->root, revision, &cause);
        if (cause)
            build->failure =
                (Failure){RUN_NOT_STARTED, .output = g_strdelimit(g_strdup(cause->message), "\n", ' ')};
        if (build->has_ended) {
            let_go(builds);
            return true;
        }
    }
    if (!spec->build)
        return end_build(builds, build, NULL, error);
    g_autofree char *folder = revision ? cache_translate(builds->root, revision->checkout, spec->repository)
                                       : g_strdup(spec->repository);
    g_autofree char *line =
        g_strconcat("exec 2>&1; ", spec->build, NULL); /* so that its lines keep their order */
    connection_launch(builds->runner, &(Launch){.argv = (const char *[]){"/bin/sh", "-c", line, NULL},
                                                .cwd = folder,
                                                .output = OUTPUT_PIPE});
    builds->running = build;
    return true;
}

/* A build disturbs whatever is measured beside it, so it waits for the machine's turn as a campaign does. */
static bool push(Builds *builds, Build *build, GError **error)
{
    static const SystemSpec here = {.patience_s = 60};
    if (!builds->runner)
        builds->runner = connection_open(&(Route){.system = &here}, &builds->setup);
    connection_tick(builds->runner);
    connection_want_turn(builds->runner, true);
    const ConnectionStatus *status = connection_status(builds->runner);
    if (status->has_ended)
        return error_set(error, ERROR_FAILED, _("a build was cut short: %s"),
                         status->fault ? status->fault : "");
    return builds->running || status->state != NODE_RUNNING || !status->has_turn ||
           start_build(builds, build, error);
}

static char *describe(const Builds *builds, const GPtrArray *wanted, guint index)
{
    const Revision *revision = ((const Build *)wanted->pdata[index])->revision;
    const char *holder = builds->runner ? connection_status(builds->runner)->reason : NULL;
    if (holder)
        return g_strdup_printf(_("waiting for %s"), holder);
    if (!revision)
        return g_strdup(_("building"));
    g_autofree char *name = text_shorten(revision_label(revision->name), NAME_COLUMNS);
    return builds->spec->bisect ? g_strdup_printf(_("building %s"), name)
                                : g_strdup_printf(_("building %s (%u of %u)"), name, index + 1, wanted->len);
}

static bool lend_inputs(const Builds *builds, const Revision *revision, const BenchmarkSpec *spec,
                        GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    const char *const lines[] = {spec->argv ? spec->display : NULL, spec->setup, spec->prepare,
                                 spec->cleanup};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        if (lines[i])
            g_ptr_array_extend_and_steal(names, words_file_names(lines[i]));
    for (char **file = spec->files; file && *file; file++)
        g_ptr_array_add(names, g_strdup(*file));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_canonicalize_filename(names->pdata[i], spec->cwd);
        g_autofree char *original = cache_translate(revision->checkout, builds->root, path);
        if (!g_str_equal(original, path) && !cache_lend(builds->root, revision, original, error))
            return false;
    }
    return true;
}

/* The benchmark's folder or program, if its checkout lacks that; else NULL. The caller frees it. */
static char *find_lack(const BenchmarkSpec *spec)
{
    if (!g_file_test(spec->cwd, G_FILE_TEST_IS_DIR))
        return g_path_get_basename(spec->cwd);
    g_auto(GStrv) programs = spec->argv && !spec->setup && !spec->prepare
                                 ? programs_of_command((const char *const *)spec->argv)
                                 : NULL;
    for (char **program = programs; program && *program; program++) {
        g_autofree char *path = g_build_filename(spec->cwd, *program, NULL);
        if (g_str_has_prefix(*program, ".") && !strpbrk(*program, "$*?") &&
            !g_file_test(path, G_FILE_TEST_EXISTS))
            return g_strdup(*program);
    }
    return NULL;
}

static bool another_revision_has(const Schedule *schedule, const BenchmarkSpec *spec)
{
    for (guint i = 0; i < schedule->entries->len; i++) {
        const BenchmarkSpec *other = ((const Entry *)schedule->entries->pdata[i])->spec;
        if (!g_str_equal(other->base_name, spec->base_name) ||
            !parameters_equal(&other->parameters, &spec->parameters, REVISION_PARAMETER))
            continue;
        g_autofree char *lack = find_lack(other);
        if (!lack)
            return true;
    }
    return false;
}

/* A benchmark that is new or gone has no series on the other side. */
static bool check_presence(const Builds *builds, Schedule *schedule, Entry *entry, GError **error)
{
    g_autofree char *lack = find_lack(entry->spec);
    if (!lack)
        return true;
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    if (entry->runs->count == 0 && !builds->spec->bisect && another_revision_has(schedule, entry->spec))
        return schedule_replace(schedule, entry, none, error);
    g_autofree char *cause =
        g_strdup_printf(builds->spec->build ? _("this revision has no %s after its build")
                                            : _("this revision has no %s; say how to make it with --build"),
                        lack);
    return schedule_finish(schedule, entry, STOP_FAILED, cause, error);
}

static bool settle(const Builds *builds, Schedule *schedule, GError **error)
{
    g_autoptr(GHashTable) lent = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        const Build *build = build_for(builds, entry);
        if (build && build->failure.output) {
            if (!schedule_fail(schedule, entry, _("it does not build"), &build->failure, error))
                return false;
        } else if (build && build->revision && g_hash_table_add(lent, (void *)entry->spec) &&
                   !lend_inputs(builds, build->revision, entry->spec, error)) {
            return false;
        }
    }
    for (guint i = schedule->entries->len; builds->revisions->len > 0 && i-- > 0;)
        if (build_for(builds, schedule->entries->pdata[i]) &&
            !check_presence(builds, schedule, schedule->entries->pdata[i], error))
            return false;
    return true;
}

static bool hold(Builds *builds, Build *build, GError **error)
{
    if (!build->revision || build->hold >= 0)
        return true;
    if (!builds->root && !(builds->root = git_root(builds->spec->repository, error)))
        return false;
    build->hold = cache_hold(build->revision, error);
    build->has_ended = cache_is_built(build->revision);
    return build->hold >= 0;
}

bool builds_advance(Builds *builds, const GPtrArray *schedules, bool may_build, GError **error)
{
    size_t revision = 0;
    for (guint i = 0; i < schedules->len; i++)
        revision += ((const Schedule *)schedules->pdata[i])->revision;
    if (builds->all->len == 0 || revision == builds->settled_at)
        return true;
    g_clear_pointer(&builds->activity, g_free);
    g_autoptr(GPtrArray) wanted = list_wanted(builds, schedules);
    bool any_new = false;
    for (guint i = 0; i < wanted->len; i++) {
        Build *build = wanted->pdata[i];
        if (!hold(builds, build, error))
            return false;
        if (!may_build)
            rest(builds);
        else if (!build->has_ended && !push(builds, build, error))
            return false;
        if (!build->has_ended) {
            builds->activity = describe(builds, wanted, i);
            return true;
        }
        any_new |= !build->is_settled || build->failure.output;
    }
    if (builds->runner && builds->revisions->len > 0)
        cache_trim();
    rest(builds);
    builds->settled_at = revision;
    for (guint i = 0; any_new && i < schedules->len; i++)
        if (!settle(builds, schedules->pdata[i], error))
            return false;
    for (guint i = 0; i < wanted->len; i++)
        ((Build *)wanted->pdata[i])->is_settled = true;
    return true;
}

int builds_fd(const Builds *builds)
{
    return connection_fd(builds->runner);
}

bool builds_receive(Builds *builds, GError **error)
{
    g_autoptr(LaunchResult) result = connection_pump(builds->runner);
    return !result || end_build(builds, builds->running, result, error);
}
