#include "ui/dialogs/new_campaign.h"

#include "base/error.h"
#include "base/unpack.h"
#include "base/yaml.h"
#include "golang/packages.h"
#include "spec/words.h"
#include "ui/dialogs/campaigns.h"
#include "ui/dialogs/folders.h"
#include "ui/dialogs/import.h"
#include "ui/dialogs/revisions.h"
#include "ui/dialogs/run_options.h"
#include "ui/dialogs/steering.h"
#include "ui/widgets/picker.h"

/* Where a newcomer should begin. */
#define FIRST_EXAMPLE "tour.yaml"

typedef enum {
    ENTRY_COMMANDS,
    ENTRY_GO,
    ENTRY_FILE,
    ENTRY_RESULTS,
    ENTRY_FOLDER,
    ENTRY_REVISIONS,
    ENTRY_OPTION
} EntryKind;

typedef struct {
    App *app;
    char *folder;  /* relative to the working directory where it can be, so that errors are short */
    char *go_root; /* of the Go project that the folder is in, or NULL */
    GPtrArray *files, *results, *folders, *examples; /* names, sorted */
    GPtrArray *commands;                             /* those added with Tab */
    GPtrArray *options;                              /* see run_options.h */
    bool in_repository;
    SpecFlags flags; /* that choose revisions */
} Launcher;

static bool names_results(const char *name)
{
    static const char *const extensions[] = {".csv",   ".tsv", ".json", ".jsonl", ".txt",
                                             ".bench", ".log", ".data", NULL};
    g_autofree char *unpacked = unpacked_name(name), *lower = g_ascii_strdown(unpacked, -1);
    const char *extension = strrchr(lower, '.');
    return extension && g_strv_contains(extensions, extension);
}

static int compare_names(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    const int precedence = g_str_equal(second, FIRST_EXAMPLE) - g_str_equal(first, FIRST_EXAMPLE);
    return precedence ? precedence : strcmp(first, second);
}

/* A folder that cannot be read has none. */
static GPtrArray *list_files(const char *folder, bool (*is_wanted)(const char *name))
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (*name != '.' && is_wanted(name))
            g_ptr_array_add(names, g_strdup(name));
    g_ptr_array_sort(names, compare_names);
    return names;
}

static void leave_folder(Launcher *launcher)
{
    g_clear_pointer(&launcher->files, g_ptr_array_unref);
    g_clear_pointer(&launcher->results, g_ptr_array_unref);
    g_clear_pointer(&launcher->folders, g_ptr_array_unref);
    g_clear_pointer(&launcher->folder, g_free);
    g_clear_pointer(&launcher->go_root, g_free);
}

static void enter_folder(Launcher *launcher, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    leave_folder(launcher);
    launcher->folder = folders_shorten(whole);
    launcher->go_root = go_project_root(whole);
    launcher->in_repository = revisions_are_at_hand(whole);
    launcher->files = list_files(whole, yaml_has_extension);
    launcher->results = list_files(whole, names_results);
    launcher->folders = folders_list(whole);
}

/* A file that is no program, and is not named like one. */
static bool holds_results(const char *typed, const char *path)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return false;
    g_autofree char *program = g_find_program_in_path(strchr(typed, '/') ? path : typed);
    return !program || names_results(typed);
}

static void offer_typed(const Launcher *launcher, const char *typed, GPtrArray *choices)
{
    g_autofree char *path = folders_resolve(launcher->folder, typed);
    const guint count = launcher->commands->len + (*typed != '\0');
    const bool may_be_path = *typed && launcher->commands->len == 0;
    if (may_be_path && yaml_has_extension(typed) &&
        (!strchr(typed, ' ') || g_file_test(path, G_FILE_TEST_EXISTS))) {
        if (choices->len == 0) /* else it is listed already */
            choices_add(choices, typed, _("campaign file"), path, ENTRY_FILE);
    } else if (may_be_path && holds_results(typed, path)) {
        if (strchr(typed, '/') || !names_results(typed)) /* else it is listed */
            choices_add(choices, typed, _("results to open"), path, ENTRY_RESULTS);
    } else if (may_be_path && strchr(typed, '/') && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        choices_add(choices, typed, _("folder"), path, ENTRY_FOLDER);
    } else if (count > 0) {
        g_autofree char *label =
            launcher->commands->len == 0
                ? g_strdup_printf(_("Measure: %s"), typed)
                : g_strdup_printf(ngettext("Measure %u command", "Measure these %u commands", count), count);
        choices_add(choices, label, words_need_shell(typed) ? _("through the shell") : _("command"), typed,
                    ENTRY_COMMANDS);
    }
}

static void offer_names(GPtrArray *choices, const char *typed, const char *folder, const GPtrArray *names,
                        EntryKind kind, const char *note)
{
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!typed_matches(typed, name))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *label = g_strconcat(name, kind == ENTRY_FOLDER ? "/" : "", NULL);
        choices_add(choices, label, note, path, kind);
    }
}

static void offer_go(const Launcher *launcher, const char *typed, GPtrArray *choices)
{
    if (!launcher->go_root)
        return;
    g_autofree char *name = g_path_get_basename(launcher->go_root);
    g_autofree char *label = g_strdup_printf(_("All the Go benchmarks of %s"), name);
    g_autofree char *pattern = g_build_filename(launcher->go_root, "...", NULL);
    if (typed_matches(typed, label))
        choices_add(choices, label, _("Go project"), pattern, ENTRY_GO);
}

/* A single word that names no program is most likely part of a file's name. */
static bool is_search(const char *typed)
{
    g_autofree char *program = g_find_program_in_path(typed);
    return !program && !strpbrk(typed, " /");
}

static void list_entries(void *data, const char *typed, GPtrArray *choices)
{
    const Launcher *launcher = data;
    if (*typed == '-') {
        run_options_offer(typed, ENTRY_OPTION, choices);
        return;
    }
    const bool typed_first = launcher->commands->len > 0 || !is_search(typed);
    if (typed_first)
        offer_typed(launcher, typed, choices);
    if (launcher->commands->len > 0)
        return;
    offer_names(choices, typed, launcher->folder, launcher->files, ENTRY_FILE, _("campaign file"));
    offer_go(launcher, typed, choices);
    const char *revisions =
        launcher->flags.values ? _("Choose other revisions") : _("Compare git revisions, or bisect");
    if (launcher->in_repository && typed_matches(typed, revisions))
        choices_add(choices, revisions, "git", "", ENTRY_REVISIONS);
    offer_names(choices, typed, launcher->app->sources->examples, launcher->examples, ENTRY_FILE,
                _("example"));
    offer_names(choices, typed, launcher->folder, launcher->results, ENTRY_RESULTS, _("results to open"));
    offer_names(choices, typed, launcher->folder, launcher->folders, ENTRY_FOLDER, _("folder"));
    if (!typed_first)
        offer_typed(launcher, typed, choices);
}

static SpecFlags gather_flags(const Launcher *launcher, bool shell)
{
    SpecFlags flags = {g_strdupv(launcher->flags.values), .shell = shell};
    for (guint i = 0; i < launcher->options->len; i++)
        run_options_apply(launcher->options->pdata[i], &flags);
    return flags;
}

static void start_commands(const Launcher *launcher, const char *last)
{
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_ptr_array_extend(commands, launcher->commands, NULL, NULL);
    if (*last)
        g_ptr_array_add(commands, (char *)last);
    /* All or none, so that they bear the same cost of starting. */
    bool shell = false;
    for (guint i = 0; i < commands->len; i++)
        shell |= words_need_shell(commands->pdata[i]);
    g_ptr_array_add(commands, NULL);
    steering_start_commands(launcher->app, (const char *const *)commands->pdata,
                            gather_flags(launcher, shell));
}

/* It stays open until the campaign has started, so that a mistake can be mended. */
static PickerNext choose_entry(void *data, const Choice *choice)
{
    Launcher *launcher = data;
    if (choice->number == ENTRY_OPTION) {
        /* Given again, one is taken back. */
        guint index;
        if (g_ptr_array_find_with_equal_func(launcher->options, choice->value, g_str_equal, &index))
            g_ptr_array_remove_index(launcher->options, index);
        else if (*choice->value)
            g_ptr_array_add(launcher->options, g_strdup(choice->value));
        return *choice->value ? PICKER_RESTART : PICKER_STAY;
    }
    if (choice->number == ENTRY_FOLDER)
        enter_folder(launcher, choice->value);
    else if (choice->number == ENTRY_REVISIONS)
        revisions_dialog_open(launcher->app, &launcher->flags);
    else if (choice->number == ENTRY_RESULTS)
        import_dialog_open(launcher->app, choice->value);
    else if (choice->number == ENTRY_FILE)
        steering_start_file(launcher->app, choice->value, gather_flags(launcher, false));
    else if (choice->number == ENTRY_GO)
        steering_start_commands(launcher->app, (const char *const[]){choice->value, NULL},
                                gather_flags(launcher, false));
    else
        start_commands(launcher, choice->value);
    return choice->number == ENTRY_FOLDER || choice->number == ENTRY_REVISIONS ? PICKER_RESTART : PICKER_STAY;
}

static PickerNext add_command(void *data, const Choice *choice)
{
    Launcher *launcher = data;
    if (choice->number != ENTRY_COMMANDS || !*choice->value)
        return PICKER_STAY;
    g_ptr_array_add(launcher->commands, g_strdup(choice->value));
    return PICKER_RESTART;
}

static void introduce(void *data, Document *document)
{
    const Launcher *launcher = data;
    g_autofree char *revisions = revisions_describe_choice(&launcher->flags);
    document_paragraph(document, STYLE_ACCENT, revisions);
    g_autoptr(GString) options = g_string_new(NULL);
    for (guint i = 0; i < launcher->options->len; i++)
        g_string_append_printf(options, "%s%s", i ? "   " : "", (const char *)launcher->options->pdata[i]);
    document_paragraph(document, STYLE_ACCENT, options->len ? options->str : NULL);
    for (guint i = 0; i < launcher->commands->len; i++)
        document_print(document, STYLE_STRONG, "%u  %s", i + 1, (const char *)launcher->commands->pdata[i]);
    if (launcher->commands->len > 0)
        return;
    if (*launcher->folder)
        document_print(document, STYLE_PLAIN,
                       _("Type a command to measure, or choose a campaign or results in %s."),
                       launcher->folder);
    else
        document_paragraph(document, STYLE_PLAIN,
                           _("Type a command to measure, or choose a campaign file or results."));
}

static void free_launcher(void *data)
{
    Launcher *launcher = data;
    leave_folder(launcher);
    spec_flags_clear(&launcher->flags);
    g_ptr_array_unref(launcher->examples);
    g_ptr_array_unref(launcher->commands);
    g_ptr_array_unref(launcher->options);
    g_free(launcher);
}

void launcher_open(App *app, G_GNUC_UNUSED Input input)
{
    static const PickerType type = {
        .title = N_("New campaign"),
        .placeholder = N_("such as: gzip -9 -c input.txt, or first a flag: --runs 30"),
        .verb = N_("start"),
        .width = 70,
        .rows = 10,
        .list = list_entries,
        .choose = choose_entry,
        .introduce = introduce,
        .tab_verb = N_("add another command"),
        .tab = add_command,
        .free = free_launcher,
    };
    Launcher *launcher = g_new(Launcher, 1);
    *launcher = (Launcher){app, .examples = list_files(app->sources->examples, yaml_has_extension),
                           .commands = g_ptr_array_new_with_free_func(g_free),
                           .options = g_ptr_array_new_with_free_func(g_free)};
    enter_folder(launcher, ".");
    app_open_dialog(app, dialog_picker(&type, launcher));
}
