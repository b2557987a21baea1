#include "runner/protocol.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

void protocol_append(FILE *stream, const char *bytes, size_t length)
{
    static const char digits[] = "0123456789ABCDEF";
    for (size_t i = 0; i < length; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (byte > ' ' && byte <= '~' && byte != '%') {
            putc_unlocked(byte, stream);
        } else {
            putc_unlocked('%', stream);
            putc_unlocked(digits[byte / 16], stream);
            putc_unlocked(digits[byte % 16], stream);
        }
    }
}

void protocol_put_text(FILE *stream, const char *key, const char *text)
{
    fprintf(stream, " %s=", key);
    protocol_append(stream, text, strlen(text));
}

void protocol_put_numbers(FILE *stream, const char *key, const int64_t *numbers, size_t count)
{
    fprintf(stream, " %s", key);
    for (size_t i = 0; i < count; i++)
        fprintf(stream, "%c%" PRId64, i ? ',' : '=', numbers[i]);
}

void protocol_put_number(FILE *stream, const char *key, int64_t number)
{
    protocol_put_numbers(stream, key, &number, 1);
}

const char *protocol_verb(char **cursor)
{
    return strsep(cursor, " ");
}

/* Returns the new length. */
static size_t decode(char *value)
{
    char *to = value;
    for (const char *from = value; *from; from++) {
        if (*from == '%' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((const char[]){from[1], from[2], '\0'}, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return (size_t)(to - value);
}

bool protocol_next(char **cursor, Field *field)
{
    char *word = strsep(cursor, " ");
    if (!word)
        return false;
    field->key = word;
    field->value = strchrnul(word, '=');
    if (*field->value)
        *field->value++ = '\0';
    field->length = decode(field->value);
    return true;
}

bool field_is(const Field *field, const char *key)
{
    return strcmp(field->key, key) == 0;
}

bool field_numbers(const Field *field, int64_t *numbers, size_t count)
{
    const char *text = field->value;
    for (size_t i = 0; i < count; i++) {
        char *end;
        errno = 0;
        numbers[i] = strtoll(text, &end, 10);
        if (errno || end == text || *end != (i + 1 < count ? ',' : '\0'))
            return false;
        text = end + 1;
    }
    return true;
}
