#include "cli/cli.h"

#include "base/advice.h"
#include "base/json.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/units.h"
#include "measure/supervisor.h"
#include "render/glyphs.h"

#include <locale.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_SEED = 1, DEFAULT_WIDTH = 100, PROGRESS_INTERVAL_MS = 200 };

static bool check_argument_count(const Invocation *call, GError **error)
{
    const Command *command = call->command;
    if (call->argument_count < command->min_arguments)
        return error_set(error, ERROR_INPUT, _("an argument is missing; usage: varscope %s %s"),
                         command->name, command->usage);
    if (call->argument_count > command->max_arguments)
        return error_set(error, ERROR_INPUT, _("unexpected argument \"%s\"; usage: varscope %s %s"),
                         call->arguments[command->max_arguments], command->name, command->usage);
    return true;
}

static void append_flags(GArray *flags, const GOptionEntry *entries)
{
    for (; entries && entries->long_name; entries++)
        g_array_append_vals(flags, entries, 1);
}

static size_t length_gap(const char *a, const char *b)
{
    return MAX(strlen(a), strlen(b)) - MIN(strlen(a), strlen(b));
}

/* The nearest is a misspelling of it, or else the closest in length that holds it or is part of it. */
static bool fail_unknown_flag(const char *word, const GOptionEntry *flags, GError **error)
{
    enum { SHORTEST_PART = 3 };
    const char *typed = word + strspn(word, "-"), *related = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GOptionEntry *flag = flags; flag->long_name; flag++) {
        const char *name = flag->long_name;
        g_ptr_array_add(names, (void *)name);
        if ((strstr(name, typed) || strstr(typed, name)) &&
            MIN(strlen(name), strlen(typed)) >= SHORTEST_PART &&
            (!related || length_gap(name, typed) < length_gap(related, typed)))
            related = name;
    }
    g_ptr_array_add(names, "help");
    g_ptr_array_add(names, NULL);
    const char *misspelt = strlen(typed) > 1 ? text_suggest(typed, (const char *const *)names->pdata) : NULL;
    if (misspelt || related)
        return error_set(error, ERROR_INPUT, _("unknown flag %s; did you mean --%s?"), word,
                         misspelt ? misspelt : related);
    return error_set(error, ERROR_INPUT, _("unknown flag %s; \"%s --help\" lists them"), word,
                     g_get_prgname());
}

/* The parser would suggest nothing for an unknown flag, and drop the value of --switch=VALUE without a word.
 */
static bool check_flags(const Invocation *call, const GOptionEntry *flags, GError **error)
{
    static const char *const helps[] = {"-h", "-?", "--help", "--help-all", NULL};
    for (int i = 1; i < call->argc && !g_str_equal(call->argv[i], "--"); i++) {
        const char *word = call->argv[i];
        if (word[0] != '-' || !word[1] || g_strv_contains(helps, word))
            continue;
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        const GOptionEntry *flag = cli_find_flag(flags, name);
        const bool has_value = word[strlen(name)] == '=';
        if (!flag)
            return fail_unknown_flag(name, flags, error);
        if (flag->arg == G_OPTION_ARG_NONE && has_value)
            return error_set(error, ERROR_INPUT,
                             _("%s takes no value, so \"%s\" cannot be honoured; see \"%s --help\""), name,
                             word + strlen(name) + 1, g_get_prgname());
        i += flag->arg != G_OPTION_ARG_NONE && !has_value;
    }
    return true;
}

const GOptionEntry *cli_find_flag(const GOptionEntry *flags, const char *word)
{
    for (; flags->long_name; flags++)
        if (cli_word_names_flag(word, flags))
            return flags;
    return NULL;
}

bool cli_word_names_flag(const char *word, const GOptionEntry *flag)
{
    return (g_str_has_prefix(word, "--") && g_str_equal(word + 2, flag->long_name)) ||
           (flag->short_name && g_str_equal(word, ((char[]){'-', flag->short_name, '\0'})));
}

/* The parser would also keep only the last value of a repeated flag, so it is made to gather them all. */
static bool parse_flags(Invocation *call, const GArray *flags, GError **error)
{
    const GOptionEntry *wanted = (const void *)flags->data;
    if (!check_flags(call, wanted, error))
        return false;
    g_autofree GStrv *values = g_new0(GStrv, flags->len);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, flags->len + 2);
    for (guint i = 0; i < flags->len; i++) {
        entries[i] = wanted[i];
        if (wanted[i].arg == G_OPTION_ARG_FILENAME) {
            entries[i].arg = G_OPTION_ARG_FILENAME_ARRAY;
            entries[i].arg_data = &values[i];
        }
    }
    entries[flags->len] =
        (GOptionEntry){G_OPTION_REMAINING, .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &call->arguments};

    g_autoptr(GOptionContext) context = g_option_context_new(call->command->usage);
    g_option_context_set_translation_domain(context, GETTEXT_PACKAGE);
    g_option_context_set_summary(context, call->command->summary);
    g_option_context_set_description(context, call->command->details);
    g_option_context_add_main_entries(context, entries, GETTEXT_PACKAGE);
    g_autoptr(GError) cause = NULL;
    g_set_print_handler(cli_print_help); /* the parser prints --help with g_print, and exits */
    if (!g_option_context_parse(context, &call->argc, &call->argv, &cause))
        return error_set(error, ERROR_INPUT, _("%s; see \"%s --help\""), cause->message, g_get_prgname());

    bool sound = true;
    for (guint i = 0; i < flags->len; i++) {
        g_auto(GStrv) given = values[i];
        if (!given)
            continue;
        for (char **other = given + 1; *other && sound; other++)
            sound = g_str_equal(*other, given[0]) ||
                    error_set(error, ERROR_INPUT,
                              _("--%s takes one value, and was given \"%s\" and \"%s\"; leave one out"),
                              wanted[i].long_name, given[0], *other);
        *(char **)wanted[i].arg_data = g_strdup(given[0]);
    }
    return sound;
}

bool cli_parse(Invocation *call, const GOptionEntry *options, GError **error)
{
    const Command *command = call->command;
    g_autofree char *seed = NULL;
    const GOptionEntry common[] = {{"store", 0, 0, G_OPTION_ARG_FILENAME, &call->store_path,
                                    N_("Use this store of results"), N_("FILE")},
                                   {0}};
    const GOptionEntry json[] = {{"json", 0, 0, G_OPTION_ARG_NONE, &call->json, N_("Print JSON"), NULL}, {0}};
    const GOptionEntry seeded[] = {
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed, N_("Seed the random numbers (default 1)"), "N"}, {0}};

    g_autoptr(GArray) flags =
        call->flags ? g_array_ref(call->flags) : g_array_new(TRUE, FALSE, sizeof(GOptionEntry));
    append_flags(flags, options);
    append_flags(flags, command->prints_results ? json : NULL);
    append_flags(flags, command->seeded ? seeded : NULL);
    append_flags(flags, common);
    if (call->flags)
        return error_set(error, ERROR_INPUT, "only the flags were asked for");

    if (!parse_flags(call, flags, error))
        return false;
    if (call->json) /* JSON holds some messages, and is the same in every locale */
        setlocale(LC_MESSAGES, "C");
    if (!call->arguments)
        call->arguments = g_new0(char *, 1);
    call->argument_count = g_strv_length(call->arguments);
    g_autofree char *usual_store = paths_default_store();
    if (!call->store_path)
        call->store_path = g_strdup(usual_store);
    /* What a supervisor says is stored, and may be read through another path. */
    if (!g_str_equal(call->store_path, usual_store) && !g_str_equal(command->name, SUPERVISOR_COMMAND))
        advice_set_store(call->store_path);
    call->seed = DEFAULT_SEED;
    call->seed_given = seed != NULL;
    if (seed && !g_ascii_string_to_unsigned(seed, 10, 0, G_MAXINT64, &call->seed, NULL))
        return error_set(error, ERROR_INPUT, _("--seed takes a whole number from 0 up, not \"%s\""), seed);
    for (const GOptionEntry *flag = options; flag && flag->long_name; flag++) {
        if (!g_str_equal(flag->long_name, "output"))
            continue;
        char *one[] = {*(char **)flag->arg_data, NULL};
        for (char **output = flag->arg == G_OPTION_ARG_FILENAME_ARRAY ? *(char ***)flag->arg_data : one;
             output && *output; output++)
            if (!store_check_output(call->store_path, *output, error))
                return false;
    }
    return check_argument_count(call, error);
}

ExitStatus cli_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(VARSCOPE_ERROR, ERROR_INPUT, format, arguments));
    va_end(arguments);
    return EXIT_USAGE;
}

/* A command's table of flags points into its local variables, so it is started, and stops in cli_parse. */
GArray *cli_flags(const Command *command)
{
    Invocation call = {.command = command, .flags = g_array_new(TRUE, FALSE, sizeof(GOptionEntry))};
    g_autoptr(GError) stopped = NULL;
    command->run(&call, &stopped);
    return call.flags;
}

bool cli_parse_rule(const char *measure, const char *threshold, StabilityRule *rule, GError **error)
{
    if (threshold &&
        !(units_parse_percent(threshold, &rule->threshold_percent, NULL) && rule->threshold_percent > 0))
        return error_set(error, ERROR_INPUT,
                         _("--threshold takes a percentage above 0, such as 3%%, not \"%s\""), threshold);
    if (measure && !measure_from_name(measure, &rule->measure))
        return error_set(error, ERROR_INPUT, _("--measure takes rciw_mj, rciw_boot or rmad, not \"%s\""),
                         measure);
    return true;
}

char *cli_command_line(const Invocation *call, const char *command, const char *argument)
{
    g_autofree char *usual_store = paths_default_store();
    const bool names_store = !g_str_equal(call->store_path, usual_store);
    const char *const words[] = {command, argument, names_store ? "--store" : NULL,
                                 names_store ? call->store_path : NULL};
    g_autoptr(GString) line = g_string_new("varscope");
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autofree char *quoted = words[i] ? text_quote_word(words[i]) : NULL;
        if (quoted)
            g_string_append_printf(line, " %s", quoted);
    }
    return text_safe(line->str);
}

Store *cli_store(Invocation *call, GError **error)
{
    if (!call->store)
        call->store = store_open(call->store_path, error);
    return call->store;
}

static void write_text(FILE *stream, const char *text)
{
    g_autofree char *plain = g_get_charset(NULL) ? NULL : glyphs_to_ascii(text);
    fputs(plain ? plain : text, stream);
}

void cli_print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    write_text(stdout, text);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *safe = text_safe_lines(message);
    g_autofree char *line = g_strdup_printf("varscope: %s\n", safe);
    fflush(stdout); /* where both go to one place, the message stays after what came before it */
    write_text(stderr, line);
}

void cli_print_json(json_object *root)
{
    puts(json_pretty(root));
    json_object_put(root);
}

static size_t terminal_width(int fd)
{
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : DEFAULT_WIDTH;
}

size_t cli_width(void)
{
    struct stat output;
    const bool piped = fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode);
    return terminal_width(piped ? STDERR_FILENO : STDOUT_FILENO);
}

void cli_print_help(const char *text)
{
    enum { NARROWEST_HELP = 24 };
    const size_t width = isatty(STDOUT_FILENO) ? terminal_width(STDOUT_FILENO) : G_MAXSIZE;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) out = g_string_new(NULL);
    for (char **line = lines; *line; line++) {
        if (text_width(*line) <= width) {
            g_string_append_printf(out, "%s%s", *line, line[1] ? "\n" : "");
            continue;
        }
        const char *gap = g_strrstr(*line, "  ");
        g_autofree char *lead = g_strndup(*line, gap ? (size_t)(gap - *line) + 2 : 0);
        g_autoptr(GString) paragraph = g_string_new(*line + strlen(lead));
        while (!gap && line[1] && *line[1] && *line[1] != ' ')
            g_string_append_printf(paragraph, " %s", *++line);
        const size_t indent = text_width(lead);
        g_auto(GStrv) parts = text_wrap(paragraph->str, MAX(width, indent + NARROWEST_HELP) - indent);
        for (char **part = parts; *part; part++)
            g_string_append_printf(out, "%-*s%s\n", (int)indent, part == parts ? lead : "", *part);
    }
    write_text(stdout, out->str);
}

void cli_show_progress(const char *line)
{
    if (!isatty(STDERR_FILENO))
        return;
    g_autofree char *fitted = text_shorten(line ? line : "", terminal_width(STDERR_FILENO) - 1);
    g_autofree char *text = g_strdup_printf("\r%s\033[K", fitted);
    write_text(stderr, text);
}

/* There is one line of progress, which a thread of its own draws while this one works. */
static struct {
    Progress progress;
    GThread *thread;
    GAsyncQueue *ended;
} meter;

static void *draw_meter(void *label)
{
    while (!g_async_queue_timeout_pop(meter.ended, PROGRESS_INTERVAL_MS * G_TIME_SPAN_MILLISECOND)) {
        g_autofree char *line =
            g_strdup_printf("%s %3.0f%%", (char *)label, 100 * progress_fraction(&meter.progress));
        cli_show_progress(line);
    }
    cli_show_progress(NULL);
    return NULL;
}

Progress *cli_progress_begin(const char *label)
{
    meter.progress.done = meter.progress.total = 0;
    meter.ended = g_async_queue_new();
    meter.thread =
        isatty(STDERR_FILENO) ? g_thread_try_new("progress", draw_meter, (char *)label, NULL) : NULL;
    return meter.thread ? &meter.progress : NULL;
}

void cli_progress_end(void)
{
    g_async_queue_push(meter.ended, &meter);
    g_clear_pointer(&meter.thread, g_thread_join);
    g_async_queue_unref(meter.ended);
}
