#include "base/input.h"

#include "base/error.h"
#include "base/unpack.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BLOCK_SIZE = 1 << 16, MAX_GIBIBYTES = 8, MAX_LINE_MEBIBYTES = 64, MAX_VISITED_MEBIBYTES = 16 };
#define MAX_BYTES ((off_t)MAX_GIBIBYTES << 30)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool fail_to_read(const char *name, GError **error)
{
    return error_set(error, ERROR_INPUT, _("%s: cannot read it: %s"), name, g_strerror(errno));
}

static bool fail_to_copy(const char *name, GError **error)
{
    return error_set(error, ERROR_FAILED,
                     _("%s: cannot keep a temporary copy in %s: %s; set TMPDIR to a folder with room"), name,
                     g_get_tmp_dir(), g_strerror(errno));
}

static bool check_size(const char *name, off_t size, GError **error)
{
    return size <= MAX_BYTES ||
           error_set(error, ERROR_INPUT, _("%s: this is larger than %d GiB; split it"), name, MAX_GIBIBYTES);
}

static bool check_line(const char *name, size_t size, int mebibytes, GError **error)
{
    return size <= (size_t)mebibytes << 20 ||
           error_set(error, ERROR_INPUT, _("%s: a line is longer than %d MiB; split it, or remove it"), name,
                     mebibytes);
}

static bool is_line_break(guchar byte)
{
    return byte == '\n' || byte == '\r';
}

/* Carries the length of the unfinished line over a block. Lines within one block are too short to matter. */
static void measure_lines(InputFile *input, const guchar *block, size_t size, size_t *unfinished)
{
    size_t first = 0, last = size;
    if (!memchr(block, '\n', size) && !memchr(block, '\r', size))
        first = size;
    while (first < size && !is_line_break(block[first]))
        first++;
    while (last > first && !is_line_break(block[last - 1]))
        last--;
    *unfinished += first;
    input->longest_line = MAX(input->longest_line, *unfinished);
    if (first < size)
        *unfinished = size - last;
}

static bool fail_as_not_text(InputFile *input, off_t offset, GError **error)
{
    size_t line = 1;
    rewind(input->stream);
    for (int byte; offset-- > 0 && (byte = getc_unlocked(input->stream)) != EOF;)
        line += byte == '\n';
    return error_set(error, ERROR_INPUT, _("%s:%zu: this is not UTF-8 text; save the file as UTF-8"),
                     input->name, line);
}

/* Sets the digest and the extent of the text, and fills input->stream if that is a `copy`. */
static bool scan(InputFile *input, Unpacker *source, bool copy, GError **error)
{
    enum { LONGEST_CHARACTER = 4 };
    g_autoptr(GChecksum) checksum = g_checksum_new(INPUT_CHECKSUM);
    g_autofree char *buffer = g_malloc(LONGEST_CHARACTER + BLOCK_SIZE);
    char *const block = buffer + LONGEST_CHARACTER;
    const size_t mark_size = strlen(BYTE_ORDER_MARK);
    size_t unfinished = 0, unchecked = 0; /* the latter stand before the block: a character cut in two */
    gssize count;
    while ((count = unpacker_read(source, block, BLOCK_SIZE, error)) > 0) {
        const size_t size = (size_t)count;
        if (copy && (fwrite(block, 1, size, input->stream) < size || fflush(input->stream)))
            return fail_to_copy(input->name, error);
        const char *valid_end;
        g_utf8_validate_len(block - unchecked, unchecked + size, &valid_end);
        unchecked = (size_t)(block + size - valid_end);
        if (input->end == 0 && size >= mark_size && memcmp(block, BYTE_ORDER_MARK, mark_size) == 0)
            input->start = (off_t)mark_size;
        if (input->end == 0)
            input->head = g_strndup(block + input->start, size - unchecked - (size_t)input->start);
        input->end += (off_t)size;
        if (unchecked >= LONGEST_CHARACTER)
            break;
        measure_lines(input, (const guchar *)block, size, &unfinished);
        if (!check_size(input->name, input->end, error) ||
            !check_line(input->name, input->longest_line, MAX_LINE_MEBIBYTES, error))
            return false;
        g_checksum_update(checksum, (const guchar *)block, count);
        memmove(block - unchecked, valid_end, unchecked);
    }
    if (count < 0)
        return false;
    if (unchecked > 0)
        return fail_as_not_text(input, input->end - (off_t)unchecked, error);
    if (!input->head)
        input->head = g_strdup("");
    input->digest = g_strdup(g_checksum_get_string(checksum));
    input_rewind(input);
    return true;
}

static FILE *open_temporary(void)
{
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "varscope-XXXXXX", NULL);
    const int descriptor = g_mkstemp(path);
    if (descriptor < 0)
        return NULL;
    unlink(path);
    return fdopen(descriptor, "w+");
}

/* Takes over `*source`, and sets it to NULL, if it is a `regular` file that can be read where it lies. */
static InputFile *input_new(FILE **source, bool regular, const char *name, GError **error)
{
    g_autoptr(InputFile) input = g_new0(InputFile, 1);
    input->name = g_strdup(name);
    g_autoptr(Unpacker) unpacker = unpacker_new(*source, name, error);
    if (!unpacker)
        return NULL;
    const bool copy = !regular || unpacker_is_compressed(unpacker);
    input->stream = copy ? open_temporary() : g_steal_pointer(source);
    const bool usable = input->stream ? scan(input, unpacker, copy, error) : fail_to_copy(name, error);
    return usable ? g_steal_pointer(&input) : NULL;
}

InputFile *input_from_stream(FILE *stream, const char *name, GError **error)
{
    return input_new(&stream, false, name, error);
}

InputFile *input_open(const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return input_from_stream(stdin, INPUT_STANDARD_NAME, error);
    FILE *source = fopen(path, "re");
    struct stat status;
    InputFile *input = NULL;
    if (!source || fstat(fileno(source), &status) != 0)
        fail_to_read(path, error);
    else if (check_size(path, status.st_size, error))
        input = input_new(&source, S_ISREG(status.st_mode), path, error);
    if (source)
        fclose(source);
    return input;
}

void input_rewind(InputFile *input)
{
    fseeko(input->stream, input->start, SEEK_SET);
}

bool input_skip_to(InputFile *input, const char *initials, const char *pattern)
{
    g_autoptr(GRegex) wanted = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autofree char *line = NULL;
    size_t capacity = 0;
    input_rewind(input);
    off_t start = input->start;
    for (ssize_t size; (size = getline(&line, &capacity, input->stream)) > 0; start += size) {
        if (!strchr(initials, *line) || !g_regex_match(wanted, line, 0, NULL))
            continue;
        if (start == input->start)
            return false;
        input->start = start;
        input_rewind(input);
        g_autofree char *block = g_malloc(BLOCK_SIZE);
        g_free(input->head);
        input->head = g_utf8_make_valid(block, (gssize)fread(block, 1, BLOCK_SIZE, input->stream));
        return true;
    }
    return false;
}

bool input_each_line(InputFile *input, LineVisitor visit, void *data, GError **error)
{
    if (!check_line(input->name, input->longest_line, MAX_VISITED_MEBIBYTES, error))
        return false;
    g_autofree char *bytes = NULL;
    size_t capacity = 0;
    const char line_end = strchr(input->head, '\r') && !strchr(input->head, '\n') ? '\r' : '\n';
    input_rewind(input);
    for (size_t line = 1; getdelim(&bytes, &capacity, line_end, input->stream) >= 0; line++)
        if (!visit(g_strchomp(bytes), line, data, error))
            return false;
    /* A lack of memory ends getdelim too, and sets neither flag. */
    return feof(input->stream) || fail_to_read(input->name, error);
}

void input_close(InputFile *input)
{
    if (input->stream)
        fclose(input->stream);
    g_free(input->name);
    g_free(input->head);
    g_free(input->digest);
    g_free(input);
}
