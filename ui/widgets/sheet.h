#pragma once
#include "ui/widgets/grid.h"
typedef Document Sheet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, document_free)
#define sheet_new document_new
#define sheet_free document_free
#define sheet_gap document_gap
#define sheet_heading document_heading
#define sheet_paragraph document_paragraph
#define sheet_print document_print
#define sheet_fact document_fact
#define sheet_height document_height
#define sheet_draw document_draw
#define sheet_draw_scrolled document_draw_scrolled
#define sheet_term(sheet, style, label, text)                                                                \
    (document_fact(sheet, label, STYLE_PLAIN, "%s", (const char *)(text))->label_style = (style))
