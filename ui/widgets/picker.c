#include "ui/widgets/picker.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "ui/widgets/prompt.h"

enum { LONGEST_NOTE = 36 };

typedef struct {
    Dialog dialog;
    const PickerType *type;
    void *data;
    Prompt prompt;
    GPtrArray *choices;
    Cursor cursor;
} Picker;

static void free_choice(void *data)
{
    Choice *choice = data;
    g_free(choice->label);
    g_free(choice->note);
    g_free(choice->value);
    g_free(choice);
}

void choices_add(GPtrArray *choices, const char *label, const char *note, const char *value, gint64 number)
{
    const Choice choice = {g_strdup(label), g_strdup(note), g_strdup(value), number};
    g_ptr_array_add(choices, memory_copy(&choice, sizeof choice));
}

bool typed_matches(const char *typed, const char *text)
{
    return !*typed || text_contains(text, typed);
}

static void list_choices(Picker *picker)
{
    g_ptr_array_set_size(picker->choices, 0);
    g_autofree char *typed = g_strstrip(g_strdup(picker->prompt.text->str));
    picker->type->list(picker->data, typed, picker->choices);
    picker->cursor = (Cursor){.count = picker->choices->len};
}

static void add_choice(Table *table, size_t row, void *choices)
{
    const Choice *choice = ((const GPtrArray *)choices)->pdata[row];
    table_text(table, STYLE_PLAIN, "%s", choice->label);
    g_autofree char *note = text_shorten(choice->note, LONGEST_NOTE);
    table_text(table, STYLE_FAINT, "%s", note);
}

static void draw_choices(Picker *picker, Surface *surface, Rect area)
{
    g_autoptr(Table) table = table_new();
    table_column(table, (TableColumn){.kind = COLUMN_NAME, .widest = area.width});
    table_column(table, (TableColumn){.kind = COLUMN_NUMBER});
    table_set_lazy(table, picker->choices->len, add_choice, picker->choices);
    table_draw(table, surface, area, &picker->cursor);
    if (picker->choices->len == 0)
        surface_print(surface, &area, STYLE_FAINT, "  %s", _("Nothing matches."));
}

static void draw_picker(Dialog *dialog, Surface *surface)
{
    Picker *picker = (Picker *)dialog;
    const PickerType *type = picker->type;
    if (type->refresh && type->refresh(picker->data))
        list_choices(picker);
    g_autoptr(Document) introduction = document_new();
    if (type->introduce)
        type->introduce(picker->data, introduction);
    const int height = document_height(introduction, dialog_width(surface, type->width));
    const int text_rows = height + (height > 0);
    const Hint hints[] = {{INPUT_ENTER, type->verb, NULL},
                          {INPUT_ESCAPE, N_("cancel"), NULL},
                          {INPUT_TAB, type->tab_verb, NULL},
                          {0}};
    Rect inside = dialog_box(surface, type->width, text_rows + 2 + type->rows, _(type->title), hints);

    document_draw(introduction, surface, rect_cut_top(&inside, MIN(text_rows, inside.height / 2)));
    Rect line = rect_cut_top(&inside, 1);
    surface_write(surface, &line, STYLE_ACCENT, "> ");
    prompt_draw(&picker->prompt, surface, line, _(type->placeholder));
    surface_fill(surface, rect_cut_top(&inside, 1), U'─', STYLE_RULE);
    draw_choices(picker, surface, inside);
}

static void act_on_choice(Picker *picker, PickerNext (*act)(void *data, const Choice *choice))
{
    if (!act || picker->choices->len == 0)
        return;
    const PickerNext next = act(picker->data, picker->choices->pdata[picker->cursor.selected]);
    if (next == PICKER_CLOSE) {
        picker->dialog.closed = true;
    } else if (next == PICKER_RESTART) {
        prompt_set(&picker->prompt, "");
        list_choices(picker);
    }
}

static void handle_picker(Dialog *dialog, Input input)
{
    Picker *picker = (Picker *)dialog;
    if (input.key == INPUT_ESCAPE)
        dialog->closed = true;
    else if (input.key == INPUT_ENTER)
        act_on_choice(picker, picker->type->choose);
    else if (input.key == INPUT_TAB)
        act_on_choice(picker, picker->type->tab);
    else if (prompt_edit(&picker->prompt, input.key))
        list_choices(picker);
    else
        cursor_move(&picker->cursor, input);
}

static void free_picker(Dialog *dialog)
{
    Picker *picker = (Picker *)dialog;
    if (picker->type->free)
        picker->type->free(picker->data);
    prompt_clear(&picker->prompt);
    g_ptr_array_unref(picker->choices);
    g_free(picker);
}

Dialog *dialog_picker(const PickerType *type, void *data)
{
    Picker *picker = g_new(Picker, 1);
    *picker = (Picker){{draw_picker, handle_picker, free_picker, false},
                       type,
                       data,
                       .choices = g_ptr_array_new_with_free_func(free_choice)};
    prompt_init(&picker->prompt);
    list_choices(picker);
    return &picker->dialog;
}
