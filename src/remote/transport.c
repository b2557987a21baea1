#include "remote/transport.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "store/nodes.h"

#include <sys/utsname.h>

enum { QUOTED_COLUMNS = 200 };

/* Those for which there may be helpers beside this machine's own. */
static const char *const other_architectures[] = {"aarch64", "x86_64"};

/* The first echo ends a banner's last line. */
#define SAY_KIND "echo\nkind=$(uname -sm)\necho \"" TRANSPORT_KIND " $kind\"\n"

/* Takes a case for each of our runners, which sets its digest and size. A copy gets its name only when it is
 * whole, as several nodes may share the folder. */
#define BOOT_SCRIPT                                                                                          \
    SAY_KIND                                                                                                 \
    "export PATH HOME=\"${HOME:-$(getent passwd \"$(id -u)\" | cut -d: -f6)}\"\n"                            \
    "case $kind in\n"                                                                                        \
    "%s"                                                                                                     \
    "*)\n"                                                                                                   \
    "  for runner in \"$(command -v varscope-runner)\" /usr/local/libexec/varscope/varscope-runner \\\n"     \
    "      /usr/libexec/varscope/varscope-runner; do\n"                                                      \
    "    [ -x \"$runner\" ] && exec \"$runner\"\n"                                                           \
    "  done\n"                                                                                               \
    "  echo \"" TRANSPORT_FOREIGN " $kind\"\n"                                                               \
    "  exit\n"                                                                                               \
    "esac\n"                                                                                                 \
    "cache=${XDG_CACHE_HOME:-$HOME/.cache}/varscope\n"                                                       \
    "runner=$cache/runner-$digest/varscope-runner\n"                                                         \
    "is_whole() { [ -x \"$1\" ] && [ \"$(wc -c <\"$1\")\" -eq $bytes ]; }\n"                                 \
    "if ! is_whole \"$runner\"; then\n"                                                                      \
    "  mkdir -p \"${runner%%/*}\" && part=$(mktemp \"$runner.XXXXXX\") || exit\n"                            \
    "  trap 'rm -f \"$part\"' EXIT\n"                                                                        \
    "  trap exit HUP TERM PIPE\n"                                                                            \
    "  chmod 700 \"$part\" || exit\n"                                                                        \
    "  [ -x \"$part\" ] || { echo \"$cache " TRANSPORT_NOEXEC "\" >&2; exit; }\n"                            \
    "  echo " TRANSPORT_ABSENT "\n"                                                                          \
    "  read -r size && head -c \"$size\" >\"$part\" && is_whole \"$part\" &&\n"                              \
    "    mv -f \"$part\" \"$runner\" || exit\n"                                                              \
    "fi\n"                                                                                                   \
    "exec \"$runner\"\n"

static bool add_case(GString *cases, const char *architecture, GError **error)
{
    g_autofree char *path = paths_helper_for(architecture, "varscope-runner");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
    if (!file)
        return false;
    const size_t size = g_mapped_file_get_length(file);
    g_autofree char *digest = g_compute_checksum_for_data(
        G_CHECKSUM_SHA256, (const guchar *)g_mapped_file_get_contents(file), size);
    g_string_append_printf(cases, "'Linux %s') digest=%.16s bytes=%zu ;;\n", architecture, digest, size);
    return true;
}

static char *script_for_own_runners(GError **error)
{
    struct utsname here;
    uname(&here);
    g_autoptr(GString) cases = g_string_new(NULL);
    if (!add_case(cases, here.machine, error))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(other_architectures); i++)
        if (!g_str_equal(other_architectures[i], here.machine))
            add_case(cases, other_architectures[i], NULL);
    return g_strdup_printf(BOOT_SCRIPT, cases->str);
}

char *transport_helper(const char *kind, const char *name)
{
    for (size_t i = 0; kind && i < G_N_ELEMENTS(other_architectures); i++)
        if (g_str_has_suffix(kind, other_architectures[i]))
            return paths_helper_for(other_architectures[i], name);
    return paths_helper(name);
}

char *transport_boot_script(const SystemSpec *system, GError **error)
{
    if (system->runner) {
        const bool at_home = g_str_has_prefix(system->runner, "~/");
        g_autofree char *quoted = g_shell_quote(system->runner + at_home);
        return g_strdup_printf(SAY_KIND "exec %s%s\n", at_home ? "\"$HOME\"" : "", quoted);
    }
    static char *script; /* the digest is worth keeping for hundreds of machines */
    if (!script)
        script = script_for_own_runners(error);
    return g_strdup(script);
}

size_t transport_count_one(G_GNUC_UNUSED const SystemSpec *system)
{
    return 1;
}

static char **local_command(G_GNUC_UNUSED const Route *route, G_GNUC_UNUSED char **opening,
                            G_GNUC_UNUSED GError **error)
{
    g_autofree char *runner = paths_helper("varscope-runner");
    return g_strdupv((char *[]){runner, NULL});
}

const Transport transport_local = {
    .name = NODE_TRANSPORT_LOCAL,
    .count_machines = transport_count_one,
    .command = local_command,
    .symptoms = (const Symptom[]){{0}},
};

const Transport *transport_of(const SystemSpec *system)
{
    return system->slurm ? &transport_slurm : system->ssh ? &transport_ssh : &transport_local;
}

static char *diagnose(const Symptom *symptom, char *const *lines, bool *is_final)
{
    for (; symptom->sign; symptom++) {
        for (char *const *line = lines; *line; line++) {
            if (!strstr(*line, symptom->sign))
                continue;
            g_autofree char *quoted = text_shorten(*line, QUOTED_COLUMNS);
            *is_final = symptom->is_final;
            return g_strdup_printf(_(symptom->meaning), quoted);
        }
    }
    return NULL;
}

char *transport_explain(const SystemSpec *system, const char *complaints, const char *harmless,
                        bool *is_final)
{
    g_auto(GStrv) lines = g_strsplit_set(complaints, "\r\n", -1);
    for (char **line = lines; harmless && *line; line++)
        if (strstr(harmless, *line))
            **line = '\0';
    char *cause = diagnose(transport_of(system)->symptoms, lines, is_final);
    if (!cause && system->ssh && system->slurm)
        cause = diagnose(transport_ssh.symptoms, lines, is_final);
    for (guint i = g_strv_length(lines); !cause && i-- > 0;) {
        g_autofree char *quoted = text_shorten(g_strstrip(lines[i]), QUOTED_COLUMNS);
        if (*quoted && !strstr(quoted, " job allocation ")) /* salloc reports its routine */
            cause = g_strdup_printf(_("the link ended, and its last message was \"%s\""), quoted);
    }
    return cause;
}
