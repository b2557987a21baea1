/* The lines between a supervisor and a runner; doc/methods/measuring.md lists them. Both ends use this file.
 * A line is a verb, then fields written as " key=value". In a value, "%" and every byte that is not a visible
 * ASCII character is written as %XX. Numbers are whole and decimal, so that no locale can change them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define PROTOCOL_VERSION 2
#define PROTOCOL_GREETING "varscope-runner"

/* Whole lines, and the only ones that may be sent during a run. The first byte of each says all. */
#define PROTOCOL_PING "?\n"
#define PROTOCOL_ABORT "!\n"

/* The answer to a ping. It may come before any other line. */
#define PROTOCOL_ALIVE "alive"

/* Within a runner's own folder on another machine. */
#define WORKSPACE_SCRATCH "scratch"
#define WORKSPACE_HELPERS "helpers"
#define WORKSPACE_COPIES "copies"

/* How much it sends of each file that describes the machine. */
#define WORKSPACE_FACT_BYTES 4096

/* The longest line that either end accepts. */
#define PROTOCOL_LINE_BYTES 4194304

typedef struct {
    const char *key;
    char *value;   /* decoded; a zero byte follows it */
    size_t length; /* the value may hold zero bytes too */
} Field;

void protocol_put_text(FILE *stream, const char *key, const char *text);
void protocol_put_number(FILE *stream, const char *key, int64_t number);

/* One field that holds several numbers, with commas between them. */
void protocol_put_numbers(FILE *stream, const char *key, const int64_t *numbers, size_t count);

/* Adds bytes to the value of the last field. */
void protocol_append(FILE *stream, const char *bytes, size_t length);

/* These take a line apart in place, moving `cursor` along it: first its verb, then each of its fields. */
const char *protocol_verb(char **cursor);
bool protocol_next(char **cursor, Field *field);

bool field_is(const Field *field, const char *key);

/* False unless the value is exactly `count` numbers. */
bool field_numbers(const Field *field, int64_t *numbers, size_t count);
