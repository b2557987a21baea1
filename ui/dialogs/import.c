#include "ui/dialogs/import.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/question.h"
#include "formats/import.h"
#include "ui/core/task.h"
#include "ui/widgets/picker.h"

/* An Order's `commands` are the answers so far: each a flag, and then its value. */
typedef struct {
    App *app;
    char *path, **answers;
    char **lines; /* from question_split */
} FileQuestion;

static void give_order(App *app, const char *path, char **answers);

/* The values of one flag, in a list that ends in NULL; or NULL. The texts are borrowed. */
static const char **find_values(char **answers, const char *flag)
{
    GPtrArray *values = g_ptr_array_new();
    for (; answers && *answers; answers += 2)
        if (g_str_equal(answers[0], flag))
            g_ptr_array_add(values, answers[1]);
    if (values->len > 0)
        g_ptr_array_add(values, NULL);
    return (const char **)g_ptr_array_free(values, values->len == 0);
}

static StoreId run_import(const Order *order, Store *store, GError **error)
{
    g_autofree const char **unit = find_values(order->commands, "--unit");
    g_autofree const char **decimal = find_values(order->commands, "--decimal");
    g_autofree const char **times = find_values(order->commands, "--time-column");
    g_autofree const char **ignored = find_values(order->commands, "--ignore");
    g_autofree const char **parameters = find_values(order->commands, "--parameter-column");
    g_autofree const char **counters = find_values(order->commands, "--counter-column");
    ImportOptions options = IMPORT_OPTIONS_DEFAULT;
    options.time_unit = unit ? *unit : NULL;
    if (decimal)
        options.decimal = g_str_equal(*decimal, "comma") ? DECIMAL_COMMA : DECIMAL_POINT;
    options.time_column = times ? *times : NULL;
    options.ignored_columns = ignored;
    options.parameter_columns = parameters;
    options.counter_columns = counters;
    g_autoptr(ImportResult) result = import_file(store, order->path, &options, NULL, error);
    return result ? g_array_index(result->campaigns, StoreId, 0) : 0;
}

static void introduce(void *data, Document *document)
{
    document_paragraph(document, STYLE_PLAIN, ((const FileQuestion *)data)->lines[0]);
}

static void list_choices(void *data, const char *typed, GPtrArray *choices)
{
    for (char **line = ((const FileQuestion *)data)->lines + 1; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "  # ", 2);
        if (typed_matches(typed, *line))
            choices_add(choices, parts[0], parts[1] ? parts[1] : "", *line, 0);
    }
}

static PickerNext choose(void *data, const Choice *choice)
{
    const FileQuestion *question = data;
    g_auto(GStrv) words = NULL;
    int count;
    if (!g_shell_parse_argv(choice->value, &count, &words, NULL) || count != 2)
        return PICKER_STAY;
    GPtrArray *answers = g_ptr_array_new();
    for (char **word = words; *word; word++)
        g_ptr_array_add(answers, g_strdup(*word));
    for (char **word = question->answers; word && *word; word++)
        g_ptr_array_add(answers, g_strdup(*word));
    g_ptr_array_add(answers, NULL);
    give_order(question->app, question->path, (char **)g_ptr_array_free(answers, FALSE));
    return PICKER_CLOSE;
}

static void free_question(void *data)
{
    FileQuestion *question = data;
    g_free(question->path);
    g_strfreev(question->answers);
    g_strfreev(question->lines);
    g_free(question);
}

static bool ask(App *app, const Order *order, const GError *error)
{
    static const PickerType type = {.title = N_("How to read the file"),
                                    .placeholder = N_("type to filter"),
                                    .verb = N_("read"),
                                    .width = 74,
                                    .rows = 6,
                                    .list = list_choices,
                                    .choose = choose,
                                    .introduce = introduce,
                                    .free = free_question};
    g_auto(GStrv) lines = question_split(error);
    if (g_strv_length(lines) < 2)
        return false;
    const FileQuestion question = {app, g_strdup(order->path), g_strdupv(order->commands),
                                   g_steal_pointer(&lines)};
    app_open_dialog(app, dialog_picker(&type, memory_copy(&question, sizeof question)));
    return true;
}

/* Takes `answers`. */
static void give_order(App *app, const char *path, char **answers)
{
    order_give_once(app, _("Reading…"),
                    (Order){_("Cannot open the file"), run_import, .path = g_strdup(path),
                            .commands = answers, .on_error = ask});
}

void import_dialog_open(App *app, const char *path)
{
    give_order(app, path, NULL);
}
