#include "remote/upload.h"

#include "base/error.h"
#include "base/paths.h"
#include "runner/protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define WORKLOAD_HELPER "varscope-workload"

/* What may stand around a file's name in a shell line, or in a word such as --input=FILE. */
#define NAME_BREAKS " \t\n;|&<>()=,'\"`"

enum { MAX_FILES = 10000, MAX_ERRNO = 4095 };

/* What the benchmarks of one folder need. */
typedef struct {
    const char *cwd;   /* "" for the scratch folder */
    GHashTable *paths; /* of files and folders on this machine, canonical */
} Load;

struct Manifest {
    GPtrArray *loads;
    size_t count;
    bool needs_workload;
};

typedef struct {
    char *source, *target; /* the target is within the runner's folder */
} Parcel;

struct Shipment {
    const Manifest *manifest;
    char *far_folder;
    guint looked;        /* loads that the runner has been asked about */
    GHashTable *copied;  /* the Loads that it lacks, by their cwd */
    GHashTable *helpers; /* their paths there, by their paths here */
    GQueue parcels;      /* the first is on its way */
};

static void free_load(void *load)
{
    g_hash_table_unref(((Load *)load)->paths);
    g_free(load);
}

static void add_one(Manifest *manifest, Load *load, const char *path)
{
    manifest->count += g_hash_table_add(load->paths, g_canonicalize_filename(path, NULL)) != FALSE;
}

static void add_file(Manifest *manifest, Load *load, const char *path)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        add_one(manifest, load, path);
}

/* Links to folders are followed only at the top, so that no circle is. */
static void add_tree(Manifest *manifest, Load *load, const char *top)
{
    g_autoptr(GPtrArray) due = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(due, g_strdup(top));
    while (due->len > 0 && manifest->count <= MAX_FILES) {
        g_autofree char *path = g_ptr_array_steal_index(due, due->len - 1);
        const bool may_enter = g_str_equal(path, top) || !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
        g_autoptr(GDir) folder = may_enter ? g_dir_open(path, 0, NULL) : NULL;
        if (folder)
            add_one(manifest, load, path);
        else
            add_file(manifest, load, path);
        for (const char *name; folder && (name = g_dir_read_name(folder));)
            g_ptr_array_add(due, g_build_filename(path, name, NULL));
    }
}

static void add_words(Manifest *manifest, Load *load, char *const *words)
{
    for (; words && *words; words++) {
        g_autofree char *path = g_build_filename(load->cwd, *words, NULL);
        if (!g_path_is_absolute(*words))
            add_file(manifest, load, path);
    }
}

static void add_named_files(Manifest *manifest, Load *load, const char *line)
{
    g_auto(GStrv) pieces = g_strsplit_set(line, NAME_BREAKS, -1);
    g_auto(GStrv) words = NULL; /* these keep quoted names whole */
    g_shell_parse_argv(line, NULL, &words, NULL);
    add_words(manifest, load, pieces);
    add_words(manifest, load, words);
}

static bool lies_within(const char *path, const char *folder)
{
    return *folder && g_str_has_prefix(path, folder) && path[strlen(folder)] == '/';
}

static void add_benchmark(Manifest *manifest, Load *load, const BenchmarkSpec *spec)
{
    const char *const lines[] = {spec->go.package ? NULL : spec->display, spec->setup, spec->prepare,
                                 spec->cleanup};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
        manifest->needs_workload |= lines[i] && strstr(lines[i], WORKLOAD_HELPER);
        if (lines[i] && spec->cwd && !spec->files)
            add_named_files(manifest, load, lines[i]);
    }
    if (spec->stdin_path && g_path_is_absolute(spec->stdin_path))
        add_file(manifest, load, spec->stdin_path);
    for (char **path = spec->files; path && *path; path++)
        add_tree(manifest, load, *path);
    g_autofree char *test_data = spec->go.package ? g_build_filename(spec->cwd, "testdata", NULL) : NULL;
    if (test_data)
        add_tree(manifest, load, test_data);
    g_autofree char *outlet = spec->output_path ? g_path_get_dirname(spec->output_path) : NULL;
    if (outlet && lies_within(outlet, load->cwd) && g_file_test(outlet, G_FILE_TEST_IS_DIR))
        add_one(manifest, load, outlet);
}

Manifest *manifest_new(const CampaignSpec *spec, GError **error)
{
    Manifest *manifest = g_new0(Manifest, 1);
    manifest->loads = g_ptr_array_new_with_free_func(free_load);
    g_autoptr(GHashTable) loads = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        const char *cwd = benchmark->cwd ? benchmark->cwd : "";
        Load *load = g_hash_table_lookup(loads, cwd);
        if (!load) {
            load = g_new(Load, 1);
            *load = (Load){cwd, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
            g_ptr_array_add(manifest->loads, load);
            g_hash_table_insert(loads, (void *)cwd, load);
        }
        if (g_file_test(cwd, G_FILE_TEST_IS_DIR))
            add_one(manifest, load, cwd);
        add_benchmark(manifest, load, benchmark);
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
    g_ptr_array_unref(manifest->loads);
    g_free(manifest);
}

static void free_parcel(void *data)
{
    Parcel *parcel = data;
    g_free(parcel->source);
    g_free(parcel->target);
    g_free(parcel);
}

static const Parcel *add_parcel(Shipment *shipment, const char *source, const char *shelf, const char *name)
{
    Parcel *parcel = g_new(Parcel, 1);
    *parcel = (Parcel){g_strdup(source), g_build_filename(shelf, name, NULL)};
    g_queue_push_tail(&shipment->parcels, parcel);
    return parcel;
}

const char *shipment_add_helper(Shipment *shipment, const char *path)
{
    char *far_path = g_hash_table_lookup(shipment->helpers, path);
    if (far_path)
        return far_path;
    g_autofree char *name = g_path_get_basename(path);
    far_path =
        g_build_filename(shipment->far_folder, add_parcel(shipment, path, VISIT_HELPERS, name)->target, NULL);
    g_hash_table_insert(shipment->helpers, g_strdup(path), far_path);
    return far_path;
}

Shipment *shipment_new(const Manifest *manifest, const char *far_folder)
{
    Shipment *shipment = g_new(Shipment, 1);
    *shipment = (Shipment){.manifest = manifest,
                           .far_folder = g_strdup(far_folder),
                           .copied = g_hash_table_new(g_str_hash, g_str_equal),
                           .helpers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_autofree char *workload = paths_helper(WORKLOAD_HELPER);
    if (manifest->needs_workload)
        shipment_add_helper(shipment, workload);
    return shipment;
}

void shipment_free(Shipment *shipment)
{
    g_queue_clear_full(&shipment->parcels, free_parcel);
    g_hash_table_unref(shipment->copied);
    g_hash_table_unref(shipment->helpers);
    g_free(shipment->far_folder);
    g_free(shipment);
}

/* NULL once the runner has been asked about all. */
static const Load *load_in_question(const Shipment *shipment)
{
    const GPtrArray *loads = shipment->manifest->loads;
    return shipment->looked < loads->len ? loads->pdata[shipment->looked] : NULL;
}

bool shipment_is_done(const Shipment *shipment)
{
    return !load_in_question(shipment) && shipment->parcels.length == 0;
}

static bool send_look(const Load *load, Channel *channel, GError **error)
{
    Message message;
    FILE *stream = message_begin(&message, "look");
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(load->paths, NULL);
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
static bool send_parcel(const Parcel *parcel, Channel *channel, GError **error)
{
    struct stat status = {0};
    const bool is_file = stat(parcel->source, &status) == 0 && S_ISREG(status.st_mode);
    const int fd = is_file ? open(parcel->source, O_RDONLY | O_CLOEXEC) : -1;
    if (is_file && fd < 0)
        return error_set(error, ERROR_INPUT, _("cannot read %s, to copy it: %s"), parcel->source,
                         g_strerror(errno));
    g_autofree char *target =
        is_file || S_ISDIR(status.st_mode) ? g_strdup(parcel->target) : g_path_get_dirname(parcel->target);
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

bool shipment_send(Shipment *shipment, Channel *channel, GError **error)
{
    const Load *load = load_in_question(shipment);
    return load ? send_look(load, channel, error)
                : send_parcel(g_queue_peek_head(&shipment->parcels), channel, error);
}

static void copy_load(Shipment *shipment, const Load *load)
{
    g_hash_table_insert(shipment->copied, (void *)load->cwd, (void *)load);
    g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(load->paths, NULL);
    for (const char **path = paths; *path; path++)
        add_parcel(shipment, *path, VISIT_COPIES, *path);
}

bool shipment_take_answer(Shipment *shipment, char *line, GError **error)
{
    const Load *load = load_in_question(shipment);
    Field field;
    int64_t number;
    if (!g_str_equal(protocol_verb(&line), load ? "look" : "put") || !protocol_next(&line, &field) ||
        !field_is(&field, load ? "same" : "errno") || !field_numbers(&field, &number, 1) || number < 0 ||
        number > MAX_ERRNO)
        return false;
    if (load) {
        if (!number)
            copy_load(shipment, load);
        shipment->looked++;
        return true;
    }
    const Parcel *parcel = g_queue_peek_head(&shipment->parcels);
    if (number)
        return error_set(error, ERROR_INPUT, _("cannot copy %s into %s there: %s"), parcel->source,
                         shipment->far_folder, g_strerror((int)number));
    free_parcel(g_queue_pop_head(&shipment->parcels));
    return true;
}

char *shipment_locate(const Shipment *shipment, const BenchmarkSpec *spec, const char *path)
{
    if (!path && !spec->cwd)
        return g_build_filename(shipment->far_folder, VISIT_SCRATCH, NULL);
    const char *wanted = path ? path : spec->cwd;
    const Load *load = g_hash_table_lookup(shipment->copied, spec->cwd ? spec->cwd : "");
    if (!load || !g_path_is_absolute(wanted))
        return g_strdup(wanted);
    g_autofree char *canonical = g_canonicalize_filename(wanted, NULL);
    const bool moved = g_hash_table_contains(load->paths, canonical) ||
                       (lies_within(wanted, load->cwd) && g_file_test(load->cwd, G_FILE_TEST_IS_DIR));
    return moved ? g_build_filename(shipment->far_folder, VISIT_COPIES, canonical, NULL) : g_strdup(wanted);
}

const char *shipment_copied_folder(const Shipment *shipment)
{
    const GPtrArray *loads = shipment->manifest->loads;
    for (guint i = 0; i < loads->len; i++) {
        const Load *load = loads->pdata[i];
        if (*load->cwd && g_hash_table_contains(shipment->copied, load->cwd))
            return load->cwd;
    }
    return NULL;
}
