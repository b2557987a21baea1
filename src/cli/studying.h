/* What both studies do on the command line: their flags and files, the estimate, and the run. */
#pragma once

#include "cli/cli.h"
#include "study/fold_runner.h"
#include "study/plan_keys.h"

/* A flag that is also a key of a study's file. A table of them ends in one with a NULL key. */
typedef struct {
    const char *key, *help, *value; /* the last two are marked with N_ */
} KeyedFlag;

typedef struct {
    gboolean estimate, fresh;
    char *make_default;   /* "recommended", "none", a model's name, or NULL */
    GPtrArray *arguments; /* those that are not a study's file, as they were written, ending in NULL */
} StudyFlags;

void study_flags_clear(StudyFlags *flags);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(StudyFlags, study_flags_clear)

/* Fills `plan` from the study's file, if one is named, and then from the `keyed` flags. `own` are the
 * command's other options. */
bool studying_parse(Invocation *call, const KeyedFlag *keyed, const GOptionEntry *own, const PlanKey *keys,
                    void *plan, StudyFlags *flags, GError **error);

/* Whether --make-default was given this word. */
bool studying_default_is(const StudyFlags *flags, const char *word);

/* Resumes the study, and then runs it or, with --estimate, prints how long that would take. */
bool studying_run(const Invocation *call, const StudyFlags *flags, FoldRunner *runner, GError **error);

/* Calls one of the functions of study/adoption.h with progress shown, and prints its sentence. */
typedef char *(*Adopter)(void *data, Progress *progress, GError **error);
ExitStatus studying_adopt(const Invocation *call, Adopter adopt, void *data, GError **error);

/* For --make-default recommended, where there is no recommendation. */
ExitStatus studying_decline(void);
