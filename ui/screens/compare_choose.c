#include "ui/screens/compare_choose.h"

#include "base/error.h"
#include "base/text.h"
#include "ui/widgets/picker.h"

/* Choices that are no side; the others are numbered by their SelectionKind. */
enum { CHOICE_FOLDER = SELECT_KIND_COUNT, CHOICE_OWN_BENCHMARKS, CHOICE_BY };

typedef struct {
    App *app;
    ContrastRequest *request;
    Roster roster;
    const char *a;          /* NULL until it is chosen */
    const char *first_of_a; /* stands for A where B is one benchmark; or NULL */
    char *folder;
} Chooser;

static Chooser *chooser_new(App *app, const Roster *roster, ContrastRequest *request)
{
    Chooser *chooser = g_new(Chooser, 1);
    *chooser = (Chooser){app, request, *roster, .folder = g_strdup("")};
    for (SelectionKind kind = 0; kind < SELECT_FILE; kind++)
        g_ptr_array_ref(roster->names[kind]);
    g_ptr_array_ref(roster->metrics);
    return chooser;
}

static void chooser_free(void *data)
{
    Chooser *chooser = data;
    for (SelectionKind kind = 0; kind < SELECT_FILE; kind++)
        g_ptr_array_unref(chooser->roster.names[kind]);
    g_ptr_array_unref(chooser->roster.metrics);
    g_free(chooser->folder);
    g_free(chooser);
}

static bool is_on_show(const App *app, const char *prefixed)
{
    for (guint i = 0; prefixed && i < app->snapshot->benchmarks->len; i++)
        if (g_str_has_prefix(prefixed, selection_prefixes[SELECT_BENCHMARK]) &&
            g_str_equal(prefixed + strlen(selection_prefixes[SELECT_BENCHMARK]),
                        ((const Series *)app->snapshot->benchmarks->pdata[i])->name))
            return true;
    return false;
}

/* Keeps two benchmarks of the campaign on show within it, where a newer campaign has the same names. */
static void compare_set_sides(const App *app, const char *a, const char *b, ContrastRequest *request)
{
    request->names[SIDE_A] = a;
    request->names[SIDE_B] = b;
    request->by = NULL;
    request->within = is_on_show(app, a) && is_on_show(app, b)
                          ? contrast_name(SELECT_CAMPAIGN, app_campaign(app)->name)
                          : NULL;
}

static void offer(GPtrArray *choices, const char *typed, const char *name, SelectionKind kind)
{
    static const char *const notes[] = {N_("campaign"), N_("benchmark"), N_("system"), N_("parameter"),
                                        N_("file")};
    if (typed_matches(typed, name) || g_str_equal(typed, _(notes[kind])))
        choices_add(choices, name, _(notes[kind]), name, kind);
}

/* What is typed may be a path, whose last part then filters its folder. */
static void offer_files(const Chooser *chooser, const char *typed, GPtrArray *choices)
{
    const char *slash = strrchr(typed, '/'), *filter = slash ? slash + 1 : typed;
    g_autofree char *start = g_strndup(typed, (size_t)(filter - typed));
    g_autofree char *folder = g_str_has_prefix(start, "~/")
                                  ? g_strconcat(g_get_home_dir(), start + 1, NULL)
                                  : g_strconcat(*start == '/' ? "" : chooser->folder, start, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(*folder ? folder : ".", 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (*name != '.' && typed_matches(filter, name))
            g_ptr_array_add(names, g_strconcat(folder, name, NULL));
    text_sort(names);
    if (entries && typed_matches(filter, ".."))
        g_ptr_array_add(names, g_strconcat(folder, "..", NULL));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *inside = g_strconcat(names->pdata[i], "/", NULL);
        if (g_file_test(inside, G_FILE_TEST_IS_DIR))
            choices_add(choices, inside, _("folder"), inside, CHOICE_FOLDER);
        else if (g_file_test(names->pdata[i], G_FILE_TEST_IS_REGULAR))
            offer(choices, "", names->pdata[i], SELECT_FILE);
    }
}

/* The ways to compare within A: those of the campaign on show, or any parameter that is typed after "by ". */
static void offer_own_pairs(const Chooser *chooser, const char *typed, GPtrArray *choices)
{
    if (!*typed)
        choices_add(choices, _("Its own benchmarks"), "", "", CHOICE_OWN_BENCHMARKS);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const GPtrArray *series = chooser->app->snapshot->benchmarks;
    const Campaign *campaign = app_campaign(chooser->app);
    for (guint i = 0;
         campaign && chooser->a == contrast_name(SELECT_CAMPAIGN, campaign->name) && i < series->len; i++) {
        const Parameters *parameters = &((const Series *)series->pdata[i])->parameters;
        for (size_t j = 0; j < parameters->count; j++)
            if (!g_ptr_array_find_with_equal_func(names, parameters->items[j].name, g_str_equal, NULL))
                g_ptr_array_add(names, parameters->items[j].name);
    }
    if (names->len == 0 && g_str_has_prefix(typed, "by ") && typed[3])
        g_ptr_array_add(names, (void *)(typed + 3));
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *label = g_strconcat("by ", names->pdata[i], NULL);
        if (typed_matches(typed, label))
            choices_add(choices, label, _("each benchmark with itself"), names->pdata[i], CHOICE_BY);
    }
}

static void list_sides(void *data, const char *typed, GPtrArray *choices)
{
    static const SelectionKind kinds[] = {SELECT_CAMPAIGN, SELECT_SYSTEM, SELECT_BENCHMARK, SELECT_PARAMETER};
    const Chooser *chooser = data;
    if (chooser->a && !g_str_has_prefix(chooser->a, selection_prefixes[SELECT_BENCHMARK]))
        offer_own_pairs(chooser, typed, choices);
    for (size_t i = 0; !*chooser->folder && i < G_N_ELEMENTS(kinds); i++) {
        const GPtrArray *names = chooser->roster.names[kinds[i]];
        for (guint j = 0; j < names->len && (kinds[i] != SELECT_SYSTEM || names->len > 1); j++)
            offer(choices, typed, names->pdata[j], kinds[i]);
    }
    offer_files(chooser, typed, choices);
}

static PickerNext choose_side(void *data, const Choice *choice)
{
    Chooser *chooser = data;
    if (choice->number == CHOICE_FOLDER) {
        g_free(chooser->folder);
        chooser->folder = g_strdup(choice->value);
        return PICKER_RESTART;
    }
    if (choice->number == CHOICE_OWN_BENCHMARKS || choice->number == CHOICE_BY) {
        compare_set_sides(chooser->app, chooser->a, NULL, chooser->request);
        chooser->request->by = choice->number == CHOICE_BY ? g_intern_string(choice->value) : NULL;
        return PICKER_CLOSE;
    }
    const char *name = contrast_name((SelectionKind)choice->number, choice->value);
    if (!chooser->a) {
        chooser->a = name;
        return PICKER_RESTART;
    }
    const bool by_benchmark = choice->number == SELECT_BENCHMARK && chooser->first_of_a;
    compare_set_sides(chooser->app, by_benchmark ? chooser->first_of_a : chooser->a, name, chooser->request);
    return PICKER_CLOSE;
}

static void introduce_sides(void *data, Document *document)
{
    const Chooser *chooser = data;
    if (chooser->a)
        document_print(document, STYLE_PLAIN, _("A is %s. Now choose B, which is compared with it."),
                       strchr(chooser->a, ':') + 1);
    else
        document_paragraph(document, STYLE_PLAIN, _("Choose A, the baseline."));
}

void compare_choose_sides(App *app, const Roster *roster, SideName first, const Comparisons *shown,
                          ContrastRequest *request)
{
    static const PickerType type = {N_("Compare"),
                                    N_("a campaign, benchmark, system or file"),
                                    N_("choose"),
                                    .width = 68,
                                    .rows = 12,
                                    .list = list_sides,
                                    .choose = choose_side,
                                    .introduce = introduce_sides,
                                    .free = chooser_free};
    Chooser *chooser = chooser_new(app, roster, request);
    if (first == SIDE_B && shown) {
        const Selection *a = shown->selections[SIDE_A];
        chooser->a = contrast_name(a->kind, a->name);
        if (shown->pairing == PAIRING_FIRST && shown->rows->len > 0 && a->kind != SELECT_FILE)
            chooser->first_of_a =
                contrast_name(SELECT_BENCHMARK, comparisons_row(shown, 0)->sides[SIDE_A]->series->name);
    }
    app_open_dialog(app, dialog_picker(&type, chooser));
}

static void list_metrics(void *data, const char *typed, GPtrArray *choices)
{
    const GPtrArray *metrics = ((const Chooser *)data)->roster.metrics;
    for (guint i = 0; i < metrics->len; i++)
        if (typed_matches(typed, metrics->pdata[i]))
            choices_add(choices, metrics->pdata[i], "", metrics->pdata[i], 0);
    /* A file may have metrics that the campaign on show lacks. */
    if (choices->len == 0)
        choices_add(choices, *typed ? typed : METRIC_TIME, "", *typed ? typed : METRIC_TIME, 0);
}

static PickerNext choose_metric(void *data, const Choice *choice)
{
    ((Chooser *)data)->request->metric = g_intern_string(choice->value);
    ((Chooser *)data)->request->better = NULL;
    return PICKER_CLOSE;
}

void compare_choose_metric(App *app, const Roster *roster, ContrastRequest *request)
{
    static const PickerType type = {
        N_("Metric"), N_("its name"),       N_("compare"),           .width = 48,
        .rows = 12,   .list = list_metrics, .choose = choose_metric, .free = chooser_free};
    app_open_dialog(app, dialog_picker(&type, chooser_new(app, roster, request)));
}
