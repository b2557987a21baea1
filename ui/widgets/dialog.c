#include "ui/widgets/dialog.h"

#include "base/error.h"

enum { SIDE = 2, PAGER_WIDTH = 88, CONFIRM_WIDTH = 52 };

int dialog_width(const Surface *surface, int width)
{
    return MIN(width, surface->width - 2 * SIDE - 2);
}

static void fade(Surface *surface)
{
    for (int i = 0; i < surface->width * surface->height; i++) {
        surface->cells[i].style = STYLE_RULE;
        surface->cells[i].selected = false;
    }
}

static void draw_border(Surface *surface, Rect box)
{
    const int right = box.x + box.width - 1, bottom = box.y + box.height - 1;
    surface_fill(surface, box, U'─', STYLE_ACCENT);
    surface_fill(surface, rect_inset(box, 0, 1), U'│', STYLE_ACCENT);
    surface_fill(surface, rect_inset(box, 1, 1), ' ', STYLE_PLAIN);
    surface_put(surface, box.x, box.y, U'┌', STYLE_ACCENT);
    surface_put(surface, right, box.y, U'┐', STYLE_ACCENT);
    surface_put(surface, box.x, bottom, U'└', STYLE_ACCENT);
    surface_put(surface, right, bottom, U'┘', STYLE_ACCENT);
}

Rect dialog_box(Surface *surface, int width, int height, const char *title, const Hint *hints)
{
    const int padding = height + 4 <= surface->height ? 1 : 0;
    const Rect box =
        rect_centre(surface_area(surface), dialog_width(surface, width) + 2 * SIDE, height + 2 + 2 * padding);
    fade(surface);
    surface_hotspot(surface, surface_area(surface), (Input){.key = INPUT_ESCAPE});
    surface_hotspot(surface, box, (Input){.key = INPUT_NONE});
    surface_fill(surface, (Rect){box.x - 1, box.y, box.width + 2, box.height}, ' ', STYLE_PLAIN);
    draw_border(surface, box);

    Rect edges = rect_inset(box, SIDE, 0);
    Rect top = rect_cut_top(&edges, 1), bottom = rect_cut_bottom(&edges, 1);
    surface_print(surface, &top, STYLE_STRONG, " %s ", title);
    for (; hints->label; hints++)
        hint_draw(hints, surface, &bottom);
    return rect_inset(edges, 0, padding);
}

/* Both kinds show a document; only a question has `agreed`. */
typedef struct {
    Dialog dialog;
    char *title;
    Document *document;
    Cursor scroll;
    const char *verb;
    void (*agreed)(void *data);
    void *data;
    GDestroyNotify free_data;
} Pager;

static void draw_pager(Dialog *dialog, Surface *surface)
{
    Pager *pager = (Pager *)dialog;
    const int width = dialog_width(surface, pager->agreed ? CONFIRM_WIDTH : PAGER_WIDTH);
    const int height = document_height(pager->document, width - 2);
    const Hint asking[] = {{'y', pager->verb, NULL}, {'n', N_("cancel"), NULL}, {0}};
    const Hint reading[] = {{INPUT_ESCAPE, N_("close"), NULL},
                            {INPUT_PAGE_DOWN, height + 2 > surface->height ? N_("scroll") : NULL, "↑↓"},
                            {0}};
    const Rect inside = dialog_box(surface, width, height, pager->title, pager->agreed ? asking : reading);
    document_draw_scrolled(pager->document, surface, inside, &pager->scroll);
}

static void handle_pager(Dialog *dialog, Input input)
{
    Pager *pager = (Pager *)dialog;
    const Key key = input.key;
    if (cursor_move(&pager->scroll, input))
        return;
    const bool agreed = pager->agreed && (key == 'y' || key == 'Y');
    const bool declined = pager->agreed ? key == 'n' || key == 'N' : key == INPUT_ENTER || key == '?';
    dialog->closed = agreed || declined || key == INPUT_ESCAPE || key == 'q';
    if (agreed)
        pager->agreed(pager->data);
}

static void free_pager(Dialog *dialog)
{
    Pager *pager = (Pager *)dialog;
    if (pager->free_data)
        pager->free_data(pager->data);
    document_free(pager->document);
    g_free(pager->title);
    g_free(pager);
}

Dialog *dialog_pager(const char *title, Document *document)
{
    Pager *pager = g_new(Pager, 1);
    *pager = (Pager){{draw_pager, handle_pager, free_pager, false}, g_strdup(title), .document = document};
    return &pager->dialog;
}

Dialog *dialog_confirm(const char *title, const char *question, const char *verb, void (*agreed)(void *data),
                       void *data, GDestroyNotify free_data)
{
    Pager *pager = (Pager *)dialog_pager(title, document_new());
    document_paragraph(pager->document, STYLE_PLAIN, question);
    pager->verb = verb;
    pager->agreed = agreed;
    pager->data = data;
    pager->free_data = free_data;
    return &pager->dialog;
}
