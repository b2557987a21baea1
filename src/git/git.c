#include "git/git.h"

#include "base/error.h"

#include <string.h>

/* One line for each commit. The mark is "-" for one that lies outside a range. */
#define COMMIT_FORMAT "--format=%m\t%H\t%ct\t%P\t%s"
enum { FIELD_MARK, FIELD_ID, FIELD_DATE, FIELD_PARENTS, FIELD_SUBJECT, FIELD_COUNT };

const char *const git_location_variables[] = {"GIT_DIR",        "GIT_WORK_TREE",        "GIT_INDEX_FILE",
                                              "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", NULL};

char *git_run(const char *folder, const char *const *arguments, const char *index, GError **error)
{
    static const char *const opening[] = {"git",
                                          "--no-optional-locks", /* or `status` rewrites the index */
                                          "--literal-pathspecs",
                                          "-c",
                                          "core.hooksPath=/dev/null",
                                          "-c",
                                          "core.fsmonitor=",
                                          "-c",
                                          "core.splitIndex=false",
                                          "-c",
                                          "log.showSignature=false",
                                          "-C"};
    g_autoptr(GPtrArray) argv = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(opening); i++)
        g_ptr_array_add(argv, (void *)opening[i]);
    g_ptr_array_add(argv, (void *)folder);
    for (; *arguments; arguments++)
        g_ptr_array_add(argv, (void *)*arguments);
    g_ptr_array_add(argv, NULL);

    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GIT_TERMINAL_PROMPT", "0", TRUE);
    environment = g_environ_setenv(environment, "LC_ALL", "C", TRUE);
    for (const char *const *name = git_location_variables; *name; name++)
        environment = g_environ_unsetenv(environment, *name);
    if (index)
        environment = g_environ_setenv(environment, "GIT_INDEX_FILE", index, TRUE);

    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv->pdata, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output,
                      &complaint, &status, NULL)) {
        error_set(error, ERROR_INPUT, _("revisions need git, which is not in PATH; install it"));
        return NULL;
    }
    if (status == 0)
        return g_steal_pointer(&output);
    error_set(error, ERROR_FAILED, "git: %s", g_strstrip(complaint));
    return NULL;
}

char *git_line(const char *folder, const char *const *arguments, GError **error)
{
    char *output = git_run(folder, arguments, NULL, error);
    if (output)
        output[strcspn(output, "\n")] = '\0';
    return output;
}

GPtrArray *git_split(const char *output)
{
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    for (; *output; output += strlen(output) + 1)
        g_ptr_array_add(words, g_strdup(output));
    return words;
}

char *git_root(const char *folder, GError **error)
{
    g_autoptr(GError) cause = NULL;
    char *root = git_line(folder, (const char *[]){"rev-parse", "--show-toplevel", NULL}, &cause);
    if (!root && strstr(cause->message, "not a git repository"))
        error_set(error, ERROR_INPUT,
                  _("%s is in no git repository, so it has no revisions; run this in your project's folder"),
                  folder);
    else if (!root)
        error_set(error, ERROR_INPUT, "%s", cause->message);
    return root;
}

static bool is_shallow(const char *folder)
{
    g_autofree char *answer =
        git_line(folder, (const char *[]){"rev-parse", "--is-shallow-repository", NULL}, NULL);
    return g_strcmp0(answer, "true") == 0;
}

/* Takes `problem`. */
static bool fail_as_shallow(GError **error, char *problem)
{
    error_set(error, ERROR_INPUT,
              _("%s, as it is a shallow clone; fetch the rest with \"git fetch --unshallow\", and any branch "
                "that it lacks (in GitHub Actions, set \"fetch-depth: 0\")"),
              problem);
    g_free(problem);
    return false;
}

static Commit commit_of_fields(char *const *fields)
{
    return (Commit){.id = g_strdup(fields[FIELD_ID]),
                    .subject = g_utf8_make_valid(fields[FIELD_SUBJECT], -1),
                    .date_us = g_ascii_strtoll(fields[FIELD_DATE], NULL, 10) * G_USEC_PER_SEC};
}

/* Only here does git see a name that the user wrote. Everywhere else it gets ids. */
static bool read_commit(const char *folder, const char *name, Commit *commit)
{
    g_autofree char *id =
        *name == '-'
            ? NULL
            : git_line(folder, (const char *[]){"rev-parse", "--verify", "--quiet", name, NULL}, NULL);
    if (!id || !g_ascii_isxdigit(*id))
        return false;
    g_autofree char *peeled = g_strconcat(id, "^{commit}", NULL);
    g_autofree char *line = git_line(
        folder, (const char *[]){"log", "-1", "--encoding=UTF-8", COMMIT_FORMAT, peeled, "--", NULL}, NULL);
    g_auto(GStrv) fields = g_strsplit(line ? line : "", "\t", FIELD_COUNT);
    if (g_strv_length(fields) != FIELD_COUNT)
        return false;
    *commit = commit_of_fields(fields);
    return true;
}

static bool find_head(const char *folder, Commit *commit, GError **error)
{
    if (!read_commit(folder, "HEAD", commit))
        return error_set(error, ERROR_INPUT, _("this repository has no commit yet; make one first"));
    g_autofree char *changes =
        git_run(folder, (const char *[]){"status", "--porcelain", "--untracked-files=no", NULL}, NULL, error);
    commit->dirty = !changes || *changes;
    return changes != NULL;
}

bool git_find_commit(const char *folder, const char *name, Commit *commit, GError **error)
{
    if (g_str_equal(name, REVISION_WORKING_TREE))
        return find_head(folder, commit, error);
    g_autofree char *remote = g_strconcat("origin/", name, NULL);
    if (read_commit(folder, name, commit) || read_commit(folder, remote, commit))
        return true;
    if (is_shallow(folder))
        return fail_as_shallow(error,
                               g_strdup_printf(_("this repository may lack the revision \"%s\""), name));
    return error_set(
        error, ERROR_INPUT,
        _("this repository has no revision \"%s\"; name a branch, a tag or a commit, or fetch it"), name);
}

char *git_main_branch(const char *folder)
{
    static const char *const of_origin[] = {"for-each-ref", "--format=%(symref:lstrip=3)",
                                            "refs/remotes/origin/HEAD", NULL};
    static const char *const usual[] = {"for-each-ref",      "--format=%(refname:short)", "refs/heads/main",
                                        "refs/heads/master", "refs/heads/trunk",          NULL};
    g_autofree char *name = git_line(folder, of_origin, NULL);
    if (!name || !*name) {
        g_free(name);
        name = git_line(folder, usual, NULL);
    }
    return name && *name ? g_steal_pointer(&name) : NULL;
}

/* NULL if they have none. */
static char *merge_base(const char *folder, const char *one, const char *other)
{
    return git_line(folder, (const char *[]){"merge-base", one, other, NULL}, NULL);
}

bool git_find_base(const char *folder, const char *name, Commit *commit, GError **error)
{
    g_auto(Commit) tip = {0};
    if (!git_find_commit(folder, name, &tip, error))
        return false;
    g_autofree char *base = merge_base(folder, tip.id, "HEAD");
    if (base && read_commit(folder, base, commit))
        return true;
    if (is_shallow(folder))
        return fail_as_shallow(
            error, g_strdup_printf(_("this repository lacks the commit where HEAD left \"%s\""), name));
    return error_set(error, ERROR_INPUT,
                     _("HEAD and \"%s\" have no commit in common; compare them with --rev %s,."), name, name);
}

static bool check_ancestry(const char *folder, const Revision *good, const Revision *bad, GError **error)
{
    if (g_str_equal(good->commit.id, bad->commit.id))
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" and \"%s\" are the same commit; name an older one first"), good->name,
                         bad->name);
    g_autofree char *base = merge_base(folder, good->commit.id, bad->commit.id);
    if (g_strcmp0(base, good->commit.id) == 0)
        return true;
    if (g_strcmp0(base, bad->commit.id) == 0)
        return error_set(error, ERROR_INPUT, _("\"%s\" is newer than \"%s\"; name the older one first"),
                         good->name, bad->name);
    if (base)
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" is not in the history of \"%s\"; start from %.*s, where they part"),
                         good->name, bad->name, COMMIT_SHORT_LENGTH, base);
    if (is_shallow(folder))
        return fail_as_shallow(error,
                               g_strdup_printf(_("this repository lacks commits between \"%s\" and \"%s\""),
                                               good->name, bad->name));
    return error_set(error, ERROR_INPUT, _("\"%s\" and \"%s\" have no commit in common"), good->name,
                     bad->name);
}

bool git_add_range(const char *folder, GPtrArray *revisions, size_t most, GError **error)
{
    Revision *good = revisions->pdata[0], *bad = revisions->pdata[1];
    if (!check_ancestry(folder, good, bad, error))
        return false;
    g_autofree char *range = g_strconcat(good->commit.id, "..", bad->commit.id, NULL);
    g_autofree char *log = git_run(folder,
                                   (const char *[]){"log", "--topo-order", "--reverse", "--boundary",
                                                    "--encoding=UTF-8", COMMIT_FORMAT, range, "--", NULL},
                                   NULL, error);
    if (!log)
        return false;
    g_auto(GStrv) lines = g_strsplit(log, "\n", -1);
    if (g_strv_length(lines) > most + 2)
        return error_set(error, ERROR_INPUT,
                         _("more than %zu commits lie between \"%s\" and \"%s\"; name a closer pair"), most,
                         good->name, bad->name);
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", FIELD_COUNT);
        if (g_strv_length(fields) != FIELD_COUNT || g_str_equal(fields[FIELD_ID], good->commit.id))
            continue;
        Revision *revision = bad;
        if (!g_str_equal(fields[FIELD_ID], bad->commit.id)) {
            revision = g_new(Revision, 1);
            *revision = (Revision){g_strndup(fields[FIELD_ID], COMMIT_SHORT_LENGTH),
                                   .commit = commit_of_fields(fields)};
            g_ptr_array_add(revisions, revision);
        }
        revision->parents = *fields[FIELD_MARK] == '-' ? NULL : g_strdup(fields[FIELD_PARENTS]);
    }
    return true;
}
