/* What the commands share: their table, option parsing, and the way out. */
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "stats/measure.h"
#include "store/store.h"

#include <json.h>

typedef enum { EXIT_DONE = 0, EXIT_GATE = 1, EXIT_USAGE = 2, EXIT_FAILED = 3 } ExitStatus;

typedef struct Command Command;

/* One use of a command. */
typedef struct {
    const Command *command;
    int argc;
    char **argv;
    GArray *flags; /* see cli_flags; otherwise NULL */
    /* The rest is set by cli_parse. */
    char **arguments; /* what is not an option; never NULL */
    size_t argument_count;
    char *store_path;
    gboolean json;
    gboolean markdown; /* of `run`, as is the next */
    const char *metric;
    gboolean details; /* of the report that ends a campaign; set by a command that has that flag */
    guint64 seed;
    bool seed_given;
    Store *store; /* see cli_store */
} Invocation;

struct Command {
    const char *name;
    const char *usage;              /* its arguments */
    const char *summary;            /* marked with N_; NULL hides the command */
    const char *details;            /* marked with N_, for its --help; or NULL */
    const Command *const *subjects; /* its second words, as in "train stability"; ends in NULL, or is NULL */
    size_t min_arguments, max_arguments;
    bool prints_results; /* takes --json */
    bool seeded;         /* takes --seed */
    /* It calls cli_parse before it does anything else.
     * With `error` set, main prints it and takes the exit status from its kind. */
    ExitStatus (*run)(Invocation *call, GError **error);
};

#define CLI_ANY_NUMBER G_MAXSIZE

/* The GOptionEntries for the members of SpecFlags that choose systems. */
#define CLI_SYSTEM_OPTIONS(ssh, systems, local)                                                              \
    {"ssh",     0, 0, G_OPTION_ARG_FILENAME_ARRAY, &(ssh), N_("Run on this host; give it once for each"),    \
     N_("HOST")},                                                                                            \
        {"systems", 0, 0, G_OPTION_ARG_FILENAME, &(systems), N_("Run on the systems that this file lists"),  \
         N_("FILE")},                                                                                        \
    {                                                                                                        \
        "local", 0, 0, G_OPTION_ARG_NONE, &(local), N_("Run on this machine as well as on those"), NULL      \
    }

// clang-format off
#define GATE_OPTIONS(gates) \
    {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &(gates).regression, \
     N_("Exit with 1 if a B is slower than its A, fails more, or cannot be judged"), NULL}, \
    {"fail-on-unstable", 0, 0, G_OPTION_ARG_NONE, &(gates).unstable, \
     N_("Exit with 1 unless every benchmark is stable"), NULL}, \
    {"allow-undecided", 0, 0, G_OPTION_ARG_NONE, &(gates).allow_undecided, \
     N_("Let those two pass what they cannot judge"), NULL}
// clang-format on
enum { GATE_OPTION_COUNT = 3 };

/* Reads --store, --help, the command's own `options` (or NULL) and its arguments. It refuses a value
 * for a switch, two values for a flag that takes one, and an --output that would destroy a store. */
bool cli_parse(Invocation *call, const GOptionEntry *options, GError **error);

/* Sets an ERROR_INPUT, so that a refusal is one statement. */
ExitStatus cli_refuse(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The GOptionEntry of each flag that a command without subjects takes, but for --help. Their arg_data is
 * void. */
GArray *cli_flags(const Command *command);

/* Whether `word` is its long or its short form. */
bool cli_word_names_flag(const char *word, const GOptionEntry *flag);

/* The one of `flags` that `word` names, or NULL. */
const GOptionEntry *cli_find_flag(const GOptionEntry *flags, const char *word);

/* Changes `rule` by the values of --measure and --threshold, either of which may be NULL. */
bool cli_parse_rule(const char *measure, const char *threshold, StabilityRule *rule, GError **error);

/* A command line to suggest, on the same store. `command` and `argument` may be NULL. The caller frees it. */
char *cli_command_line(const Invocation *call, const char *command, const char *argument);

/* The store, opened on first use. The invocation owns it. */
Store *cli_store(Invocation *call, GError **error);

/* Prints text that is already safe (base/text.h), in the terminal's character set. */
void cli_print(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints "varscope: " and a message on stderr, made safe. */
void cli_warn(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Prints and releases `root`. */
void cli_print_json(json_object *root);

/* Columns to fill on stdout: the terminal's, also through a pipe to a pager; else 100. */
size_t cli_width(void);

/* On a terminal, a row that is too long goes on below its last column, and prose is filled anew. */
void cli_print_help(const char *text);

/* Shows a line of safe text in place of the last, if stderr is a terminal; NULL erases it. */
void cli_show_progress(const char *line);

/* If stderr is a terminal, shows `label` and the percentage of the result until cli_progress_end. */
Progress *cli_progress_begin(const char *label);
void cli_progress_end(void);
