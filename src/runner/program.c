#include "runner/program.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

enum { KNOWN_FILES = 1024, CHUNK_WORDS = 2048 };

typedef struct {
    uint64_t stamp; /* of its identity, size and times */
    int64_t digest;
} KnownFile;

/* Only the last search is remembered: any other command, such as a `prepare` line, may install programs. */
static char last_question[PATH_MAX], last_answer[PATH_MAX];

/* The first `length` bytes of `folder` name it; none mean the working folder. */
static int try_folder(const char *folder, size_t length, const char *name, int cwd_fd, char *program)
{
    if (snprintf(program, PATH_MAX, "%.*s%s%s", (int)length, folder, length ? "/" : "", name) >= PATH_MAX)
        return ENAMETOOLONG;
    struct stat status;
    if (fstatat(cwd_fd, program, &status, 0) != 0)
        return errno;
    if (S_ISDIR(status.st_mode))
        return EISDIR;
    return faccessat(cwd_fd, program, X_OK, 0) == 0 ? 0 : errno;
}

static int search_path(const char *path, const char *name, int cwd_fd, char *program)
{
    if (strchr(name, '/'))
        return try_folder("", 0, name, cwd_fd, program);
    int cause = ENOENT;
    for (const char *folder = path;; folder++) {
        const size_t length = strcspn(folder, ":");
        const int found = try_folder(folder, length, name, cwd_fd, program);
        if (found == 0)
            return 0;
        /* A folder that may not be searched says nothing about the command. */
        if (found == EACCES && faccessat(cwd_fd, program, F_OK, 0) == 0)
            cause = EACCES;
        folder += length;
        if (!*folder)
            return cause;
    }
}

void program_forget_search(void)
{
    *last_answer = '\0';
}

int program_find(const RunRequest *request, const char *name, int cwd_fd, char program[PATH_MAX])
{
    const char *path = request_getenv(request, "PATH");
    if (!path)
        path = DEFAULT_PATH;
    char question[PATH_MAX];
    const int length =
        snprintf(question, sizeof question, "%s%c%s%c%s", name, 0, path, 0, request->cwd ? request->cwd : "");
    const bool fits = length < PATH_MAX;
    if (fits && *last_answer && memcmp(question, last_question, (size_t)length + 1) == 0 &&
        try_folder("", 0, last_answer, cwd_fd, program) == 0)
        return 0;

    const int cause = search_path(path, name, cwd_fd, program);
    program_forget_search();
    if (cause == 0 && fits) {
        memcpy(last_question, question, (size_t)length + 1);
        memcpy(last_answer, program, strlen(program) + 1);
    }
    return cause;
}

/* One-to-one in either argument, so a change of one word always shows. The constants are SplitMix64's. */
static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0xbf58476d1ce4e5b9);
    state = (state ^ state >> 27) * UINT64_C(0x94d049bb133111eb);
    return state ^ state >> 31;
}

static uint64_t mix_time(uint64_t state, struct timespec time)
{
    return mix(mix(state, (uint64_t)time.tv_sec), (uint64_t)time.tv_nsec);
}

/* Of an execute-only program nothing is known but its size and time. The bytes pass through a small buffer,
 * since the runner's memory enters every command's ru_maxrss. */
static int64_t read_digest(int cwd_fd, const char *path, const struct stat *status)
{
    uint64_t state = mix(1, (uint64_t)status->st_size), chunk[CHUNK_WORDS];
    const int fd = openat(cwd_fd, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return (int64_t)(mix_time(state, status->st_mtim) >> 1 | 1);
    for (ssize_t length; (length = read(fd, chunk, sizeof chunk)) > 0;) {
        const size_t words = ((size_t)length + sizeof *chunk - 1) / sizeof *chunk;
        memset((char *)chunk + length, 0, words * sizeof *chunk - (size_t)length);
        for (size_t i = 0; i < words; i++)
            state = mix(state, le64toh(chunk[i]));
    }
    close(fd);
    return (int64_t)(state >> 1 | 1);
}

/* Returns whether `path` is set. */
static bool locate(const RunRequest *request, const char *name, int cwd_fd, char path[PATH_MAX])
{
    if (*name != '$')
        return strchr(name, '/') ? snprintf(path, PATH_MAX, "%s", name) < PATH_MAX
                                 : program_find(request, name, cwd_fd, path) == 0;
    const char *variable = name + strspn(name, "${"), *rest = strchrnul(name, '/');
    snprintf(path, PATH_MAX, "%.*s", (int)strcspn(variable, "}/"), variable);
    const char *value = request_getenv(request, path);
    return value && snprintf(path, PATH_MAX, "%s%s", value, rest) < PATH_MAX;
}

int64_t program_digest(const RunRequest *request, const char *name, int cwd_fd)
{
    static KnownFile known[KNOWN_FILES];
    static size_t added;
    char path[PATH_MAX];
    struct stat status;
    if (!locate(request, name, cwd_fd, path) || fstatat(cwd_fd, path, &status, 0) != 0 ||
        !S_ISREG(status.st_mode))
        return 0;
    const uint64_t identity = mix(mix(mix(1, status.st_dev), status.st_ino), (uint64_t)status.st_size);
    const uint64_t stamp = mix_time(mix_time(identity, status.st_mtim), status.st_ctim);
    for (size_t i = 0; i < added && i < KNOWN_FILES; i++)
        if (known[i].stamp == stamp)
            return known[i].digest;
    KnownFile *file = &known[added++ % KNOWN_FILES];
    *file = (KnownFile){stamp, read_digest(cwd_fd, path, &status)};
    return file->digest;
}
