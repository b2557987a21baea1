/* A report or a panel, described once and drawn by any renderer (see render.h): headings, sentences, facts,
 * tables, figures and sections. Every text is copied, and may be any bytes. A NULL text adds nothing. */
#pragma once

#include "render/facts.h"
#include "render/figure.h"
#include "render/table.h"

typedef struct {
    GPtrArray *blocks;
} Document;

typedef enum {
    BLOCK_GAP,
    BLOCK_TITLE,
    BLOCK_HEADING,
    BLOCK_PARAGRAPH,
    BLOCK_NOTE,
    BLOCK_CODE,
    BLOCK_FACTS,
    BLOCK_TABLE,
    BLOCK_FIGURE,
    BLOCK_SECTION,
    BLOCK_FOLDED,
} BlockKind;

typedef struct {
    BlockKind kind;
    Style style;
    char *text; /* or the title of a section */
    char *anchor;
    Facts *facts;
    Table *table;
    Figure *figure;
    Document *content;
} Block;

Document *document_new(void);
void document_free(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_free)

/* A title starts a chapter, such as a campaign, and the first names the page. Headings stand under it. */
void document_title(Document *document, const char *text);
void document_heading(Document *document, const char *text);

void document_paragraph(Document *document, Style style, const char *text);
void document_print(Document *document, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* An item of a list of remarks. Plain text starts it with "·", or by its style with "✓", "!" or "✗". */
void document_note(Document *document, Style style, const char *text);

/* A command or a program's output, whose lines and spaces are kept. */
void document_code(Document *document, const char *text);

/* A blank line in a terminal, unless one is there. Titles, headings, tables, figures and sections bring their
 * own. It also ends a list of facts or a row of figures. */
void document_gap(Document *document);

/* Adds to the facts that the document ends with, or starts some. See facts_add. */
Fact *document_fact(Document *document, const char *label, Style style, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* These take what they are given, which may be NULL. A table can still be filled afterwards. */
void document_facts(Document *document, Facts *facts);
void document_table(Document *document, Table *table);
void document_figure(Document *document, Figure *figure);

/* These return the section's content, which `document` owns. A section is a card on a web page, and a table's
 * cell can link to its `anchor`, which may be NULL. A folded one opens on a click, where the output can. */
Document *document_section(Document *document, const char *title, const char *anchor);
Document *document_folded(Document *document, const char *title);

/* Moves the blocks of `other` to the end of `document`, and frees it. */
void document_append(Document *document, Document *other);

/* Adds copies of them. */
void document_append_copy(Document *document, const Document *other);

static inline Block *document_block(const Document *document, size_t index)
{
    return document->blocks->pdata[index];
}

/* Its blocks of one kind, in order, with those of its sections. Free the array alone. */
GPtrArray *document_find(const Document *document, BlockKind kind);

/* Where the blocks that follow one another from `first`, and are of its kind, end. */
size_t document_run_end(const Document *document, size_t first);
