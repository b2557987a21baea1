#include "runner/lookup.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_PATH "/usr/local/bin:/usr/bin:/bin"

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

void lookup_forget(void)
{
    *last_answer = '\0';
}

int lookup_program(const Request *request, int cwd_fd, char program[PATH_MAX])
{
    const char *name = request->argv[0], *path = request_getenv(request, "PATH");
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
    lookup_forget();
    if (cause == 0 && fits) {
        memcpy(last_question, question, (size_t)length + 1);
        memcpy(last_answer, program, strlen(program) + 1);
    }
    return cause;
}
