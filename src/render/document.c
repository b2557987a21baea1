#include "render/document.h"

#include "base/advice.h"

static void free_block(void *data)
{
    Block *block = data;
    g_free(block->text);
    g_free(block->anchor);
    g_clear_pointer(&block->facts, facts_free);
    g_clear_pointer(&block->table, table_free);
    g_clear_pointer(&block->figure, figure_free);
    g_clear_pointer(&block->content, document_free);
    g_free(block);
}

Document *document_new(void)
{
    Document *document = g_new(Document, 1);
    document->blocks = g_ptr_array_new_with_free_func(free_block);
    return document;
}

void document_free(Document *document)
{
    g_ptr_array_unref(document->blocks);
    g_free(document);
}

static Block *add_block(Document *document, BlockKind kind, Style style, const char *text)
{
    Block *block = g_new(Block, 1);
    *block = (Block){kind, style, .text = g_strdup(text)};
    g_ptr_array_add(document->blocks, block);
    return block;
}

void document_title(Document *document, const char *text)
{
    if (text)
        add_block(document, BLOCK_TITLE, STYLE_STRONG, text);
}

void document_heading(Document *document, const char *text)
{
    if (text)
        add_block(document, BLOCK_HEADING, STYLE_STRONG, text);
}

void document_paragraph(Document *document, Style style, const char *text)
{
    if (text)
        add_block(document, BLOCK_PARAGRAPH, style, text);
}

void document_print(Document *document, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_block(document, BLOCK_PARAGRAPH, style, NULL)->text =
        g_strdup_vprintf(advice_with_store(format), arguments);
    va_end(arguments);
}

void document_note(Document *document, Style style, const char *text)
{
    if (text)
        add_block(document, BLOCK_NOTE, style, text);
}

void document_code(Document *document, const char *text)
{
    if (text)
        add_block(document, BLOCK_CODE, STYLE_PLAIN, text);
}

void document_gap(Document *document)
{
    add_block(document, BLOCK_GAP, STYLE_PLAIN, NULL);
}

Fact *document_fact(Document *document, const char *label, Style style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (document->blocks->len == 0 || !document_block(document, document->blocks->len - 1)->facts)
        document_facts(document, facts_new());
    return facts_add(document_block(document, document->blocks->len - 1)->facts, label, style, "%s", text);
}

void document_facts(Document *document, Facts *facts)
{
    if (facts)
        add_block(document, BLOCK_FACTS, STYLE_PLAIN, NULL)->facts = facts;
}

void document_table(Document *document, Table *table)
{
    if (table)
        add_block(document, BLOCK_TABLE, STYLE_PLAIN, NULL)->table = table;
}

void document_figure(Document *document, Figure *figure)
{
    if (figure)
        add_block(document, BLOCK_FIGURE, STYLE_PLAIN, NULL)->figure = figure;
}

Document *document_section(Document *document, const char *title, const char *anchor)
{
    Block *block = add_block(document, BLOCK_SECTION, STYLE_STRONG, title);
    block->anchor = g_strdup(anchor);
    return block->content = document_new();
}

Document *document_folded(Document *document, const char *title)
{
    return add_block(document, BLOCK_FOLDED, STYLE_STRONG, title)->content = document_new();
}

void document_append(Document *document, Document *other)
{
    g_ptr_array_extend_and_steal(document->blocks, other->blocks);
    g_free(other);
}

void document_append_copy(Document *document, const Document *other)
{
    for (size_t i = 0; i < other->blocks->len; i++) {
        const Block *block = document_block(other, i);
        Block *copy = add_block(document, block->kind, block->style, block->text);
        copy->anchor = g_strdup(block->anchor);
        copy->facts = block->facts ? facts_copy(block->facts) : NULL;
        copy->table = block->table ? table_copy(block->table) : NULL;
        copy->figure = block->figure ? figure_copy(block->figure) : NULL;
        if (block->content)
            document_append_copy(copy->content = document_new(), block->content);
    }
}

GPtrArray *document_find(const Document *document, BlockKind kind)
{
    GPtrArray *found = g_ptr_array_new();
    for (size_t i = 0; i < document->blocks->len; i++) {
        Block *block = document_block(document, i);
        if (block->kind == kind)
            g_ptr_array_add(found, block);
        if (block->content)
            g_ptr_array_extend_and_steal(found, document_find(block->content, kind));
    }
    return found;
}

size_t document_run_end(const Document *document, size_t first)
{
    size_t end = first + 1;
    while (end < document->blocks->len &&
           document_block(document, end)->kind == document_block(document, first)->kind)
        end++;
    return end;
}
