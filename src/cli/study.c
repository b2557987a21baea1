/* study distribution and study stability. */
#include "view/study.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/show.h"
#include "study/default_model.h"
#include "json/study.h"

#include <math.h>

/* A study that is expected to take this long says so. */
static const double long_study_s = 5;

typedef struct {
    Invocation *call;
    StudyFile *file;
    GPtrArray *sources; /* the arguments that are no study's file, or else the plan's data; ending in NULL */
    gboolean estimate, fresh, importance, tests, per_benchmark;
    char *make_default; /* "recommended", "none", a model's name, or NULL */
    char *output;
    GArray *data; /* of StudyData, for each part; empty where an earlier part has the same */
    Study *study;
    Findings *findings;
    StudyResult chosen; /* to be the default */
    char *outcome;      /* a sentence on that */
} StudyCommand;

static void study_command_clear(StudyCommand *command)
{
    g_clear_pointer(&command->findings, findings_free);
    g_clear_pointer(&command->study, study_free);
    g_array_unref(command->data);
    study_file_free(command->file);
    g_free(command->output);
    g_ptr_array_unref(command->sources);
    g_free(command->make_default);
    g_free(command->outcome);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StudyCommand, study_command_clear)

static bool read_arguments(StudyCommand *command, GError **error)
{
    const char *study_file = NULL;
    for (char **argument = command->call->arguments; *argument; argument++) {
        const char *path = *argument + (g_str_has_prefix(*argument, "file:") ? strlen("file:") : 0);
        if (!yaml_has_extension(path) || g_str_has_prefix(*argument, "campaign:"))
            g_ptr_array_add(command->sources, *argument);
        else if (study_file)
            return error_set(error, ERROR_INPUT, _("%s and %s are both studies; name one at a time"),
                             study_file, path);
        else
            study_file = path;
    }
    if (study_file && !study_file_read(command->file, study_file, error))
        return false;
    const size_t from_file = command->sources->len == 0 ? command->file->plan.data.count : 0;
    for (size_t i = 0; i < from_file; i++)
        g_ptr_array_add(command->sources, (char *)command->file->plan.data.at[i]);
    g_ptr_array_add(command->sources, NULL);
    return true;
}

/* Fills the plan from the study's file, if one is named, and then from the flags. */
static bool parse(StudyCommand *command, GError **error)
{
    const StudyKind kind = command->file->plan.kind;
    const struct {
        StudyKind kind;
        GOptionEntry entry;
    } others[] = {{STUDY_DISTRIBUTION,
                   {"per-benchmark", 0, 0, G_OPTION_ARG_NONE, &command->per_benchmark,
                    N_("Also list each benchmark's KS"), NULL}},
                  {STUDY_STABILITY,
                   {"importance", 0, 0, G_OPTION_ARG_NONE, &command->importance,
                    N_("Also rank the features and their 13 categories"), NULL}},
                  {STUDY_STABILITY,
                   {"tests", 0, 0, G_OPTION_ARG_NONE, &command->tests,
                    N_("Show the hypothesis tests for a whole grid too"), NULL}},
                  {kind, LEARNING_OUTPUT_OPTION(command->output)},
                  {kind,
                   {"estimate", 0, 0, G_OPTION_ARG_NONE, &command->estimate,
                    N_("Only check the data and estimate the time"), NULL}},
                  {kind,
                   {"fresh", 0, 0, G_OPTION_ARG_NONE, &command->fresh,
                    N_("Compute again the folds that the store has kept"), NULL}},
                  {kind,
                   {"make-default", 0, 0, G_OPTION_ARG_FILENAME, &command->make_default,
                    N_("Then make this model the store's default: recommended, a name, or none to undo it"),
                    N_("MODEL")}}};
    g_autoptr(GArray) options = g_array_new(TRUE, TRUE, sizeof(GOptionEntry));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    for (const PlanKey *key = plan_keys; key->name; key++)
        g_ptr_array_add(values, NULL);
    for (size_t i = 0; i < values->len; i++) {
        const PlanKey *key = &plan_keys[i];
        const GOptionEntry entry = {key->name,         0,         0,         G_OPTION_ARG_FILENAME,
                                    &values->pdata[i], key->help, key->value};
        if (key->help && plan_key_applies(key, kind))
            g_array_append_val(options, entry);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        if (others[i].kind == kind)
            g_array_append_vals(options, &others[i].entry, 1);

    if (!cli_parse(command->call, &g_array_index(options, GOptionEntry, 0), error) ||
        !read_arguments(command, error))
        return false;
    for (size_t i = 0; i < values->len; i++)
        if (values->pdata[i] && !study_file_set(command->file, plan_keys[i].name, values->pdata[i], error))
            return false;
    if (command->importance)
        study_file_set(command->file, "importance", "yes", NULL);
    return !(command->estimate && command->make_default) ||
           error_set(error, ERROR_INPUT, _("--estimate changes nothing; leave out it or --make-default"));
}

static bool add_part(StudyCommand *command, size_t index, GError **error)
{
    const StudyPlan *parts = &g_array_index(command->file->parts, StudyPlan, 0), *part = &parts[index];
    size_t first = 0; /* of the parts on the same data */
    while (parts[first].from != part->from || parts[first].to != part->to)
        first++;
    StudyData *data = &g_array_index(command->data, StudyData, first);
    char *const *sources = (char *const *)command->sources->pdata;
    if (first == index && part->kind == STUDY_DISTRIBUTION)
        data->datasets = learning_datasets(command->call, sources, part->from, part->to, false, error);
    else if (first == index)
        study_data_load_tables(data, part, (const char *const *)sources, command->call->store, error);
    if (*error)
        return false;
    if (index > 0)
        return study_add_part(command->study, part, data, error);
    command->study = study_new(part, data, error);
    return command->study != NULL;
}

/* All that can be checked before the study, so that a slip costs no time. */
static bool prepare(StudyCommand *command, GError **error)
{
    if (!learning_check_output(command->output, error))
        return false;
    g_array_set_size(command->data, command->file->parts->len);
    for (size_t i = 0; i < command->file->parts->len; i++)
        if (!add_part(command, i, error))
            return false;
    if (!command->make_default)
        return true;
    g_autoptr(Findings) findings = study_findings(command->study);
    return default_model_find(findings, command->make_default, &(StudyResult){0}, error);
}

static void print_estimate(const Invocation *call, StudyStatus status)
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

static bool write_report(const StudyCommand *command, GError **error)
{
    g_autoptr(Document) report =
        study_report(command->findings, (StudyDetail){command->file, command->tests, .whole = true});
    return learning_write_report(report, command->output, error);
}

static ExitStatus print_outcome(const StudyCommand *command)
{
    if (!command->outcome)
        return EXIT_FAILED;
    g_autofree char *line = text_safe(command->outcome);
    if (command->call->json)
        cli_warn("%s", line);
    else
        cli_print("%s\n", line);
    return EXIT_DONE;
}

static ExitStatus run_study(Invocation *call, StudyKind kind, GError **error)
{
    g_auto(StudyCommand) command = {call, study_file_new(kind), g_ptr_array_new(),
                                    .data = g_array_new(FALSE, TRUE, sizeof(StudyData))};
    g_array_set_clear_func(command.data, (GDestroyNotify)study_data_clear);
    if (!parse(&command, error) || !cli_store(call, error))
        return EXIT_USAGE;
    if (command.make_default && g_ascii_strcasecmp(command.make_default, "none") == 0) {
        command.outcome = default_model_reset(call->store, &command.file->plan, error);
        return print_outcome(&command);
    }
    if (!prepare(&command, error))
        return EXIT_USAGE;
    /* An estimate discards nothing. */
    if (!(command.estimate && command.fresh) &&
        !study_resume(command.study, call->store, command.fresh, error))
        return EXIT_FAILED;
    const StudyStatus status = study_status(command.study);
    if (command.estimate) {
        print_estimate(call, status);
        return EXIT_DONE;
    }
    if (status.folds_done > 0)
        cli_warn(ngettext("resuming with %zu fold that the store has kept; --fresh computes it again",
                          "resuming with %zu folds that the store has kept; --fresh computes them again",
                          status.folds_done),
                 status.folds_done);
    if (status.seconds_left >= long_study_s)
        cli_warn(_("this will take about %s; if it is interrupted, the same command resumes it"),
                 units_format_clock(status.seconds_left).text);
    if (study_run(command.study, call->store, cli_progress_begin(_("Cross-validating")), learning_report_wait,
                  error))
        command.findings = study_findings(command.study);
    cli_progress_end();
    if (!command.findings)
        return EXIT_FAILED;

    if (call->json) {
        cli_print_json(study_to_json(command.findings, command.file));
    } else {
        g_autoptr(Document) document =
            study_document(command.findings, (StudyDetail){command.file, command.tests,
                                                           .per_benchmark = command.per_benchmark});
        show_document(document);
    }
    if (command.output && !write_report(&command, error))
        return EXIT_FAILED;
    if (!command.make_default ||
        !default_model_find(command.findings, command.make_default, &command.chosen, error))
        return EXIT_DONE;
    if (!command.chosen.name) {
        cli_warn("%s",
                 _("no model is recommended, so the default stays as it was; to change it all the same, "
                   "name one with --make-default"));
        return EXIT_GATE;
    }
    command.outcome = default_model_set(call->store, command.findings, &command.chosen,
                                        cli_progress_begin(_("Training")), error);
    cli_progress_end();
    return print_outcome(&command);
}

static ExitStatus run_distribution(Invocation *call, GError **error)
{
    return run_study(call, STUDY_DISTRIBUTION, error);
}

static ExitStatus run_stability(Invocation *call, GError **error)
{
    return run_study(call, STUDY_STABILITY, error);
}

const Command command_study_distribution = {
    .name = "study distribution",
    .usage = "[CAMPAIGN...|FILE...] [STUDY.yaml]",
    .summary = N_("Compare the methods of prediction on held-out benchmarks"),
    .details =
        N_("Studies the whole store, or the named campaigns or files of runs; each system by itself, unless\n"
           "--from and --to name a pair. The result for one seed is the same with any number of threads.\n"
           "Finished folds are kept in the store, so the same command resumes an interrupted study."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run_distribution,
};

const Command command_study_stability = {
    .name = "study stability",
    .usage = "[TABLE.csv...] [STUDY.yaml]",
    .summary = N_("Compare the models that predict which benchmarks are unstable"),
    .details =
        N_("Studies the store, or tables in the layout that Laaber, Basmaci and Salza published. Their "
           "classifiers\n"
           "are nb knn lr nn dt lda lsvm rsvm rf ab gb; \"quick\" leaves out nn, lsvm and rsvm. The result "
           "for one\n"
           "seed is the same with any number of threads. Finished folds are kept in the store, so the same\n"
           "command resumes an interrupted study."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run_stability,
};
