/* The user's own ssh, with their configuration, agent and jump hosts. */
#include "base/error.h"
#include "base/strv.h"
#include "remote/transport.h"

#include <math.h>

enum { KEEP_ALIVES = 6 };

/* The far side's login shell, of whatever kind, sees nothing but "/bin/sh". The rest reaches that through
 * stdin, quoted; nothing more is sent until it answers, so it cannot read too far. */
char **transport_through_ssh(const SystemSpec *system, const char *const *far_words, char **opening)
{
    GString *line = g_string_new("exec");
    for (; *far_words; far_words++) {
        g_autofree char *quoted = g_shell_quote(*far_words);
        g_string_append_printf(line, " %s", quoted);
    }
    *opening = g_string_free(g_string_append_c(line, '\n'), FALSE);

    g_autofree char *timeout = g_strdup_printf("ConnectTimeout=%.0f", ceil(system->patience_s));
    g_autofree char *interval = g_strdup_printf("ServerAliveInterval=%.0f", ceil(system->patience_s / 4));
    g_autofree char *count = g_strdup_printf("ServerAliveCountMax=%d", KEEP_ALIVES);
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    /* As a master, ours would take the user's own sessions with it when it ends. It may still use theirs. */
    strv_add(words, "ssh", "-o", "ControlMaster=no", NULL);
    strv_add_all(words,
                 (const char *const *)system->ssh_options); /* first, as a setting's first value wins */
    strv_add(words, "-T", "-x", "-o", "BatchMode=yes", "-o", "ClearAllForwardings=yes", "-o",
             "RemoteCommand=none", "-o", timeout, "-o", interval, "-o", count, "--", system->ssh, "/bin/sh",
             NULL);
    return strv_from_array(words);
}

static char **ssh_command(const Route *route, char **opening, GError **error)
{
    g_autofree char *script = transport_boot_script(route->system, error);
    return script ? transport_through_ssh(route->system, (const char *[]){"/bin/sh", "-c", script, NULL},
                                          opening)
                  : NULL;
}

#define BAD_OPTION N_("ssh refuses an option (%s); fix \"ssh_options\", and start a new campaign")

const Transport transport_ssh = {
    .name = "ssh",
    .is_far = true,
    .retries = 12,
    .count_machines = transport_count_one,
    .command = ssh_command,
    .symptoms =
        (const Symptom[]){
            {"Permission denied (",
             N_("the login was refused (%s); ssh must get in without asking, with a key or an agent"), true},
            {"Too many authentication failures", N_("the login was refused (%s); name the right key with -i"),
             true},
            {"Host key verification failed",
             N_("the host's key is not trusted (%s); log in once with ssh to check it"), true},
            {"command-line: line", BAD_OPTION, true},
            {"command-line line", BAD_OPTION, true},
            {"unknown option --", BAD_OPTION, true},
            {"Could not resolve", N_("the host cannot be reached (%s)"), false},
            {"connect to host", N_("the host cannot be reached (%s)"), false},
            {"not responding", N_("the link is frozen (%s)"), false},
            {"closed by", N_("the link was cut (%s)"), false},
            TRANSPORT_NOEXEC_SYMPTOM,
            {": exec: ",
             N_("the runner cannot be started there (%s); set \"runner\" to the path of one that can"), true},
            {"mkdir: ",
             N_("the runner cannot be copied there (%s); install one, and set \"runner\" to its path"), true},
            {0},
        },
};
