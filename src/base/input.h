/* A user's UTF-8 text file, or standard input, made ready to be read more than once. What is compressed or
 * piped is first copied to a temporary file, so that a slow writer never keeps the store locked. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

/* Not translated, as campaigns are named after it. */
#define INPUT_STANDARD_NAME "stdin"

/* It only tells a user's own files apart. GLib's SHA-256 would take a quarter of an import's time. */
#define INPUT_CHECKSUM G_CHECKSUM_MD5

typedef struct {
    FILE *stream;
    char *name;          /* for messages */
    char *digest;        /* of the content, in hexadecimal */
    char *head;          /* the start of the text: enough to recognise its format */
    off_t start, end;    /* of the text in `stream`, which leaves out a byte-order mark */
    size_t longest_line; /* in bytes; too low if that is under 64 KiB */
} InputFile;

/* "-" is standard input. */
InputFile *input_open(const char *path, GError **error);

/* Reads `stream` to its end, and leaves it open. */
InputFile *input_from_stream(FILE *stream, const char *name, GError **error);

void input_rewind(InputFile *input);

/* Makes the text start at the first later line that begins with one of `initials` and matches `pattern`, if
 * there is one. */
bool input_skip_to(InputFile *input, const char *initials, const char *pattern);

/* `text` is without its line break or blanks at its end. `line` counts from 1. */
typedef bool (*LineVisitor)(const char *text, size_t line, void *data, GError **error);

/* From the start, until `visit` returns false. */
bool input_each_line(InputFile *input, LineVisitor visit, void *data, GError **error);

void input_close(InputFile *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputFile, input_close)
