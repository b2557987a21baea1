#include "formats/live_import.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "formats/go_results.h"
#include "formats/importer.h"
#include "formats/log.h"
#include "store/locks.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

/* A stream that ends this soon is a file, to be imported whole and only once. */
enum { PATIENCE_MS = 300, BLOCK_BYTES = 65536, HELD_BYTES = 1 << 20 };

struct LiveImport {
    Store *store;
    const ImportOptions *options;
    int fd, lock;
    GString *unread; /* what has arrived, and is not yet stored */
    GChecksum *checksum;
    bool ended;
    Campaign campaign;
    GHashTable *benchmarks; /* StoreIds, by name */
    GHashTable *failed;     /* as in Importer */
};

/* Returns at the end of the stream, when more has arrived, or after PATIENCE_MS. */
static bool receive(LiveImport *import, GError **error)
{
    if (poll(&(struct pollfd){.fd = import->fd, .events = POLLIN}, 1, PATIENCE_MS) <= 0)
        return true;
    char block[BLOCK_BYTES];
    const ssize_t size = read(import->fd, block, sizeof block);
    if (size < 0)
        return errno == EINTR || error_set(error, ERROR_INPUT, _("%s: cannot read it: %s"),
                                           INPUT_STANDARD_NAME, g_strerror(errno));
    g_string_append_len(import->unread, block, size);
    g_checksum_update(import->checksum, (const guchar *)block, size);
    import->ended = size == 0;
    return true;
}

/* A FILE of what has arrived, followed by the rest of the stream. */
static ssize_t read_onwards(void *cookie, char *buffer, size_t size)
{
    LiveImport *import = cookie;
    size = import->unread->len ? MIN(size, import->unread->len) : size;
    if (import->unread->len == 0)
        return read(import->fd, buffer, size);
    memcpy(buffer, import->unread->str, size);
    g_string_erase(import->unread, 0, (gssize)size);
    return (ssize_t)size;
}

static bool import_whole(LiveImport *import, GError **error)
{
    FILE *stream = fopencookie(import, "r", (cookie_io_functions_t){.read = read_onwards});
    g_autoptr(InputFile) input = input_from_stream(stream, INPUT_STANDARD_NAME, error);
    fclose(stream);
    g_autoptr(ImportResult) result =
        input ? import_input(import->store, input, import->options, NULL, error) : NULL;
    import->campaign.id = result ? g_array_index(result->campaigns, StoreId, 0) : 0;
    return result != NULL;
}

static bool open_campaign(LiveImport *import, GError **error)
{
    Campaign *campaign = &import->campaign;
    *campaign = (Campaign){.name = import->options->name ? (char *)import->options->name : "go-test",
                           .state = CAMPAIGN_RUNNING,
                           .remaining_s = NAN,
                           .rule = import->options->rule,
                           .seed = 1,
                           .margin_percent = MARGIN_PERCENT_DEFAULT};
    if (!store_begin(import->store, error))
        return false;
    campaign->id = store_add_campaign(import->store, campaign, NULL, error);
    import->lock = campaign->id ? store_lock_campaign(import->store, campaign->id, error) : -1;
    return store_end(import->store, import->lock >= 0, error);
}

static bool is_go_output(const GString *text)
{
    g_autofree char *valid = g_utf8_make_valid(text->str, -1);
    return log_text_has(valid, go_log_pattern);
}

LiveImport *live_import_start(const char *store_path, int fd, const ImportOptions *options, GError **error)
{
    g_autoptr(LiveImport) import = g_new(LiveImport, 1);
    *import = (LiveImport){.store = store_open(store_path, error),
                           .options = options,
                           .fd = fd,
                           .lock = -1,
                           .unread = g_string_new(NULL),
                           .checksum = g_checksum_new(INPUT_CHECKSUM),
                           .benchmarks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                           .failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    if (!import->store)
        return NULL;
    gint64 live_from_us = G_MAXINT64;
    while (!import->ended && import->unread->len < HELD_BYTES && g_get_monotonic_time() < live_from_us) {
        if (!receive(import, error))
            return NULL;
        if (live_from_us == G_MAXINT64 && is_go_output(import->unread))
            live_from_us = g_get_monotonic_time() + PATIENCE_MS * G_TIME_SPAN_MILLISECOND;
    }
    const bool whole = import->ended || import->unread->len >= HELD_BYTES;
    const bool started = whole ? import_whole(import, error)
                               : format_check_flags(&format_go, INPUT_STANDARD_NAME, options, error) &&
                                     open_campaign(import, error);
    return started ? g_steal_pointer(&import) : NULL;
}

StoreId live_import_campaign(const LiveImport *import)
{
    return import->campaign.id;
}

static bool store_run(const char *name, const Run *run, void *data, GError **error)
{
    LiveImport *import = data;
    const StoreId *known = g_hash_table_lookup(import->benchmarks, name);
    if (known)
        return store_add_run(import->store, *known, run, error);
    g_autoptr(Series) series = g_new(Series, 1);
    *series = (Series){.kind = SERIES_IMPORTED,
                       .campaign = import->campaign.id,
                       .name = g_strdup(name),
                       .system = g_strdup(importer_default_system(import->options)),
                       .auto_warmup = import->options->auto_warmup,
                       .stop = STOP_IMPORTED};
    series_infer_from_name(series);
    const StoreId id = store_add_series(import->store, series, error);
    g_hash_table_insert(import->benchmarks, g_strdup(name), memory_copy(&id, sizeof id));
    return id && store_add_run(import->store, id, run, error);
}

static void mark_failed(const char *name, void *import)
{
    g_hash_table_add(((LiveImport *)import)->failed, g_strdup(name));
}

static bool store_whole_lines(LiveImport *import, GoResults *results, GError **error)
{
    GString *unread = import->unread;
    if (import->ended || unread->len >= HELD_BYTES)
        g_string_append_c(unread, '\n');
    const char *line = unread->str;
    for (const char *end; (end = memchr(line, '\n', unread->len - (size_t)(line - unread->str)));
         line = end + 1) {
        g_autofree char *text = g_utf8_make_valid(line, end - line);
        if (!go_results_read(g_strchomp(text), 0, results, error))
            return false;
    }
    g_string_erase(unread, 0, line - unread->str);
    return true;
}

bool live_import_finish(LiveImport *import, const Progress *progress, GError **error)
{
    if (import->lock < 0)
        return true;
    g_autoptr(GoSurvey) survey = go_survey_new();
    g_autoptr(GoResults) results =
        go_results_new(import->store, survey, &(GoSink){store_run, mark_failed, import});
    bool read = store_whole_lines(import, results, error);
    while (read && !import->ended && !progress_cancelled(progress, NULL))
        read = receive(import, error) && store_whole_lines(import, results, error);
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    if (!read || !go_results_finish(results, notices, error) ||
        !importer_store_notices(import->store, import->campaign.id, notices, error))
        return false;
    g_autofree char *digest = importer_digest(g_checksum_get_string(import->checksum), import->options);
    import->campaign.state = import->ended ? CAMPAIGN_DONE : CAMPAIGN_STOPPED;
    return importer_seal_campaign(import->store, import->campaign.id, digest, import->failed, error) &&
           store_update_campaign(import->store, &import->campaign, error);
}

void live_import_free(LiveImport *import)
{
    g_clear_pointer(&import->store, store_close);
    close(import->fd);
    if (import->lock >= 0)
        close(import->lock);
    g_string_free(import->unread, TRUE);
    g_checksum_free(import->checksum);
    g_hash_table_unref(import->benchmarks);
    g_hash_table_unref(import->failed);
    g_free(import);
}
