/* The binary form of models: little-endian, with IEEE 754 numbers, so that a file means the same everywhere.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* In 7-bit groups (LEB128): one byte below 128. */
void bytes_put_size(GByteArray *bytes, size_t value);
void bytes_put_float(GByteArray *bytes, float value);
void bytes_put_double(GByteArray *bytes, double value);
void bytes_put_doubles(GByteArray *bytes, const double *values, size_t count);
void bytes_put_string(GByteArray *bytes, const char *text);

/* A read that cannot be done sets `failed`, and from then on every read gives zero, so one check at the end
 * is enough. A caller that finds a value impossible sets `failed` too. */
typedef struct {
    const uint8_t *next;
    size_t left;
    bool failed;
} ByteReader;

ByteReader bytes_reader(const void *data, size_t size);

/* Fails for a value above `limit`. */
size_t bytes_get_size(ByteReader *reader, size_t limit);

/* A size that counts the items to follow, each of at least `item_size` bytes. Fails if they cannot all be
 * there, so that a damaged file never causes a huge allocation. */
size_t bytes_get_count(ByteReader *reader, size_t item_size);

float bytes_get_float(ByteReader *reader);
double bytes_get_double(ByteReader *reader);
void bytes_get_doubles(ByteReader *reader, double *values, size_t count);

/* Valid UTF-8, and empty on failure. Free with g_free. */
char *bytes_get_string(ByteReader *reader);
