/* One job for each node, started here or on a login host. */
#include "base/error.h"
#include "base/strv.h"
#include "remote/transport.h"

/* Runs where srun does, with the job's name, the last attempt's, and srun's words. It lives on if the
 * supervisor or the link dies, and then cancels the job: one that is pending would outlive its srun.
 *
 * The left of the pipe looks up the jobs that a ping names until its own starts, and then passes everything
 * on. At the end of its input it gives a runner a second to leave, and cancels until srun has gone, which it
 * learns from a write that fails. Cancelling by name never touches an allocation that is the user's own. */
#define QUEUE_SCRIPT                                                                                         \
    "name=$1 former=$2 user=$(id -u)\n"                                                                      \
    "shift 2\n"                                                                                              \
    "cancel() { scancel --user=\"$user\" --name=\"$1\" >/dev/null 2>&1; }\n"                                 \
    "trap 'cancel \"$name\"' HUP TERM\n"                                                                     \
    "[ -z \"$former\" ] || cancel \"$former\"\n"                                                             \
    "exec 3>&1\n"                                                                                            \
    "printf '\\n" TRANSPORT_QUEUED "\\n'\n"                                                                  \
    "{\n"                                                                                                    \
    "  trap '' PIPE\n"                                                                                       \
    "  while read -r word names && [ \"$word\" != " TRANSPORT_GO " ]; do\n"                                  \
    "    squeue --noheader --user=\"$user\" --name=\"$names\" --format='" TRANSPORT_QUEUED                   \
    " %j %i %r' >&3\n"                                                                                       \
    "    echo " TRANSPORT_QUEUED " >&3\n"                                                                    \
    "  done\n"                                                                                               \
    "  grace=0\n"                                                                                            \
    "  [ \"$word\" != " TRANSPORT_GO " ] || { echo \"$word\"; cat; grace=10; }\n"                            \
    "  while echo; do\n"                                                                                     \
    "    [ $((grace -= 1)) -ge 0 ] || [ $((grace % 10)) != -1 ] || cancel \"$name\"\n"                       \
    "    sleep 0.1 || sleep 1\n"                                                                             \
    "  done\n"                                                                                               \
    "} 2>/dev/null | {\n"                                                                                    \
    "  \"$@\" 3>&-\n"                                                                                        \
    "  cancel \"$name\"\n"                                                                                   \
    "  echo '" TRANSPORT_ENDED "'\n"                                                                         \
    "}\n"

/* Runs on the node, before the boot script. */
#define NODE_SCRIPT                                                                                          \
    "printf '\\n" TRANSPORT_STARTED " %s %s\\n' \"$SLURM_JOB_ID\" \"$SLURMD_NODENAME\"\n"                    \
    "read -r word && [ \"$word\" = " TRANSPORT_GO " ] || exit 0\n"

/* The id of the allocation that this process is in, if the system is to use it. */
static const char *allocation(const SystemSpec *system)
{
    const char *id = g_getenv("SLURM_JOB_ID");
    return id && *id && !system->ssh ? id : NULL;
}

static size_t count_nodes(const SystemSpec *system)
{
    const size_t wanted = system->slurm->nodes;
    const char *text = allocation(system) ? g_getenv("SLURM_JOB_NUM_NODES") : NULL;
    const size_t allocated = text ? g_ascii_strtoull(text, NULL, 10) : 0;
    return allocated ? MIN(allocated, wanted ? wanted : SPEC_MAX_MACHINES) : MAX(wanted, 1);
}

/* One word, so that no value can be taken for an option. */
static void add_option(GPtrArray *words, const char *option, const char *value)
{
    g_autofree char *word = value ? g_strconcat(option, "=", value, NULL) : NULL;
    if (word)
        strv_add(words, word, NULL);
}

/* Of the user's options, those that only srun knows are for the step, and the rest for the job. */
static void add_user_options(GPtrArray *words, const SlurmSpec *slurm, bool for_step)
{
    static const char *const step_options[] = {"--bcast",
                                               "--container-",
                                               "--cpu-bind",
                                               "--epilog",
                                               "--exact",
                                               "--export",
                                               "--kill-on-bad-exit",
                                               "--mpi",
                                               "--overlap",
                                               "--preserve-env",
                                               "--prolog",
                                               "--propagate",
                                               "--resv-ports",
                                               "--slurmd-debug",
                                               "--task-",
                                               "--unbuffered",
                                               "--whole"};
    bool is_for_step = false; /* a word that is no option is the value of the last */
    for (char **word = slurm->options; word && *word; word++) {
        is_for_step &= **word != '-';
        for (size_t i = 0; i < G_N_ELEMENTS(step_options); i++)
            is_for_step |= g_str_has_prefix(*word, step_options[i]) != FALSE;
        if (is_for_step == for_step)
            strv_add(words, *word, NULL);
    }
}

/* Not `srun --exclusive`, whose job holds the node but whose step gets one CPU of it. */
static void add_salloc(GPtrArray *words, const Route *route)
{
    const SlurmSpec *slurm = route->system->slurm;
    strv_add(words, "salloc", "--exclusive", NULL);
    add_option(words, "--partition", slurm->partition);
    add_option(words, "--account", slurm->account);
    add_option(words, "--constraint", slurm->constraint);
    add_option(words, "--time", slurm->time);
    add_user_options(words, slurm, false);
    add_option(words, "--job-name", route->tag);
    strv_add(words, "--nodes=1", NULL);
}

/* Without --export, a step inside `sbatch --export=NONE` has no HOME or PATH. */
static void add_srun(GPtrArray *words, const Route *route)
{
    strv_add(words, "srun", "--cpu-bind=none", "--export=ALL", NULL);
    if (allocation(route->system)) {
        g_autofree char *slot = g_strdup_printf("%zu", route->slot);
        add_option(words, "--relative", slot);
        strv_add(words, "--overlap", NULL); /* with the step that varscope itself may be in */
        add_user_options(words, route->system->slurm, false);
    }
    add_user_options(words, route->system->slurm, true);
    add_option(words, "--job-name", route->tag);
    strv_add(words, "--nodes=1", "--ntasks=1", NULL);
}

static char **slurm_command(const Route *route, char **opening, GError **error)
{
    g_autofree char *boot = transport_boot_script(route->system, error);
    if (!boot)
        return NULL;
    g_autofree char *on_node = g_strconcat(NODE_SCRIPT, boot, NULL);
    g_autoptr(GPtrArray) builder = g_ptr_array_new_with_free_func(g_free);
    strv_add(builder, "/bin/sh", "-c", QUEUE_SCRIPT, "sh", route->tag,
             route->former_tag ? route->former_tag : "", NULL);
    if (!allocation(route->system))
        add_salloc(builder, route);
    add_srun(builder, route);
    strv_add(builder, "/bin/sh", "-c", on_node, NULL);
    g_auto(GStrv) words = strv_from_array(builder);
    return route->system->ssh ? transport_through_ssh(route->system, (const char *const *)words, opening)
                              : g_steal_pointer(&words);
}

#define REFUSED N_("Slurm refuses the job (%s); if the keys under \"slurm\" are wrong, start a new campaign")
#define NOT_INSTALLED N_("Slurm is not installed (%s); name its login host with \"ssh\"")

const Transport transport_slurm = {
    .name = "slurm",
    .is_far = true,
    .holds_allocation = true,
    .retries = 5,
    .count_machines = count_nodes,
    .command = slurm_command,
    .symptoms =
        (const Symptom[]){
            {"DUE TO TIME LIMIT", N_("the job reached its time limit (%s)"), false},
            {"DUE TO PREEMPTION", N_("the job was pre-empted (%s)"), false},
            {"DUE TO NODE FAILURE", N_("the job's node failed (%s)"), false},
            {"CANCELLED AT", N_("the job was cancelled (%s)"), false},
            {"has been revoked", N_("the job was cancelled (%s)"), false},
            {"Force Terminated", N_("the job was cancelled (%s)"), false},
            {"Unable to contact", N_("Slurm cannot be reached (%s)"), false},
            {"timed out on send", N_("Slurm cannot be reached (%s)"), false},
            {"Expired or invalid job",
             N_("the allocation has ended (%s); resume in a new one, or outside any"), true},
            {"Unable to allocate", REFUSED, true},
            {"submit/allocate failed", REFUSED, true},
            {"unrecognized option", REFUSED, true},
            {"salloc: not found", NOT_INSTALLED, true},
            {"salloc: command not found", NOT_INSTALLED, true},
            TRANSPORT_NOEXEC_SYMPTOM,
            {": exec: ",
             N_("the runner cannot be started there (%s); set \"runner\" to the path of one that can"), true},
            {0},
        },
};
