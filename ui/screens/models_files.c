/* Screen 6's dialog for choosing a CSV file. */
#include "base/error.h"
#include "ui/screens/models.h"
#include "ui/widgets/picker.h"

enum { ENTRY_TABLE, ENTRY_FOLDER };

typedef struct {
    Guide *guide;
    Topic topic;
    char *folder;
} Browser;

static char *resolve(const Browser *browser, const char *typed)
{
    return g_str_has_prefix(typed, "~/") ? g_build_filename(g_get_home_dir(), typed + 1, NULL)
                                         : g_canonicalize_filename(typed, browser->folder);
}

static int by_kind_and_name(const void *a, const void *b)
{
    const Choice *first = *(Choice *const *)a, *second = *(Choice *const *)b;
    return first->number != second->number ? (int)(first->number - second->number)
                                           : strcmp(first->label, second->label);
}

static void offer(GPtrArray *choices, const char *folder, const char *name, bool typed_in_full)
{
    g_autofree char *path = g_canonicalize_filename(name, folder), *lower = g_ascii_strdown(name, -1);
    g_autofree char *label = g_strconcat(name, "/", NULL);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        choices_add(choices, label, _("folder"), path, ENTRY_FOLDER);
    else if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
             (typed_in_full || strstr(lower, ".csv") || g_str_has_suffix(lower, ".tsv")))
        choices_add(choices, name, _("file"), path, ENTRY_TABLE);
}

/* What is typed up to its last slash is a folder, and the rest narrows that folder's list. */
static void list_entries(void *data, const char *typed, GPtrArray *choices)
{
    const char *slash = strrchr(typed, '/'), *part = slash ? slash + 1 : typed;
    g_autofree char *leading = g_strndup(typed, (size_t)(part - typed)), *folder = resolve(data, leading);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if ((*name != '.' || *part == '.') && typed_matches(part, name))
            offer(choices, folder, name, g_str_equal(part, name));
    g_ptr_array_sort(choices, by_kind_and_name);
    if (entries && typed_matches(part, ".."))
        offer(choices, folder, "..", false);
}

static PickerNext choose_entry(void *data, const Choice *choice)
{
    Browser *browser = data;
    if (choice->number == ENTRY_FOLDER) {
        g_free(browser->folder);
        browser->folder = g_strdup(choice->value);
        return PICKER_RESTART;
    }
    browser->guide->files[browser->topic] = g_intern_string(choice->value);
    browser->guide->file_choices++;
    browser->guide->cursors[STEP_DATA].selected = 0;
    browser->guide->offer_picked = true;
    g_clear_pointer(&browser->guide->offers, g_ptr_array_unref);
    return PICKER_CLOSE;
}

static void introduce(void *data, Sheet *sheet)
{
    sheet_print(sheet, STYLE_PLAIN, _("Choose a file in %s, or type a path."),
                ((const Browser *)data)->folder);
}

static void free_browser(void *data)
{
    g_free(((Browser *)data)->folder);
    g_free(data);
}

void files_open_picker(Guide *guide, Topic topic)
{
    static const PickerType type = {.title = N_("Data for the study"),
                                    .placeholder = N_("part of a name, or a path"),
                                    .verb = N_("choose"),
                                    .width = 70,
                                    .rows = 10,
                                    .list = list_entries,
                                    .choose = choose_entry,
                                    .introduce = introduce,
                                    .free = free_browser};
    const Browser browser = {
        guide, topic, guide->files[topic] ? g_path_get_dirname(guide->files[topic]) : g_get_current_dir()};
    app_open_dialog(guide->app, dialog_picker(&type, g_memdup2(&browser, sizeof browser)));
}
