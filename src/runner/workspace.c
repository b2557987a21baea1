#include "runner/workspace.h"

#include "runner/input.h"
#include "runner/protocol.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>

#define UNIQUE_PART "XXXXXX"

enum { OPEN_FOLDERS = 16 };

static char *folder; /* PATH_MAX bytes that the guard sees too; empty until it is made */

bool workspace_prepare(void)
{
    folder = mmap(NULL, PATH_MAX, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return folder != MAP_FAILED;
}

bool workspace_exists(void)
{
    return *folder != '\0';
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

static void remove_tree(const char *path)
{
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void workspace_remove(void)
{
    if (workspace_exists())
        remove_tree(folder);
    *folder = '\0';
}

static bool end_reply(const char *key, int number)
{
    protocol_put_number(stdout, key, number);
    putchar('\n');
    fflush(stdout);
    return true;
}

/* Makes the folders before each slash of `relative`, and writes its whole path. Returns 0 or an errno. */
static int make_way(const char *relative, char path[PATH_MAX])
{
    if (snprintf(path, PATH_MAX, "%s/%s", folder, relative) >= PATH_MAX)
        return ENAMETOOLONG;
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        const int failure = mkdir(path, 0700) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
        if (failure)
            return failure;
    }
    return 0;
}

/* Helpers that are installed beside this runner come before the copied ones, which may not suit this CPU. */
static int extend_path(void)
{
    char self[PATH_MAX] = "", *longer;
    const char *path = getenv("PATH");
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0 ||
        asprintf(&longer, "%s:%s:%s/" WORKSPACE_HELPERS, path ? path : "/usr/bin:/bin", dirname(self),
                 folder) < 0)
        return errno;
    setenv("PATH", longer, 1);
    free(longer);
    return 0;
}

/* A living runner holds a lock on its folder. Returns the descriptor, or -1. */
static int lock_folder(const char *path)
{
    const int fd = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    struct stat status;
    if (fd < 0 ||
        (fstat(fd, &status) == 0 && status.st_uid == geteuid() && flock(fd, LOCK_EX | LOCK_NB) == 0))
        return fd;
    close(fd);
    return -1;
}

/* Slurm may kill a runner and its guard at one stroke. A folder with no scratch folder yet is a new one,
 * which is about to be locked. */
static void remove_abandoned(const char *parent, const char *stem)
{
    DIR *listing = opendir(parent);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s/" WORKSPACE_SCRATCH, parent, entry->d_name);
        if (strlen(entry->d_name) != strlen(stem) + strlen(UNIQUE_PART) ||
            strncmp(entry->d_name, stem, strlen(stem)) != 0 || access(path, F_OK) != 0)
            continue;
        const char *abandoned = dirname(path);
        const int lock = lock_folder(abandoned);
        if (lock < 0)
            continue;
        remove_tree(abandoned);
        close(lock);
    }
    if (listing)
        closedir(listing);
}

/* Its name holds the host's, as a lock may mean nothing to another machine that shares TMPDIR. */
static int make_folder(void)
{
    const char *chosen = getenv("TMPDIR"), *parent = chosen && *chosen == '/' ? chosen : "/tmp";
    struct utsname host;
    uname(&host);
    char stem[NAME_MAX], path[PATH_MAX];
    snprintf(stem, sizeof stem, "varscope-on-%s-", host.nodename);
    remove_abandoned(parent, stem);
    snprintf(path, sizeof path, "%s/%s" UNIQUE_PART, parent, stem);
    if (!mkdtemp(path))
        return errno;
    lock_folder(path);
    memcpy(folder, path, sizeof path);
    const int failure = make_way(WORKSPACE_SCRATCH "/", path);
    if (failure)
        return failure;
    path[strlen(path) - 1] = '\0';
    setenv("VARSCOPE_SCRATCH", path, 1);
    return extend_path();
}

static void put_fact(const char *path)
{
    FILE *file = fopen(path, "re");
    protocol_put_text(stdout, file ? "fact" : "absent", "");
    if (!file)
        return;
    char head[WORKSPACE_FACT_BYTES];
    protocol_append(stdout, head, fread(head, 1, sizeof head, file));
    fclose(file);
}

bool workspace_answer_enter(char *fields)
{
    if (workspace_exists())
        return false;
    fputs("enter", stdout);
    for (Field field; protocol_next(&fields, &field);) {
        int64_t seconds;
        if (field_is(&field, "fact"))
            put_fact(field.value);
        else if (field_is(&field, "patience_s") && field_numbers(&field, &seconds, 1))
            input_set_patience((unsigned)seconds);
    }
    const int failure = make_folder();
    protocol_put_text(stdout, "folder", folder);
    return end_reply("errno", failure);
}

bool workspace_answer_look(char *fields)
{
    enum { SIZE, MODIFIED_S, NUMBERS };
    bool same = true;
    struct stat status = {0};
    for (Field field; same && protocol_next(&fields, &field);) {
        int64_t stamp[NUMBERS];
        if (field_is(&field, "path"))
            same = stat(field.value, &status) == 0;
        else if (field_is(&field, "stamp"))
            same = field_numbers(&field, stamp, NUMBERS) && stamp[SIZE] == status.st_size &&
                   stamp[MODIFIED_S] == status.st_mtime;
    }
    fputs("look", stdout);
    return end_reply("same", same);
}

/* Reads all the bytes even after a `failure`, so that the next line is found. False if the input ends. */
static bool receive(FILE *file, size_t size, int *failure)
{
    for (size_t length; size > 0; size -= length) {
        const char *bytes = input_bytes(size, &length);
        if (!bytes)
            return false;
        if (file && fwrite(bytes, 1, length, file) != length)
            *failure = errno;
    }
    return true;
}

bool workspace_answer_put(char *fields)
{
    const char *relative = NULL;
    int64_t size = 0, mode = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (field_is(&field, "path"))
            relative = field.value;
        else if ((field_is(&field, "size") && !field_numbers(&field, &size, 1)) ||
                 (field_is(&field, "mode") && !field_numbers(&field, &mode, 1)))
            return false;
    }
    if (!workspace_exists() || !relative || size < 0)
        return false;
    char path[PATH_MAX];
    int failure = make_way(relative, path);
    const bool is_file = !failure && path[strlen(path) - 1] != '/';
    FILE *file = is_file ? fopen(path, "we") : NULL;
    if (is_file && (!file || fchmod(fileno(file), (mode_t)mode & ACCESSPERMS) != 0))
        failure = errno;
    const bool whole = receive(file, (size_t)size, &failure);
    if (file && fclose(file) != 0)
        failure = errno;
    if (whole)
        fputs("put", stdout);
    return whole && end_reply("errno", failure);
}
