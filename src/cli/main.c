#include "base/bundle.h"
#include "base/paths.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/import_flags.h"

#include <errno.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <stdio.h>

/* In the order of --help. */
// clang-format off
static const Command *const commands[] = {
    &command_run,
    &command_status,
    &command_pause,
    &command_resume,
    &command_stop,
    &command_change,
    &command_report,
    &command_compare,
    &command_history,
    &command_bisect,
    &command_plan,
    &command_import,
    &command_export,
    &command_leave_out,
    &command_rename,
    &command_note,
    &command_rerun,
    &command_delete,
    &command_calibrate,
    &command_train,
    &command_predict,
    &command_study,
    &command_scan,
    &command_doctor,
    /* The end of the list. */
    &command_supervise,
    NULL,
};
// clang-format on

static void print_help(void)
{
    g_autoptr(GString) help =
        g_string_new(_("Measure whole run-time distributions, and know whether to trust them.\n\n"
                       "Usage:\n"
                       "  varscope                       open the dashboard\n"
                       "  varscope FILE...               open other tools' results in it\n"
                       "  varscope run 'CMD' ['CMD'...]  measure commands\n"
                       "  varscope run FILE.yaml         measure a campaign\n\n"
                       "Commands:\n"));
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            g_string_append_printf(help, "  %-9s  %s\n", (*command)->name, _((*command)->summary));
    g_string_append(help, _("\nEvery command takes --help and --store FILE.\n"
                            "Exit status: 0 done, 1 a gate did not hold, 2 bad usage or input, 3 failed.\n"));
    cli_print_help(help->str);
}

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)] = {NULL};
    for (size_t i = 0; commands[i]; i++) {
        if (g_str_equal(commands[i]->name, name))
            return commands[i];
        names[i] = commands[i]->name;
    }
    const char *similar = text_suggest(name, names);
    if (similar)
        error_set(error, ERROR_INPUT, _("unknown command \"%s\"; did you mean \"%s\"?"), name, similar);
    else
        error_set(error, ERROR_INPUT, _("unknown command \"%s\"; \"varscope --help\" lists them"), name);
    return NULL;
}

/* The index of the command's name, which flags may come before; 0 if there is none, as in `... | varscope
 * --name x`. */
static int command_position(int argc, char *const *argv)
{
    for (int i = 1; i < argc; i++) {
        if (g_str_equal(argv[i], "--store") || g_str_equal(argv[i], "--seed") ||
            import_flags_include(argv[i]))
            i++;
        else if (argv[i][0] != '-')
            return i;
    }
    return 0;
}

/* In `varscope times.txt` no word is a command, nor with a misspelt flag and its value before the file. */
static bool opens_files(int argc, char *const *argv, int position)
{
    if (find_command(argv[position], NULL))
        return false;
    for (int i = position; i < argc; i++)
        if (!g_str_equal(argv[i - 1], "--store") &&
            (strpbrk(argv[i], "./") || g_file_test(argv[i], G_FILE_TEST_IS_REGULAR)) &&
            (i == position || argv[position - 1][0] == '-'))
            return true;
    return false;
}

/* A program in PATH or a script, with or without arguments, and not a file of results. */
static bool is_command_line(const char *word)
{
    char start[5] = "";
    FILE *file = g_file_test(word, G_FILE_TEST_IS_REGULAR) ? fopen(word, "re") : NULL;
    if (file) {
        const bool read = fgets(start, sizeof start, file) != NULL;
        fclose(file);
        return read && (g_str_has_prefix(start, "#!") || g_str_equal(start, "\177ELF"));
    }
    g_autofree char *first = g_strndup(word, strcspn(word, " "));
    g_autofree char *program = *first ? g_find_program_in_path(first) : NULL;
    return program != NULL;
}

/* For `varscope 'sleep 1'`. Returns true if it has set `error`. A near miss of a command is left to
 * find_command. */
static bool suggest_run(int argc, char *const *argv, int position, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)] = {NULL};
    for (size_t i = 0; commands[i]; i++)
        names[i] = commands[i]->name;
    const bool after_flag = argv[position - 1][0] == '-';
    if (text_suggest(argv[position], names) ||
        !(is_command_line(argv[position]) || (after_flag && is_command_line(argv[argc - 1]))))
        return false;
    /* Words that were not quoted, as in `varscope sleep 1`, are one command. */
    const bool unquoted = !after_flag && argv[position + 1] && !strchr(argv[position], ' ') &&
                          !is_command_line(argv[position + 1]);
    g_autoptr(GString) line = g_string_new("varscope run");
    for (int i = 1; i < (unquoted ? position + 1 : argc); i++) {
        g_autofree char *word =
            unquoted && i == position ? g_strjoinv(" ", (char **)argv + i) : g_strdup(argv[i]);
        g_autofree char *quoted = text_quote_word(word);
        g_string_append_printf(line, " %s", quoted);
    }
    error_set(error, ERROR_INPUT, _("to measure a command, use: %s"), line->str);
    return true;
}

/* Only a warning, since what is in the store can still be read. */
static void warn_if_incomplete(void)
{
    g_autofree char *data = paths_data("");
    g_autofree char *helpers = paths_helper("");
    const char *missing = !g_file_test(data, G_FILE_TEST_IS_DIR)      ? data
                          : !g_file_test(helpers, G_FILE_TEST_IS_DIR) ? helpers
                                                                      : NULL;
    if (missing)
        cli_warn(_("cannot find its own files in %s; move or unpack the whole of an installed varscope, not "
                   "the program alone"),
                 missing);
}

static ExitStatus dispatch(int argc, char **argv, GError **error)
{
    if (argc == 3 && g_str_equal(argv[1], "help")) {
        argv[1] = argv[2];
        argv[2] = "--help";
    }
    const char *first = argc > 1 ? argv[1] : "";
    if (g_str_equal(first, "--help") || g_str_equal(first, "-h") || g_str_equal(first, "help")) {
        print_help();
        return EXIT_DONE;
    }
    if (g_str_equal(first, "--version")) {
        puts(PACKAGE_STRING);
        return EXIT_DONE;
    }
    if (g_str_equal(first, "--complete") && argc > 2) {
        complete_print(commands, argv + 2, (size_t)argc - 2);
        return EXIT_DONE;
    }
    if (g_str_equal(first, "--manual")) {
        manual_print_commands(commands);
        return EXIT_DONE;
    }

    int position = command_position(argc, argv);
    if (position && suggest_run(argc, argv, position, error))
        return EXIT_USAGE;
    if (position && opens_files(argc, argv, position))
        position = 0;
    Invocation call = {.command = position ? find_command(argv[position], error) : &command_dashboard};
    if (!call.command)
        return EXIT_USAGE;
    if (call.command != &command_supervise) /* whoever started it has warned */
        warn_if_incomplete();
    g_autofree char **words = g_new0(char *, (size_t)argc + 1);
    for (int i = 0; i < argc; i++)
        if (i == 0 || i != position)
            words[call.argc++] = argv[i];
    call.argv = words;
    g_autofree char *program = g_strjoin(" ", "varscope", position ? call.command->name : NULL, NULL);
    g_set_prgname(program);

    const ExitStatus status = call.command->run(&call, error);
    g_clear_pointer(&call.store, store_close);
    g_strfreev(call.arguments);
    g_free(call.store_path);
    return status;
}

static void restore_preload(void)
{
    const char *preload = g_getenv(BUNDLE_HIDDEN_PRELOAD);
    if (preload)
        g_setenv("LD_PRELOAD", preload, TRUE);
    g_unsetenv(BUNDLE_HIDDEN_PRELOAD);
}

int main(int argc, char **argv)
{
    restore_preload();
    setlocale(LC_ALL, "");
    setlocale(LC_NUMERIC, "C"); /* files and JSON never depend on the locale */
    g_autofree char *catalogues = paths_catalogues();
    bindtextdomain(GETTEXT_PACKAGE, catalogues);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
    textdomain(GETTEXT_PACKAGE);
    gsl_set_error_handler_off(); /* it aborts; callers check results instead */

    g_autoptr(GError) error = NULL;
    const ExitStatus status = dispatch(argc, argv, &error);
    if (!error && (fflush(stdout) != 0 || ferror(stdout)))
        error_set(&error, ERROR_FAILED, _("cannot write the output: %s"), g_strerror(errno));
    if (!error)
        return (int)status;
    cli_warn("%s", error->message);
    return g_error_matches(error, VARSCOPE_ERROR, ERROR_INPUT) ? EXIT_USAGE : EXIT_FAILED;
}
