#include "cli/studying.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "base/yaml.h"
#include "cli/learning.h"

#include <math.h>

/* A study that is expected to take this long says so. */
static const double long_study_s = 5;

void study_flags_clear(StudyFlags *flags)
{
    g_free(flags->make_default);
    g_clear_pointer(&flags->arguments, g_ptr_array_unref);
}

static bool read_arguments(const Invocation *call, const PlanKey *keys, void *plan, GPtrArray *others,
                           GError **error)
{
    const char *study_file = NULL;
    for (char *const *argument = call->arguments; *argument; argument++) {
        const char *path = *argument + (g_str_has_prefix(*argument, "file:") ? strlen("file:") : 0);
        if (!yaml_has_extension(path) || g_str_has_prefix(*argument, "campaign:"))
            g_ptr_array_add(others, g_strdup(*argument));
        else if (study_file)
            return error_set(error, ERROR_INPUT, _("%s and %s are both studies; name one at a time"),
                             study_file, path);
        else
            study_file = path;
    }
    return !study_file || plan_keys_read(keys, plan, study_file, error);
}

bool studying_parse(Invocation *call, const KeyedFlag *keyed, const GOptionEntry *own, const PlanKey *keys,
                    void *plan, StudyFlags *flags, GError **error)
{
    const GOptionEntry shared[] = {
        {"estimate", 0, 0, G_OPTION_ARG_NONE, &flags->estimate,
         N_("Only check the data and estimate the time"), NULL},
        {"fresh", 0, 0, G_OPTION_ARG_NONE, &flags->fresh,
         N_("Compute again the folds that the store has kept"), NULL},
        {"make-default", 0, 0, G_OPTION_ARG_FILENAME, &flags->make_default,
         N_("Then make this model the store's default: recommended, a name, or none to undo it"),
         N_("MODEL")}};
    size_t count = 0;
    while (keyed[count].key)
        count++;
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(values, (int)count);
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    for (size_t i = 0; i < count; i++) {
        const GOptionEntry entry = {
            keyed[i].key, 0, 0, G_OPTION_ARG_FILENAME, &values->pdata[i], keyed[i].help, keyed[i].value};
        g_array_append_val(options, entry);
    }
    for (; own->long_name; own++)
        g_array_append_vals(options, own, 1);
    g_array_append_vals(options, shared, G_N_ELEMENTS(shared));

    flags->arguments = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    if (!cli_parse(call, &g_array_index(options, GOptionEntry, 0), error) ||
        !read_arguments(call, keys, plan, flags->arguments, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (values->pdata[i] && !plan_keys_set(keys, plan, keyed[i].key, values->pdata[i], error))
            return false;
    return !(flags->estimate && flags->make_default) ||
           error_set(error, ERROR_INPUT, _("--estimate changes nothing; leave out it or --make-default"));
}

bool studying_default_is(const StudyFlags *flags, const char *word)
{
    return flags->make_default && g_ascii_strcasecmp(flags->make_default, word) == 0;
}

static void print_estimate(const Invocation *call, FoldStatus status)
{
    const size_t left = status.fold_count - status.folds_done;
    if (call->json) {
        json_object *root = json_object_new_object();
        json_set_count(root, "folds_kept", status.folds_done);
        json_set_count(root, "folds_left", left);
        json_set_number(root, "estimate_s", status.seconds_left);
        cli_print_json(root);
        return;
    }
    cli_print(_("There is enough data. Folds kept in the store: %zu. Folds to compute: %zu, in about %s.\n"),
              status.folds_done, left, units_format_clock(left > 0 ? fmax(1, status.seconds_left) : 0).text);
}

static void announce(FoldStatus status)
{
    if (status.folds_done > 0)
        cli_warn(ngettext("resuming with %zu fold that the store has kept; --fresh computes it again",
                          "resuming with %zu folds that the store has kept; --fresh computes them again",
                          status.folds_done),
                 status.folds_done);
    if (status.seconds_left >= long_study_s)
        cli_warn(_("this will take about %s; if it is interrupted, the same command resumes it"),
                 units_format_clock(status.seconds_left).text);
}

typedef struct {
    FoldRunner *runner;
    Store *store;
    GError **error;
    bool done;
} Studying;

static void do_study(void *data, Progress *progress)
{
    Studying *work = data;
    work->done =
        fold_runner_run(work->runner, work->store, progress, learning_report_wait, NULL, work->error);
}

bool studying_run(const Invocation *call, const StudyFlags *flags, FoldRunner *runner, GError **error)
{
    /* An estimate discards nothing. */
    if (!(flags->estimate && flags->fresh) && !fold_runner_resume(runner, call->store, flags->fresh, error))
        return false;
    if (flags->estimate) {
        print_estimate(call, fold_runner_status(runner));
        return true;
    }
    announce(fold_runner_status(runner));
    Studying work = {runner, call->store, error, false};
    cli_with_progress(_("Cross-validating"), do_study, &work);
    return work.done;
}

typedef struct {
    Adopter adopt;
    void *data;
    GError **error;
    char *sentence;
} Adopting;

static void do_adoption(void *data, Progress *progress)
{
    Adopting *work = data;
    work->sentence = work->adopt(work->data, progress, work->error);
}

ExitStatus studying_adopt(const Invocation *call, Adopter adopt, void *data, GError **error)
{
    Adopting work = {adopt, data, error, NULL};
    cli_with_progress(_("Training"), do_adoption, &work);
    g_autofree char *sentence = work.sentence;
    if (!sentence)
        return EXIT_FAILED;
    g_autofree char *line = text_safe(sentence);
    if (call->json)
        cli_warn("%s", line);
    else
        cli_print("%s\n", line);
    return EXIT_DONE;
}

ExitStatus studying_decline(void)
{
    cli_warn("%s", _("no model is recommended, so the default stays as it was; to change it all the same, "
                     "name one with --make-default"));
    return EXIT_GATE;
}
