#include "golang/changes.h"

#include "base/error.h"
#include "golang/parser.h"
#include "golang/toolchain.h"

static void free_change(void *data)
{
    GoChange *change = data;
    g_ptr_array_unref(change->unchanged);
    g_free(change->doubt);
    g_free(change);
}

static char *describe_doubt(const char *kind, const char *detail)
{
    if (g_str_equal(kind, "file"))
        return g_strdup_printf(_("%s changed"), detail);
    if (g_str_equal(kind, "start"))
        return g_strdup_printf(_("%s changed, and may run before any benchmark"), detail);
    if (g_str_equal(kind, "imports"))
        return g_strdup(_("other packages are linked in"));
    return g_strdup_printf(_("the calls could not be followed (%s)"), detail);
}

static void read_line(const char *line, void *changes)
{
    g_autofree char *valid = g_utf8_make_valid(line, -1);
    g_auto(GStrv) fields = g_strsplit(valid, "\t", 3);
    GoChange *change = fields[0] && fields[1] ? g_hash_table_lookup(changes, fields[0]) : NULL;
    if (!change)
        return;
    if (g_str_equal(fields[1], "same") && fields[2]) {
        g_ptr_array_add(change->unchanged, g_strdup(fields[2]));
        return;
    }
    change->has_others = true;
    if (!g_str_equal(fields[1], "some") && !change->doubt)
        change->doubt = describe_doubt(fields[1], fields[2] ? fields[2] : "");
}

static bool ask_parser(const GoChangesRequest *request, GHashTable *changes, Progress *progress,
                       GError **error)
{
    g_autoptr(Toolchain) offline = toolchain_find(error);
    g_autofree char *parser = offline ? go_parser_provide(offline, progress, error) : NULL;
    /* It lists the packages as the build will, which may download them. */
    g_autoptr(Toolchain) toolchain = parser ? toolchain_as_set_up(error) : NULL;
    if (!toolchain)
        return false;
    toolchain_add_variables(toolchain, request->env);
    const char *const first[] = {"-reach", request->roots[0], request->roots[1],
                                 request->tags ? request->tags : ""};
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(first); i++)
        g_ptr_array_add(words, g_strdup(first[i]));
    for (size_t i = 0; request->folders[i]; i++)
        g_ptr_array_add(words, g_strjoin("\t", request->folders[i], request->import_paths[i], NULL));
    g_ptr_array_add(words, NULL);
    const ToolchainCommand command = {parser, (const char *const *)words->pdata, .read_line = read_line,
                                      .data = changes};
    return toolchain_run(toolchain, &command, progress, error);
}

GHashTable *go_changes_find(const GoChangesRequest *request, Progress *progress)
{
    GHashTable *changes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_change);
    for (char **folder = request->folders; *folder; folder++) {
        GoChange *change = g_new0(GoChange, 1);
        change->unchanged = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(changes, g_strdup(*folder), change);
    }
    g_autoptr(GError) cause = NULL;
    if (ask_parser(request, changes, progress, &cause))
        return changes;
    for (char **folder = request->folders; *folder; folder++) {
        GoChange *change = g_hash_table_lookup(changes, *folder);
        g_ptr_array_set_size(change->unchanged, 0);
        change->has_others = true;
        g_free(change->doubt);
        change->doubt = describe_doubt("error", g_strdelimit(cause->message, "\n", '\0'));
    }
    return changes;
}
