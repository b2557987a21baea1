#include "ui/dialogs/arrange.h"

#include "base/error.h"
#include "base/memory.h"
#include "ui/widgets/picker.h"

/* The metrics on offer are those of this many series, spread over the campaign. */
enum { SERIES_SAMPLED = 16 };

static void *answer_arranged(const Inquiry *inquiry, GError **error)
{
    const char *const *names = inquiry->question.names;
    const Arrangement arrangement = {
        .sort = names[0], .group = names[1], .columns = names[2] ? names[2] : ""};
    return arranged_new(inquiry->store, inquiry->campaign, inquiry->snapshot->benchmarks, &arrangement,
                        &(ResultOptions){0}, inquiry->progress, error);
}

const Arranged *arrange_ask(App *app)
{
    static const QueryType query = {answer_arranged, (GDestroyNotify)arranged_free, JOB_NORMAL,
                                    .points_into_snapshot = true, .follows_campaign = true};
    const Arrangement *chosen = &app->arrangement;
    if (!app_campaign(app) || (!chosen->sort && !chosen->group && !chosen->columns))
        return NULL;
    const Question question = {.option = app_campaign(app)->id,
                               .names = {chosen->sort, chosen->group, chosen->columns},
                               .version = app->snapshot->benchmarks->len};
    return app_ask(app, &query, question).value;
}

static void *answer_metrics(const Inquiry *inquiry, GError **error)
{
    const GPtrArray *all = inquiry->snapshot->benchmarks;
    g_autoptr(GPtrArray) some = g_ptr_array_new();
    for (guint i = 0; i < all->len; i += 1 + all->len / SERIES_SAMPLED)
        g_ptr_array_add(some, all->pdata[i]);
    GPtrArray *names = series_metric_names(inquiry->store, some, inquiry->progress, error);
    if (!names || !inquiry->campaign)
        return names;
    /* The user's own come before the dozen that every run has. */
    g_autoptr(GPtrArray) own = campaign_metric_names(inquiry->store, inquiry->campaign);
    for (guint i = own->len, index; i-- > 0;)
        if (g_ptr_array_find_with_equal_func(names, own->pdata[i], g_str_equal, &index))
            g_ptr_array_insert(names, 0, g_ptr_array_steal_index(names, index));
    return names;
}

typedef enum { MENU_SORT, MENU_GROUP, MENU_COLUMNS, MENU_METRIC, MENU_PARETO } MenuKind;

typedef struct {
    App *app;
    MenuKind kind;
    GPtrArray *metrics; /* NULL until they have been read */
} Menu;

static const char **choice_of(const Menu *menu)
{
    Arrangement *chosen = &menu->app->arrangement;
    const char **const fields[] = {&chosen->sort, &chosen->group, &chosen->columns, &menu->app->sweep_metric,
                                   &chosen->pareto};
    return fields[menu->kind];
}

static bool read_metrics(void *data)
{
    static const QueryType query = {answer_metrics, (GDestroyNotify)g_ptr_array_unref, JOB_URGENT,
                                    .kept_frames = 0};
    Menu *menu = data;
    if (menu->metrics || menu->kind == MENU_GROUP)
        return false;
    GPtrArray *names = (GPtrArray *)app_ask(menu->app, &query, (Question){0}).value;
    menu->metrics = names ? g_ptr_array_ref(names) : NULL;
    return names != NULL;
}

/* What the menu's field becomes when `name` is picked. The caller frees it. */
static char *after_picking(const Menu *menu, const char *name, const char **note)
{
    const char *now = *choice_of(menu) ? *choice_of(menu) : "";
    if (menu->kind == MENU_SORT && g_str_equal(now, name)) {
        *note = _("reverse the order");
        return g_strconcat("-", name, NULL);
    }
    if (menu->kind != MENU_COLUMNS)
        return g_strdup(name);
    g_auto(GStrv) columns = g_strsplit(now, ",", -1);
    GString *list = g_string_new(NULL);
    for (char **column = columns; *column; column++)
        if (!g_str_equal(*column, name))
            g_string_append_printf(list, "%s%s", list->len ? "," : "", *column);
    if (g_strv_contains((const char *const *)columns, name))
        *note = _("shown; Enter hides it");
    else
        g_string_append_printf(list, "%s%s", list->len ? "," : "", name);
    return g_string_free(list, FALSE);
}

static void offer(const Menu *menu, const char *name, const char *note, const char *typed, GPtrArray *choices)
{
    g_autofree char *value = after_picking(menu, name, &note);
    /* A whole name comes first, so that "time" is not taken for "user_time". */
    if (typed_matches(typed, name))
        choices_add(choices, name, note, value, 0);
    if (g_str_equal(typed, name))
        g_ptr_array_insert(choices, 0, g_ptr_array_steal_index(choices, choices->len - 1));
}

static void list_choices(void *data, const char *typed, GPtrArray *choices)
{
    const Menu *menu = data;
    g_autoptr(GPtrArray) parameters = series_parameter_names(menu->app->snapshot->benchmarks);
    for (guint i = 0; menu->kind <= MENU_GROUP && i < parameters->len; i++)
        offer(menu, parameters->pdata[i], _("parameter"), typed, choices);
    if (menu->kind == MENU_SORT)
        offer(menu, SORT_BY_NAME, "", typed, choices);
    const Campaign *campaign = app_campaign(menu->app);
    if (!campaign)
        return;
    const char *weighed = results_metric(campaign, &(ResultOptions){.metric = menu->app->sweep_metric});
    for (guint i = 0; menu->metrics && i < menu->metrics->len; i++) {
        const char *name = menu->metrics->pdata[i];
        if (!(menu->kind == MENU_COLUMNS &&
              g_str_equal(name, results_metric(campaign, &(ResultOptions){0}))) &&
            !(menu->kind == MENU_PARETO && g_str_equal(name, weighed)))
            offer(menu, name, "", typed, choices);
    }
    if (*choice_of(menu) && menu->kind != MENU_METRIC && typed_matches(typed, _("none")))
        choices_add(choices, _("none"), "", "", 0);
}

static PickerNext choose(void *data, const Choice *choice)
{
    *choice_of(data) = *choice->value ? g_intern_string(choice->value) : NULL;
    return PICKER_CLOSE;
}

static void free_menu(void *data)
{
    g_clear_pointer(&((Menu *)data)->metrics, g_ptr_array_unref);
    g_free(data);
}

#define MENU(title, verb)                                                                                    \
    {                                                                                                        \
        title, N_("type to narrow the list"), verb, .width = 56, .rows = 10, .list = list_choices,           \
                                                    .choose = choose, .refresh = read_metrics,               \
                                                    .free = free_menu                                        \
    }

void arrange_open(App *app, Input input)
{
    static const PickerType types[] = {[MENU_SORT] = MENU(N_("Sort by"), N_("sort")),
                                       [MENU_GROUP] = MENU(N_("Group by"), N_("group")),
                                       [MENU_COLUMNS] = MENU(N_("Metrics as columns"), N_("show")),
                                       [MENU_METRIC] = MENU(N_("Rank the settings by"), N_("rank")),
                                       [MENU_PARETO] = MENU(N_("Weigh it against"), N_("show"))};
    MenuKind kind = app->screen == &screen_sweep ? MENU_METRIC : MENU_COLUMNS;
    if (input.key != 'm')
        kind = input.key == 'o' ? MENU_SORT : input.key == 'b' ? MENU_GROUP : MENU_PARETO;
    app_open_dialog(app, dialog_picker(&types[kind], memory_copy(&(Menu){app, kind, NULL}, sizeof(Menu))));
}

bool arrange_has_parameters(const App *app)
{
    for (guint i = 0; app->snapshot && i < app->snapshot->benchmarks->len; i++)
        if (((const Series *)app->snapshot->benchmarks->pdata[i])->parameters.count > 0)
            return true;
    return false;
}
