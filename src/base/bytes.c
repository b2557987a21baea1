#include "base/bytes.h"

#include <string.h>

enum { GROUP_BITS = 7, GROUP_MASK = 0x7f, MORE_GROUPS = 0x80 };

void bytes_put_size(GByteArray *bytes, size_t value)
{
    do {
        const uint8_t group = (uint8_t)((value & GROUP_MASK) | (value > GROUP_MASK ? MORE_GROUPS : 0));
        g_byte_array_append(bytes, &group, 1);
        value >>= GROUP_BITS;
    } while (value > 0);
}

void bytes_put_float(GByteArray *bytes, float value)
{
    guint32 bits;
    memcpy(&bits, &value, sizeof bits);
    bits = GUINT32_TO_LE(bits);
    g_byte_array_append(bytes, (const guint8 *)&bits, sizeof bits);
}

void bytes_put_double(GByteArray *bytes, double value)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    bits = GUINT64_TO_LE(bits);
    g_byte_array_append(bytes, (const guint8 *)&bits, sizeof bits);
}

void bytes_put_doubles(GByteArray *bytes, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bytes_put_double(bytes, values[i]);
}

static void bytes_put_block(GByteArray *bytes, const void *data, size_t size)
{
    bytes_put_size(bytes, size);
    g_byte_array_append(bytes, data, (guint)size);
}

void bytes_put_string(GByteArray *bytes, const char *text)
{
    bytes_put_block(bytes, text, strlen(text));
}

ByteReader bytes_reader(const void *data, size_t size)
{
    return (ByteReader){.next = data, .left = size};
}

/* The next `size` bytes, or NULL. */
static const uint8_t *take(ByteReader *reader, size_t size)
{
    reader->failed |= size > reader->left;
    if (reader->failed)
        return NULL;
    const uint8_t *start = reader->next;
    reader->next += size;
    reader->left -= size;
    return start;
}

size_t bytes_get_size(ByteReader *reader, size_t limit)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += GROUP_BITS) {
        const uint8_t *group = take(reader, 1);
        if (!group)
            break;
        value |= (uint64_t)(*group & GROUP_MASK) << shift;
        if (value > limit)
            break;
        if (!(*group & MORE_GROUPS))
            return (size_t)value;
    }
    reader->failed = true;
    return 0;
}

size_t bytes_get_count(ByteReader *reader, size_t item_size)
{
    const size_t count = bytes_get_size(reader, SIZE_MAX);
    reader->failed |= count > reader->left / MAX(item_size, 1);
    return reader->failed ? 0 : count;
}

float bytes_get_float(ByteReader *reader)
{
    guint32 bits = 0;
    const uint8_t *start = take(reader, sizeof bits);
    if (start)
        memcpy(&bits, start, sizeof bits);
    bits = GUINT32_FROM_LE(bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

double bytes_get_double(ByteReader *reader)
{
    guint64 bits = 0;
    const uint8_t *start = take(reader, sizeof bits);
    if (start)
        memcpy(&bits, start, sizeof bits);
    bits = GUINT64_FROM_LE(bits);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void bytes_get_doubles(ByteReader *reader, double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = bytes_get_double(reader);
}

/* Points into the reader's data. NULL, with a size of 0, on failure. */
static const uint8_t *bytes_get_block(ByteReader *reader, size_t *size)
{
    *size = bytes_get_count(reader, 1);
    return take(reader, *size);
}

char *bytes_get_string(ByteReader *reader)
{
    size_t size;
    const char *text = (const char *)bytes_get_block(reader, &size);
    reader->failed |= text && !g_utf8_validate_len(text, size, NULL);
    return reader->failed ? g_strdup("") : g_strndup(text, size);
}
