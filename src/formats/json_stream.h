/* JSON that is too large to hold at once: the caller steps through the outer object and arrays, and json-c
 * parses each value within them. */
#pragma once

#include "formats/json_file.h"

typedef struct JsonStream JsonStream;

JsonStream *json_stream_new(InputFile *input);
void json_stream_free(JsonStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JsonStream, json_stream_free)

/* Must take one value from the stream.  */
typedef bool (*JsonMemberReader)(JsonStream *stream, const char *key, void *data, GError **error);

/* Calls `read` for each member of the object that is the whole input. */
bool json_stream_document(JsonStream *stream, JsonMemberReader read, void *data, GError **error);

/* Calls `read` with each element of the array that comes next. */
typedef bool (*JsonElementReader)(const json_object *element, void *data, GError **error);
bool json_stream_array(JsonStream *stream, JsonElementReader read, void *data, GError **error);

/* The next value, whole; NULL stands for null. The caller releases it. */
bool json_stream_value(JsonStream *stream, json_object **value, GError **error);

/* Sets an error that starts with FILE:LINE, for where the last value began, and returns false. */
bool json_stream_fail(const JsonStream *stream, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
