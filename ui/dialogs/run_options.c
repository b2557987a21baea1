#include "ui/dialogs/run_options.h"

#include "base/error.h"
#include "ui/widgets/picker.h"

#include <string.h>

/* Those that SpecFlags holds apart from the keys' own. */
static const SpecFlag others[] = {
    {"parameter", N_("Repeat with each value in place of {NAME}"), .placeholder = N_("NAME=A,B")},
    {"env", N_("Set a variable for the commands; may be repeated"), .placeholder = N_("NAME=VALUE")},
    {"benchmark-name", N_("Name a benchmark; give one for each command"), N_("NAME"), .letter = 'n'},
    {"ssh", N_("Run on this host; give it once for each"), .placeholder = N_("HOST")},
    {"systems", N_("Run on the systems that this file lists"), .placeholder = N_("FILE")},
    {"local", .help = N_("Run on this machine as well as on those")},
};

/* Quotation marks around the whole of it are a habit from the shell. */
static char *read_value(const char *text)
{
    g_auto(GStrv) words = NULL;
    const bool is_quoted =
        (*text == '\'' || *text == '"') && g_shell_parse_argv(text, NULL, &words, NULL) && !words[1];
    return g_strdup(is_quoted ? words[0] : text);
}

void run_options_offer(const char *typed, gint64 number, GPtrArray *choices)
{
    const size_t dashes = strspn(typed, "-");
    g_autofree char *name = g_strndup(typed + dashes, strcspn(typed + dashes, " ="));
    const char *rest = typed + dashes + strlen(name);
    g_autofree char *value = read_value(rest + strspn(rest, " ="));
    g_autoptr(GPtrArray) flags = spec_flag_list();
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_ptr_array_add(flags, (void *)&others[i]);
    for (guint i = 0; i < flags->len; i++) {
        const SpecFlag *flag = flags->pdata[i];
        const bool matches =
            dashes == 1 && strlen(name) == 1 ? flag->letter == *name : g_str_has_prefix(flag->name, name);
        if (!matches || (*value && !flag->placeholder))
            continue;
        const bool is_whole = *value || !flag->placeholder;
        g_autofree char *label =
            g_strchomp(g_strdup_printf("--%s %s", flag->name, is_whole ? value : _(flag->placeholder)));
        choices_add(choices, label, _(flag->help), is_whole ? label : "", number);
    }
}

static void append(char ***list, const char *text)
{
    const size_t count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(text);
    (*list)[count + 1] = NULL;
}

void run_options_apply(const char *option, SpecFlags *flags)
{
    g_auto(GStrv) halves = g_strsplit(option + strlen("--"), " ", 2);
    const char *name = halves[0], *value = halves[1] ? halves[1] : "true";
    if (g_str_equal(name, "parameter")) {
        append(&flags->parameters, value);
    } else if (g_str_equal(name, "env")) {
        append(&flags->env, value);
    } else if (g_str_equal(name, "benchmark-name")) {
        append(&flags->benchmark_names, value);
    } else if (g_str_equal(name, "ssh")) {
        append(&flags->ssh, value);
    } else if (g_str_equal(name, "systems")) {
        g_free(flags->systems);
        flags->systems = g_strdup(value);
    } else if (g_str_equal(name, "local")) {
        flags->local = TRUE;
    } else {
        spec_flags_set(flags, name, value);
        flags->shell |= g_str_equal(name, "interpreter");
    }
}
