/* The commands' part of the man page. */

#include "cli/commands.h"

#include <stdio.h>

/* So that roff takes none of it for a request, and what is copied from the page can be typed. */
static void print_escaped(const char *text)
{
    static const char *const escapes[128] = {
        ['\\'] = "\\e",  ['-'] = "\\-",   ['\''] = "\\(aq", ['"'] = "\\(dq",
        ['`'] = "\\(ga", ['~'] = "\\(ti", ['^'] = "\\(ha"};
    fputs("\\&", stdout);
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        if (character >= G_N_ELEMENTS(escapes))
            printf("\\[u%04X]", character);
        else if (escapes[character])
            fputs(escapes[character], stdout);
        else
            putchar(*text);
    }
}

static void print_line(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    print_escaped(text);
    puts(after);
}

static void print_flag(const GOptionEntry *flag)
{
    puts(".TP");
    if (flag->short_name)
        printf("\\fB\\-%c\\fR, ", flag->short_name);
    fputs("\\fB\\-\\-", stdout);
    print_escaped(flag->long_name);
    print_line(flag->arg_description ? " \\fI" : "", flag->arg_description ? flag->arg_description : "",
               "\\fR");
    print_line("", flag->description, "");
}

/* In a command's details, an indented line stands alone, and the others are paragraphs. */
static void print_details(const char *details)
{
    g_auto(GStrv) lines = g_strsplit(details, "\n", -1);
    bool in_paragraph = false;
    for (char **line = lines; *line; line++) {
        if (**line && !in_paragraph)
            puts(".PP");
        in_paragraph = **line;
        if (**line == ' ')
            print_line(".nf\n", *line, "\n.fi");
        else if (**line)
            print_line("", *line, "");
    }
}

static void print_command(const Command *command)
{
    g_autofree char *name = g_strchomp(g_strconcat("varscope ", command->name, NULL));
    g_autofree char *heading = g_strchomp(g_strjoin(" ", name, command->usage, NULL));
    print_line(".SS \"", heading, "\"");
    print_line(
        "", command->summary ? command->summary : "Open the dashboard, on the store or on files of results",
        ".");
    if (command->details)
        print_details(command->details);
    g_autoptr(GArray) flags = cli_flags(command);
    for (const GOptionEntry *flag = (const void *)flags->data; flag->long_name; flag++)
        if (!g_str_equal(flag->long_name, "store")) /* the page has it once, for all */
            print_flag(flag);
}

void manual_print_commands(const Command *const *commands)
{
    for (; *commands; commands++) {
        for (const Command *const *subject = (*commands)->subjects; subject && *subject; subject++)
            print_command(*subject);
        if ((*commands)->summary && !(*commands)->subjects)
            print_command(*commands);
    }
    print_command(&command_dashboard);
}
