#include "formats/json_stream.h"

#include "base/error.h"
#include "formats/json_file.h"

enum { CHUNK_BYTES = 1 << 16, MAX_VALUE_MEBIBYTES = 64 };

struct JsonStream {
    InputFile *input;
    json_tokener *tokener;
    size_t line, value_line;
    size_t used, filled; /* of `chunk` */
    char chunk[CHUNK_BYTES];
};

JsonStream *json_stream_new(InputFile *input)
{
    JsonStream *stream = g_new0(JsonStream, 1);
    stream->input = input;
    stream->tokener = json_tokener_new();
    stream->line = 1;
    input_rewind(input);
    return stream;
}

void json_stream_free(JsonStream *stream)
{
    json_tokener_free(stream->tokener);
    g_free(stream);
}

bool json_stream_fail(const JsonStream *stream, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_set(error, ERROR_INPUT, "%s:%zu: %s", stream->input->name, stream->value_line, cause);
}

static bool fail_as_invalid(JsonStream *stream, GError **error)
{
    stream->value_line = stream->line;
    return json_stream_fail(stream, error,
                            _("this is not valid JSON; check that it is one whole file, with nothing added"));
}

static bool has_more(JsonStream *stream)
{
    if (stream->used == stream->filled) {
        stream->filled = fread(stream->chunk, 1, CHUNK_BYTES, stream->input->stream);
        stream->used = 0;
    }
    return stream->filled > 0;
}

static void advance(JsonStream *stream, size_t bytes)
{
    for (; bytes > 0; bytes--)
        stream->line += stream->chunk[stream->used++] == '\n';
}

/* The next character after any space, or EOF. */
static int peek(JsonStream *stream)
{
    for (; has_more(stream); advance(stream, 1))
        if (!g_ascii_isspace(stream->chunk[stream->used]))
            return (unsigned char)stream->chunk[stream->used];
    return EOF;
}

static bool take(JsonStream *stream, int wanted)
{
    const bool found = peek(stream) == wanted;
    advance(stream, found);
    return found;
}

bool json_stream_value(JsonStream *stream, json_object **value, GError **error)
{
    peek(stream);
    stream->value_line = stream->line;
    json_tokener_reset(stream->tokener);
    for (size_t size = 0, values = 0; has_more(stream); size += CHUNK_BYTES) {
        if (size > (size_t)MAX_VALUE_MEBIBYTES << 20)
            return json_stream_fail(stream, error, _("this value is larger than %d MiB; split the campaign"),
                                    MAX_VALUE_MEBIBYTES);
        const char *piece = stream->chunk + stream->used;
        const size_t piece_size = stream->filled - stream->used;
        *value = json_tokener_parse_ex(stream->tokener, piece, (int)piece_size);
        advance(stream, json_tokener_get_parse_end(stream->tokener));
        const enum json_tokener_error state = json_tokener_get_error(stream->tokener);
        if (state != json_tokener_continue)
            return state == json_tokener_success || fail_as_invalid(stream, error);
        if (!json_has_room(piece, piece_size, &values))
            return json_refuse_values(stream->input, error);
    }
    return fail_as_invalid(stream, error);
}

bool json_stream_document(JsonStream *stream, JsonMemberReader read, void *data, GError **error)
{
    if (!take(stream, '{'))
        return fail_as_invalid(stream, error);
    for (bool first = true; !take(stream, '}'); first = false) {
        g_autoptr(json_object) key = NULL;
        if (!first && !take(stream, ','))
            return fail_as_invalid(stream, error);
        if (!json_stream_value(stream, &key, error) ||
            !(take(stream, ':') || fail_as_invalid(stream, error)) ||
            !read(stream, json_text(key), data, error))
            return false;
    }
    return peek(stream) == EOF || fail_as_invalid(stream, error);
}

bool json_stream_array(JsonStream *stream, JsonElementReader read, void *data, GError **error)
{
    if (!take(stream, '['))
        return fail_as_invalid(stream, error);
    for (bool first = true; !take(stream, ']'); first = false) {
        g_autoptr(json_object) element = NULL;
        if (!first && !take(stream, ','))
            return fail_as_invalid(stream, error);
        if (!json_stream_value(stream, &element, error) || !read(element, data, error))
            return false;
    }
    return true;
}
