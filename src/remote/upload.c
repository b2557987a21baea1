#include "remote/upload.h"

#include "base/error.h"
#include "remote/transport.h"
#include "runner/protocol.h"
#include "spec/words.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORKLOAD_HELPER "varscope-workload"

enum { MAX_FILES = 10000, MAX_ERRNO = 4095 };

/* What the benchmarks of one folder need. */
typedef struct {
    const char *cwd;   /* "" for the scratch folder */
    GHashTable *paths; /* of files and folders on this machine, canonical */
} FolderFiles;

struct Manifest {
    GPtrArray *folders;
    size_t count;
    bool needs_workload;
};

typedef struct {
    char *source, *target; /* the target is within the runner's folder */
} Copy;

struct Upload {
    const Manifest *manifest;
    char *far_folder;
    guint looked;        /* folders that the runner has been asked about */
    GHashTable *copied;  /* the FolderFiles that it lacks, by their cwd */
    GHashTable *helpers; /* their paths there, by their paths here */
    GQueue copies;       /* the first is on its way */
};

static void free_folder_files(void *files)
{
    g_hash_table_unref(((FolderFiles *)files)->paths);
    g_free(files);
}

static void add_one(Manifest *manifest, FolderFiles *files, const char *path)
{
    manifest->count += g_hash_table_add(files->paths, g_canonicalize_filename(path, NULL)) != FALSE;
}

static void add_file(Manifest *manifest, FolderFiles *files, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        add_one(manifest, files, path);
}

/* Links to folders are followed only at the top, so that no circle is. */
static void add_tree(Manifest *manifest, FolderFiles *files, const char *top)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(due, g_strdup(top));
    while (due->len > 0 && manifest->count <= MAX_FILES) {
        g_autofree char *path = g_ptr_array_steal_index(due, due->len - 1);
        const bool may_enter = g_str_equal(path, top) || !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        g_autoptr(GDir) folder = may_enter ? g_dir_open(path, 0, NULL) : NULL;
        if (folder)
            add_one(manifest, files, path);
        else
            add_file(manifest, files, path);
        for (const char *name; folder && (name = g_dir_read_name(folder));)
            g_ptr_array_add(due, g_build_filename(path, name, NULL));
    }
}

static void add_named_files(Manifest *manifest, FolderFiles *files, const char *line)
{
    g_autoptr(GPtrArray) names = words_file_names(line);
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(files->cwd, names->pdata[i], NULL);
        if (!g_path_is_absolute(names->pdata[i]))
            add_file(manifest, files, path);
    }
}

static bool lies_within(const char *path, const char *folder)
{
    return *folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
}

static void add_benchmark(Manifest *manifest, FolderFiles *files, const BenchmarkSpec *spec)
{
    const char *const lines[] = {spec->argv ? spec->display : NULL,
                                 spec->setup,
                                 spec->prepare,
                                 spec->ready,
                                 spec->conclude,
                                 spec->cleanup};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        manifest->needs_workload |= lines[i] && strstr(lines[i], WORKLOAD_HELPER);
        if (lines[i] && spec->cwd && !spec->files)
            add_named_files(manifest, files, lines[i]);
    }
    for (guint i = 0; spec->cwd && !spec->files && i < spec->metrics->len; i++) {
        const MetricSpec *metric = spec->metrics->pdata[i];
        if (metric->command)
            add_named_files(manifest, files, metric->command);
    }
    if (spec->stdin_path && g_path_is_absolute(spec->stdin_path))
        add_file(manifest, files, spec->stdin_path);
    for (char **path = spec->files; path && *path; path++)
        add_tree(manifest, files, *path);
    g_autofree char *data = spec->data_folder ? g_build_filename(spec->cwd, spec->data_folder, NULL) : NULL;
    if (data)
        add_tree(manifest, files, data);
    g_autofree char *output_folder = spec->output_path ? g_path_get_dirname(spec->output_path) : NULL;
    if (output_folder && lies_within(output_folder, files->cwd) &&
        g_file_test(output_folder, G_FILE_TEST_IS_DIR))
        add_one(manifest, files, output_folder);
}

Manifest *manifest_new(const CampaignSpec *spec, GError **error)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->folders = g_ptr_array_new_with_free_func(free_folder_files);
    g_autoptr(GHashTable) folders = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        const char *cwd = benchmark->cwd ? benchmark->cwd : "";
        FolderFiles *files = g_hash_table_lookup(folders, cwd);
        if (!files) {
            files = g_new(FolderFiles, 1);
            *files = (FolderFiles){cwd, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
            g_ptr_array_add(manifest->folders, files);
            g_hash_table_insert(folders, (void *)cwd, files);
        }
        if (g_file_test(cwd, G_FILE_TEST_IS_DIR))
            add_one(manifest, files, cwd);
        add_benchmark(manifest, files, benchmark);
    }
    if (manifest->count <= MAX_FILES)
        return manifest;
    manifest_free(manifest);
    error_set(
        error, ERROR_INPUT,
        _("more than %d files would be copied; list fewer under \"files\", or an archive that \"setup\" "
          "unpacks"),
        MAX_FILES);
    return NULL;
}

void manifest_free(Manifest *manifest)
{
    g_ptr_array_unref(manifest->folders);
    g_free(manifest);
}

static void free_copy(void *data)
{
    Copy *copy = data;
    g_free(copy->source);
    g_free(copy->target);
    g_free(copy);
}

static const Copy *add_copy(Upload *upload, const char *source, const char *far_parent, const char *name)
{
    Copy *copy = g_new(Copy, 1);
    *copy = (Copy){g_strdup(source), g_build_filename(far_parent, name, NULL)};
    g_queue_push_tail(&upload->copies, copy);
    return copy;
}

const char *upload_add_helper(Upload *upload, const char *path)
{
    char *far_path = g_hash_table_lookup(upload->helpers, path);
    if (far_path)
        return far_path;
    g_autofree char *name = g_path_get_basename(path);
    far_path =
        g_build_filename(upload->far_folder, add_copy(upload, path, WORKSPACE_HELPERS, name)->target, NULL);
    g_hash_table_insert(upload->helpers, g_strdup(path), far_path);
    return far_path;
}

Upload *upload_new(const Manifest *manifest, const char *far_folder, const char *kind)
{
    Upload *upload = g_new(Upload, 1);
    *upload = (Upload){.manifest = manifest,
                       .far_folder = g_strdup(far_folder),
                       .copied = g_hash_table_new(g_str_hash, g_str_equal),
                       .helpers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *workload = transport_helper(kind, WORKLOAD_HELPER);
    if (manifest->needs_workload)
        upload_add_helper(upload, workload);
    return upload;
}

void upload_free(Upload *upload)
{
    g_queue_clear_full(&upload->copies, free_copy);
    g_hash_table_unref(upload->copied);
    g_hash_table_unref(upload->helpers);
    g_free(upload->far_folder);
    g_free(upload);
}

/* NULL once the runner has been asked about all. */
static const FolderFiles *folder_in_question(const Upload *upload)
{
    const GPtrArray *folders = upload->manifest->folders;
    return upload->looked < folders->len ? folders->pdata[upload->looked] : NULL;
}

bool upload_is_done(const Upload *upload)
{
    return !folder_in_question(upload) && upload->copies.length == 0;
}

static bool send_look(const FolderFiles *files, Channel *channel, GError **error)
{
    Message message;
    FILE *stream = message_begin(&message, "look");
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files->paths, NULL);
    for (const char **path = paths; *path; path++) {
        struct stat status;
        if (stat(*path, &status) != 0)
            continue;
        protocol_put_text(stream, "path", *path);
        if (S_ISREG(status.st_mode))
            protocol_put_numbers(stream, "stamp", (const int64_t[]){status.st_size, status.st_mtime}, 2);
    }
    return message_send(&message, channel, error);
}

/* For a folder, and for a file that has gone since it was listed, only the way to it is made. */
static bool send_copy(const Copy *copy, Channel *channel, GError **error)
{
    struct stat status = {0};
    const bool is_file = stat(copy->source, &status) == 0 && S_ISREG(status.st_mode);
    const int fd = is_file ? open(copy->source, O_RDONLY | O_CLOEXEC) : -1;
    if (is_file && fd < 0)
        return error_set(error, ERROR_INPUT, _("cannot read %s, to copy it: %s"), copy->source,
                         g_strerror(errno));
    g_autofree char *target =
        is_file || S_ISDIR(status.st_mode) ? g_strdup(copy->target) : g_path_get_dirname(copy->target);
    Message message;
    FILE *stream = message_begin(&message, "put");
    protocol_put_text(stream, "path", target);
    fputs(is_file ? "" : "/", stream);
    protocol_put_number(stream, "size", is_file ? status.st_size : 0);
    protocol_put_number(stream, "mode", (status.st_mode & ACCESSPERMS) | S_IRUSR);
    const bool sent = message_send(&message, channel, error);
    if (is_file)
        channel_write_file(channel, fd, (size_t)status.st_size);
    return sent;
}

bool upload_send(Upload *upload, Channel *channel, GError **error)
{
    const FolderFiles *files = folder_in_question(upload);
    return files ? send_look(files, channel, error)
                 : send_copy(g_queue_peek_head(&upload->copies), channel, error);
}

static void copy_folder(Upload *upload, const FolderFiles *files)
{
    g_hash_table_insert(upload->copied, (void *)files->cwd, (void *)files);
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(files->paths, NULL);
    for (const char **path = paths; *path; path++)
        add_copy(upload, *path, WORKSPACE_COPIES, *path);
}

bool upload_take_answer(Upload *upload, char *line, GError **error)
{
    const FolderFiles *files = folder_in_question(upload);
    Field field;
    int64_t number;
    if (!g_str_equal(protocol_verb(&line), files ? "look" : "put") || !protocol_next(&line, &field) ||
        !field_is(&field, files ? "same" : "errno") || !field_numbers(&field, &number, 1) || number < 0 ||
        number > MAX_ERRNO)
        return false;
    if (files) {
        if (!number)
            copy_folder(upload, files);
        upload->looked++;
        return true;
    }
    const Copy *copy = g_queue_peek_head(&upload->copies);
    if (number)
        return error_set(error, ERROR_INPUT, _("cannot copy %s into %s there: %s"), copy->source,
                         upload->far_folder, g_strerror((int)number));
    free_copy(g_queue_pop_head(&upload->copies));
    return true;
}

char *upload_locate(const Upload *upload, const BenchmarkSpec *spec, const char *path)
{
    if (!path && !spec->cwd)
        return g_build_filename(upload->far_folder, WORKSPACE_SCRATCH, NULL);
    const char *wanted = path ? path : spec->cwd;
    const FolderFiles *files = g_hash_table_lookup(upload->copied, spec->cwd ? spec->cwd : "");
    if (!files || !g_path_is_absolute(wanted))
        return g_strdup(wanted);
    g_autofree char *canonical = g_canonicalize_filename(wanted, NULL);
    const bool moved = g_hash_table_contains(files->paths, canonical) ||
                       (lies_within(wanted, files->cwd) && g_file_test(files->cwd, G_FILE_TEST_IS_DIR));
    return moved ? g_build_filename(upload->far_folder, WORKSPACE_COPIES, canonical, NULL) : g_strdup(wanted);
}

const char *upload_copied_folder(const Upload *upload)
{
    const GPtrArray *folders = upload->manifest->folders;
    for (guint i = 0; i < folders->len; i++) {
        const FolderFiles *files = folders->pdata[i];
        if (*files->cwd && g_hash_table_contains(upload->copied, files->cwd))
            return files->cwd;
    }
    return NULL;
}
