#include "measure/hooks.h"

#include "base/error.h"
#include "base/units.h"
#include "measure/budget.h"
#include "measure/kind.h"
#include "measure/programs.h"

/* Half a cleanup can do harm, so it gets at least this long, however short the budget. */
#define SHORTEST_CLEANUP_LIMIT_S 60.0

bool hook_choose_setup(Setups *setups, const BenchmarkSpec *benchmark, Hook *hook)
{
    Setup *setup = setups_find(setups, benchmark);
    const bool is_due = setup && !setup->in_effect;
    Setup *obstacle = is_due ? setups_obstacle(setups, setup) : NULL;
    if (obstacle) {
        const BenchmarkSpec *owed = setups_owed_cleanup(setups, obstacle);
        *hook = owed ? (Hook){HOOK_CLEANUP, owed, obstacle, NULL}
                     : (Hook){HOOK_TAKE_DOWN, obstacle->users->pdata[0], obstacle, NULL};
        return true;
    }
    setups_owe_cleanup(setups, benchmark);
    *hook = (Hook){HOOK_SETUP, benchmark, setup, NULL};
    return is_due;
}

bool hook_choose_cleanup(Setups *setups, Hook *hook)
{
    *hook = (Hook){.kind = HOOK_CLEANUP, .benchmark = setups_owed_cleanup(setups, NULL)};
    return hook->benchmark != NULL;
}

static char *locate_named_file(const NamedFile *file, const Connection *connection)
{
    static const char *const in_scratch[] = {"$VARSCOPE_SCRATCH/", "${VARSCOPE_SCRATCH}/"};
    if (file->is_program || g_path_is_absolute(file->name))
        return connection_locate(connection, file->benchmark, file->name);
    BenchmarkSpec place = {.cwd = file->benchmark->cwd};
    const char *name = file->name;
    for (size_t i = 0; i < G_N_ELEMENTS(in_scratch); i++) {
        if (g_str_has_prefix(name, in_scratch[i])) {
            name += strlen(in_scratch[i]);
            place.cwd = NULL;
        }
    }
    g_autofree char *folder = connection_locate(connection, &place, NULL);
    return g_build_filename(folder, name, NULL);
}

static GPtrArray *list_watched(const Setups *setups, const Connection *connection)
{
    g_autoptr(GArray) files = setups_named_files(setups);
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < files->len; i++)
        g_ptr_array_add(paths, locate_named_file(&g_array_index(files, NamedFile, i), connection));
    g_ptr_array_add(paths, NULL);
    return paths;
}

/* Runs the setup line $1, then tries the line $2 until it succeeds; after a minute it fails with the words
 * $3.
 */
static const char await_ready[] = "/bin/sh -c \"$1\" || exit\n"
                                  "end=$(($(date +%s) + 60))\n"
                                  "until said=$(/bin/sh -c \"$2\" 2>&1); do\n"
                                  "  [ $? != 127 ] || { echo \"$said\" >&2; exit 127; }\n"
                                  "  [ $(date +%s) -lt $end ] || { echo \"$3 $said\" >&2; exit 1; }\n"
                                  "  sleep 0.05\n"
                                  "done";

/* The `ready` of any that share the setup, or NULL. */
static const char *ready_line(const Setup *setup)
{
    for (guint i = 0; i < setup->users->len; i++)
        if (((const BenchmarkSpec *)setup->users->pdata[i])->ready)
            return ((const BenchmarkSpec *)setup->users->pdata[i])->ready;
    return NULL;
}

void hook_launch(const Hook *hook, Setups *setups, const Schedule *schedule, Connection *connection)
{
    const BenchmarkSpec *benchmark = hook->benchmark;
    g_autofree char *cwd = connection_locate(connection, benchmark, NULL);
    g_autoptr(GPtrArray) watched = NULL;
    Launch launch = {.env = (const char *const *)benchmark->env, .cwd = cwd};
    const char *line = NULL;
    switch (hook->kind) {
    case HOOK_SETUP:
        line = hook->setup->line;
        watched = list_watched(setups, connection);
        launch.watched = (const char *const *)watched->pdata;
        launch.keep = hook->setup->number;
        launch.timeout_s = budget_setup_limit_s(schedule);
        hook->setup->started = hook->setup->family != 0; /* a rival must undo even half of it */
        break;
    case HOOK_PREPARE:
        line = benchmark->prepare;
        launch.programs = hook->programs;
        break;
    case HOOK_CLEANUP:
        line = benchmark->cleanup;
        if (budget_setup_limit_s(schedule) > 0)
            launch.timeout_s = MAX(budget_setup_limit_s(schedule), SHORTEST_CLEANUP_LIMIT_S);
        setups_note_cleanup(setups, benchmark); /* now, so that one which kills the runner is not repeated */
        break;
    case HOOK_TAKE_DOWN:
        launch.cwd = NULL; /* the cleanup may have removed it */
        launch.keep = hook->setup->number;
        hook->setup->in_effect = false;
        break;
    }
    const char *const words[] = {"/bin/sh", "-c", line ? line : ":", NULL};
    const char *ready = hook->kind == HOOK_SETUP ? ready_line(hook->setup) : NULL;
    const char *const awaiting[] = {
        "/bin/sh", "-c", await_ready, "sh", line, ready, _("not ready after a minute:"), NULL};
    launch.argv = ready ? awaiting : words;
    connection_launch(connection, &launch);
}

static void note_changes(Setups *setups, Setup *setup, const GArray *changed)
{
    g_autoptr(GArray) files = setups_named_files(setups);
    for (guint i = 0; changed && i < changed->len; i++)
        if (g_array_index(changed, guint, i) < files->len)
            setups_note_change(setups, setup,
                               g_array_index(files, NamedFile, g_array_index(changed, guint, i)).benchmark);
}

/* What a setup rebuilds each time that its turn comes is its users' program, however the bytes come out. */
static void forget_programs(const Setups *setups, const Setup *setup, Schedule *schedule)
{
    for (guint i = 0; setup->family != 0 && i < schedule->entries->len; i++) {
        const Entry *entry = schedule->entries->pdata[i];
        if (setups_find(setups, entry->spec) == setup && !kind_of(entry->benchmark)->build)
            g_clear_pointer(&entry->benchmark->program, g_free);
    }
}

static bool fail_users(const Setups *setups, const Setup *setup, Schedule *schedule, Failure failure,
                       GError **error)
{
    g_autofree char *overdue = NULL;
    if (failure.outcome == RUN_TIMED_OUT) {
        overdue =
            g_strdup_printf(_("still going after %s, which is the whole budget\n%s"),
                            units_format(budget_setup_limit_s(schedule), UNIT_SECONDS).text, failure.output);
        failure = (Failure){.outcome = RUN_REPORTED, .output = overdue};
    }
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (entry->benchmark->stop == STOP_NONE && setups_find(setups, entry->spec) == setup &&
            !schedule_fail(schedule, entry, "setup", &failure, error))
            return false;
    }
    return true;
}

static bool note_failed_cleanup(const Hook *hook, const Schedule *schedule, const Failure *failure,
                                GError **error)
{
    StoreId series = 0;
    for (guint i = 0; !series && i < schedule->entries->len; i++) {
        const Entry *entry = schedule->entries->pdata[i];
        if (entry->spec == hook->benchmark)
            series = entry->benchmark->id;
    }
    g_autofree char *cause = failure_describe(failure);
    g_autofree char *text = g_strdup_printf(_("Its cleanup failed: %s."), cause);
    return store_add_notice(schedule->store, schedule->campaign, series, "cleanup", text, error);
}

bool hook_take_result(const Hook *hook, Setups *setups, Schedule *schedule, Entry *entry,
                      const LaunchResult *result, GError **error)
{
    g_autofree char *output = launch_output(result);
    const Failure failure = {launch_outcome(result, NULL), result->status, output};
    const bool aborted = result->outcome == LAUNCH_ABORTED, failed = !aborted && failure.outcome != RUN_GOOD;
    switch (hook->kind) {
    case HOOK_SETUP:
        note_changes(setups, hook->setup, result->changed);
        if (failure.outcome == RUN_GOOD) {
            hook->setup->started = hook->setup->in_effect = true;
            hook->setup->cost_s = result->time_s;
        }
        forget_programs(setups, hook->setup, schedule);
        return !failed || fail_users(setups, hook->setup, schedule, failure, error);
    case HOOK_PREPARE:
        if (programs_accept_rebuilt(&entry->benchmark->program, result) &&
            !store_update_series(schedule->store, entry->benchmark, error))
            return false;
        return !failed || entry->benchmark->stop != STOP_NONE ||
               schedule_fail(schedule, entry, "prepare", &failure, error);
    case HOOK_CLEANUP:
        return !failed || note_failed_cleanup(hook, schedule, &failure, error);
    case HOOK_TAKE_DOWN:
        hook->setup->started = aborted;
        break;
    }
    return true;
}
