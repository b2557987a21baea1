/* The words that the shells' completions offer. */

#include "base/paths.h"
#include "base/text.h"
#include "cli/commands.h"
#include "spec/events.h"
#include "spec/spec.h"
#include "store/search.h"
#include "view/export.h"

#include <stdio.h>

typedef struct {
    char *const *words;
    size_t last;       /* the index of the word to complete */
    const char *typed; /* the part of it that an offer replaces; what is before that stays */
} Line;

static void offer(const Line *line, const char *word, const char *description)
{
    const char *whole = line->words[line->last];
    if (g_str_has_prefix(word, line->typed))
        printf("%.*s%s\t%s\n", (int)(line->typed - whole), whole, word, description);
}

static void offer_each(const Line *line, const char *const *words)
{
    for (; *words; words++)
        offer(line, *words, "");
}

static const char *last_word(const Command *command)
{
    const char *space = strrchr(command->name, ' ');
    return space ? space + 1 : command->name;
}

static void offer_commands(const Line *line, const Command *const *commands)
{
    for (; *commands; commands++)
        if ((*commands)->summary)
            offer(line, last_word(*commands), _((*commands)->summary));
}

/* The first of `commands` that the line names, or NULL. */
static const Command *find_named(const Line *line, const Command *const *commands)
{
    for (size_t i = 0; i < line->last; i++)
        for (const Command *const *command = commands; *command; command++)
            if (g_str_equal(line->words[i], last_word(*command)) &&
                (i == 0 || !g_str_equal(line->words[i - 1], "--store")))
                return *command;
    return NULL;
}

static char *chosen_store(const Line *line)
{
    for (size_t i = 0; i < line->last; i++) {
        if (g_str_equal(line->words[i], "--store"))
            return g_strdup(line->words[i + 1]);
        if (g_str_has_prefix(line->words[i], "--store="))
            return g_strdup(strchr(line->words[i], '=') + 1);
    }
    return paths_default_store();
}

static void offer_campaigns(Line *line)
{
    if (g_str_has_prefix(line->typed, "campaign:"))
        line->typed = strchr(line->typed, ':') + 1;
    /* Opening a store would create it. */
    g_autofree char *path = chosen_store(line);
    g_autoptr(Store) store = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? store_open(path, NULL) : NULL;
    g_autoptr(GPtrArray) names = store ? store_names(store, SERIES_BY_CAMPAIGN, SIZE_MAX, NULL) : NULL;
    for (guint i = 0; names && i < names->len; i++) {
        g_autofree char *safe = text_safe(names->pdata[i]);
        if (g_str_equal(safe, names->pdata[i]))
            offer(line, safe, "");
    }
}

/* Whether a usage or a flag's placeholder, which may be NULL, holds one of these words. */
static bool mentions(const char *text, const char *pattern)
{
    return text && g_regex_match_simple(pattern, text, 0, 0);
}

static void complete_value(Line *line, const GOptionEntry *flag)
{
    const char *placeholder = flag->arg_description;
    puts(mentions(placeholder, "FILE|DIR|CMD|WHERE") ? "files"
         : mentions(placeholder, "HOST")             ? "hosts"
                                                     : "nothing");
    if (g_str_equal(flag->long_name, "counters")) {
        g_auto(GStrv) sets = events_set_names();
        offer_each(line, (const char *const *)sets);
        offer(line, EVENTS_NONE, "");
    } else if (g_str_equal(flag->long_name, "measure")) {
        offer_each(line, measure_names);
    } else if (g_str_equal(flag->long_name, "predicted-unstable")) {
        offer_each(line, stop_predicted_names);
    } else if (mentions(placeholder, "FORMAT")) {
        for (const ExportFormat *format = export_formats; format->name; format++)
            offer(line, format->name, "");
    } else if (g_str_equal(flag->long_name, "in")) {
        offer_campaigns(line);
    }
}

/* The flag whose value is being typed, as in "--flag VALUE" or "--flag=VALUE"; or NULL. */
static const GOptionEntry *find_open_flag(Line *line, const GArray *flags)
{
    const char *equals = line->typed[0] == '-' ? strchr(line->typed, '=') : NULL;
    g_autofree char *word = equals ? g_strndup(line->typed, (size_t)(equals - line->typed))
                                   : g_strdup(line->last > 0 ? line->words[line->last - 1] : "");
    for (const GOptionEntry *flag = (const void *)flags->data; flag->long_name; flag++)
        if (flag->arg != G_OPTION_ARG_NONE && cli_word_names_flag(word, flag)) {
            line->typed = equals ? equals + 1 : line->typed;
            return flag;
        }
    return NULL;
}

static void complete_flag(const Line *line, const Command *command, const GArray *flags)
{
    puts("nothing");
    for (const GOptionEntry *flag = (const void *)flags->data; flag->long_name; flag++) {
        g_autofree char *word = g_strconcat("--", flag->long_name, NULL);
        offer(line, word, _(flag->description));
    }
    offer(line, "--help", _("Show how to use it"));
    if (command == &command_dashboard)
        offer(line, "--version", _("Show the version"));
}

void complete_print(const Command *const *commands, char *const *words, size_t count)
{
    Line line = {.words = words, .last = count - 1, .typed = words[count - 1]};
    const Command *command = find_named(&line, commands);
    if (command && command->subjects) {
        commands = command->subjects;
        command = find_named(&line, commands);
        if (!command) {
            puts("nothing");
            offer_commands(&line, commands);
            return;
        }
    }
    command = command ? command : &command_dashboard;

    g_autoptr(GArray) flags = cli_flags(command);
    const GOptionEntry *flag = find_open_flag(&line, flags);
    if (flag) {
        complete_value(&line, flag);
    } else if (line.typed[0] == '-') {
        complete_flag(&line, command, flags);
    } else {
        /* compare's A and B are campaigns or files. */
        puts(mentions(command->usage, "FILE|DIR|\\.csv|\\bA\\b") ? "files" : "nothing");
        if (command == &command_dashboard)
            offer_commands(&line, commands);
        else if (mentions(command->usage, "CAMPAIGN|\\bA\\b"))
            offer_campaigns(&line);
    }
}
