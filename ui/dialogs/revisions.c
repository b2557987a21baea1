#include "ui/dialogs/revisions.h"

#include "base/error.h"
#include "git/git.h"
#include "golang/packages.h"
#include "ui/widgets/picker.h"

typedef enum { WAY_BASE, WAY_CHANGED, WAY_LIST, WAY_BISECT, WAY_ANCHOR } Way;

typedef struct {
    App *app;
    SpecFlags *flags;
    char *main_branch; /* or NULL */
} Chooser;

static void free_chooser(void *chooser)
{
    g_free(((Chooser *)chooser)->main_branch);
    g_free(chooser);
}

bool revisions_are_at_hand(const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(folder, NULL);
    for (char *end = path + strlen(path); end; end = strrchr(path, '/')) {
        *end = '\0';
        g_autofree char *mark = g_strconcat(path, "/.git", NULL);
        if (g_file_test(mark, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

static char *describe_way(Way way, const char *value)
{
    if (way == WAY_BASE)
        return g_strdup_printf(_("Compare the working tree with %s"), value);
    if (way == WAY_CHANGED)
        return g_strdup_printf(_("Compare the Go code that changed since %s"), value);
    if (way == WAY_ANCHOR)
        return g_strdup_printf(_("Measure %s too, for a history"), value);
    return g_strdup_printf(way == WAY_LIST ? _("Compare %s") : _("Find the slow commit: %s"), value);
}

char *revisions_describe_choice(const SpecFlags *flags)
{
    const char *base = spec_flags_get(flags, "base"), *anchor = spec_flags_get(flags, "anchor");
    const char *list = spec_flags_get(flags, "rev"), *build = spec_flags_get(flags, "build");
    if (!base && !anchor && !list)
        return NULL;
    g_autofree char *way =
        base     ? describe_way(spec_flags_get(flags, "only-changed") ? WAY_CHANGED : WAY_BASE, base)
        : anchor ? describe_way(WAY_ANCHOR, anchor)
                 : describe_way(spec_flags_get(flags, "bisect") ? WAY_BISECT : WAY_LIST, list);
    return build ? g_strdup_printf(_("%s, built with: %s"), way, build) : g_steal_pointer(&way);
}

static void list_builds(G_GNUC_UNUSED void *data, const char *typed, GPtrArray *choices)
{
    if (*typed)
        choices_add(choices, typed, _("shell line"), typed, 0);
    else if (g_file_test("Makefile", G_FILE_TEST_EXISTS) && !g_file_test("go.mod", G_FILE_TEST_EXISTS))
        choices_add(choices, "make", _("shell line"), "make", 0);
    choices_add(choices, _("No build"), _("Go, scripts, or as the file says"), "", 0);
}

static PickerNext choose_build(void *flags, const Choice *choice)
{
    spec_flags_set(flags, "build", *choice->value ? choice->value : NULL);
    return PICKER_CLOSE;
}

static void offer(GPtrArray *choices, Way way, const char *value)
{
    static const char *const notes[] = {[WAY_BASE] = N_("base"),
                                        [WAY_CHANGED] = N_("base"),
                                        [WAY_LIST] = N_("revisions"),
                                        [WAY_BISECT] = N_("bisect"),
                                        [WAY_ANCHOR] = N_("anchor")};
    g_autofree char *label = describe_way(way, value), *project = go_project_root(".");
    if (way == WAY_CHANGED && !project)
        return;
    choices_add(choices, label, _(notes[way]), value, way);
}

static void list_ways(void *data, const char *typed, GPtrArray *choices)
{
    const char *main_branch = ((const Chooser *)data)->main_branch;
    g_auto(GStrv) names = g_regex_split_simple(" *(?:,|\\.\\.| ) *", typed, 0, 0);
    g_autofree char *list = g_strjoinv(", ", names), *to_head = g_strconcat(typed, ", HEAD", NULL);
    const guint count = g_strv_length(names);
    if (count == 0) {
        const char *base = main_branch ? main_branch : "HEAD";
        offer(choices, WAY_BASE, base);
        offer(choices, WAY_CHANGED, base);
        if (main_branch)
            offer(choices, WAY_BASE, "HEAD");
        offer(choices, WAY_LIST, "HEAD~1, HEAD");
    } else if (count == 1) {
        offer(choices, WAY_BASE, typed);
        offer(choices, WAY_CHANGED, typed);
        offer(choices, WAY_BISECT, to_head);
        offer(choices, WAY_ANCHOR, typed);
    } else {
        offer(choices, WAY_LIST, list);
    }
    if (count == 2)
        offer(choices, WAY_BISECT, list);
}

static PickerNext choose_way(void *data, const Choice *choice)
{
    static const PickerType type = {
        N_("Build each revision"), N_("such as: make -j4"), N_("choose"), .width = 62, .rows = 2,
        .list = list_builds,       .choose = choose_build};
    static const char *const flag_names[] = {[WAY_BASE] = "base",
                                             [WAY_CHANGED] = "base",
                                             [WAY_LIST] = "rev",
                                             [WAY_BISECT] = "rev",
                                             [WAY_ANCHOR] = "anchor"};
    const Chooser *chooser = data;
    g_clear_pointer(&chooser->flags->values, g_strfreev);
    spec_flags_set(chooser->flags, flag_names[choice->number], choice->value);
    spec_flags_set(chooser->flags, "bisect", choice->number == WAY_BISECT ? "true" : NULL);
    spec_flags_set(chooser->flags, "only-changed", choice->number == WAY_CHANGED ? "true" : NULL);
    app_open_dialog(chooser->app, dialog_picker(&type, chooser->flags));
    return PICKER_CLOSE;
}

static void introduce(G_GNUC_UNUSED void *data, Document *document)
{
    document_paragraph(
        document, STYLE_PLAIN,
        _("Type a branch, a tag or a commit; or several, the oldest first, where . is the working tree."));
}

void revisions_dialog_open(App *app, SpecFlags *flags)
{
    static const PickerType type = {
        N_("Revisions"),   N_("such as: v1.0"),  N_("choose"),           .width = 62,         .rows = 4,
        .list = list_ways, .choose = choose_way, .introduce = introduce, .free = free_chooser};
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){app, flags, git_main_branch(".")};
    app_open_dialog(app, dialog_picker(&type, chooser));
}
