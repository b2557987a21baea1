/* The commands whose second word is a subject, as in "train distribution". Each subject is a Command of its
 * own, named by both words, with its own flags. */
#include "cli/commands.h"

static const Command *const train_subjects[] = {&command_train_distribution, &command_train_stability, NULL};
static const Command *const study_subjects[] = {&command_study_distribution, &command_study_stability, NULL};

static const char *subject_word(const Command *subject)
{
    return strchr(subject->name, ' ') + 1;
}

/* The first word that names a subject, which flags may come before; 0 if there is none. */
static int find_subject(const Invocation *call, const Command *const *subjects, const Command **found)
{
    for (int i = 1; i < call->argc; i++) {
        if (g_str_equal(call->argv[i - 1], "--store"))
            continue;
        for (const Command *const *subject = subjects; *subject; subject++)
            if (g_str_equal(call->argv[i], subject_word(*subject))) {
                *found = *subject;
                return i;
            }
    }
    return 0;
}

static ExitStatus list_subjects(const Invocation *call, const Command *const *subjects, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    for (const Command *const *subject = subjects; *subject; subject++)
        g_string_append_printf(list, "\n  varscope %s %s\n      %s", (*subject)->name, (*subject)->usage,
                               _((*subject)->summary));
    const char *const *words = (const char *const *)call->argv;
    if (g_strv_contains(words, "--help") || g_strv_contains(words, "-h")) {
        cli_print(_("Usage:%s\n\nEach takes --help, which lists its flags, --store FILE among them.\n"),
                  list->str);
        return EXIT_DONE;
    }
    error_set(error, ERROR_INPUT, _("\"%s\" takes one of these subjects:%s"), call->command->name, list->str);
    return EXIT_USAGE;
}

static ExitStatus run_subject(Invocation *call, GError **error)
{
    const Command *const *subjects = call->command->subjects;
    const int position = find_subject(call, subjects, &call->command);
    if (!position)
        return list_subjects(call, subjects, error);
    memmove(call->argv + position, call->argv + position + 1,
            (size_t)(call->argc-- - position) * sizeof(char *));
    g_autofree char *program = g_strconcat("varscope ", call->command->name, NULL);
    g_set_prgname(program);
    return call->command->run(call, error);
}

const Command command_train = {.name = "train",
                               .summary = N_("Learn a model from measured benchmarks"),
                               .subjects = train_subjects,
                               .run = run_subject};

const Command command_study = {.name = "study",
                               .summary = N_("Compare models on held-out benchmarks"),
                               .subjects = study_subjects,
                               .run = run_subject};
