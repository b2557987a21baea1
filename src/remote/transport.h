/* The ways to a runner: on this machine, through ssh, and through Slurm. Each is a command whose stdin and
 * stdout end at the runner's. */
#pragma once

#include "spec/spec.h"

/* Lines that the scripts on the way print before the runner's greeting. */
#define TRANSPORT_KIND "varscope-kind"       /* `uname -sm` follows */
#define TRANSPORT_ABSENT "varscope-absent"   /* it wants the runner: a line with its size, then its bytes */
#define TRANSPORT_FOREIGN "varscope-foreign" /* no runner suits it; `uname -sm` follows */
#define TRANSPORT_QUEUED "varscope-queued"   /* a job's name, id and reason follow; alone, it awaits a ping */
#define TRANSPORT_STARTED "varscope-started" /* the job's id and node follow; it awaits TRANSPORT_GO */
#define TRANSPORT_GO "go"

/* Ends the last line, which may be the stump of a reply, where the end of file would not get through. */
#define TRANSPORT_ENDED " varscope-ended"

/* One attempt to reach one machine of a system. */
typedef struct {
    const SystemSpec *system;
    size_t slot;                  /* which of its machines, from 0 */
    const char *tag, *former_tag; /* name this attempt and the one before it, among all the user's */
} Route;

/* What a program on the way may print, and what that means. */
typedef struct {
    const char *sign;
    const char *meaning; /* to be translated, with %s for the line that holds the sign */
    bool is_final;       /* trying again will not help */
} Symptom;

typedef struct {
    const char *name;
    bool is_far;
    bool holds_allocation; /* which a pause gives back, and which is asked for only `retries` times more */
    int retries;           /* after a machine has once worked */
    size_t (*count_machines)(const SystemSpec *system);
    /* The command's words. `opening` may be set to the first thing to send it. */
    char **(*command)(const Route *route, char **opening, GError **error);
    const Symptom *symptoms; /* up to one without a sign */
} Transport;

extern const Transport transport_local, transport_ssh, transport_slurm;

const Transport *transport_of(const SystemSpec *system);

/* The cause of a lost link, from what its command wrote to stderr; NULL if that says nothing. Lines that are
 * also in `harmless`, which may be NULL, do not count. */
char *transport_explain(const SystemSpec *system, const char *complaints, const char *harmless,
                        bool *is_final);

/* The helper program to send to a machine of that TRANSPORT_KIND, which may be NULL. The caller frees it. */
char *transport_helper(const char *kind, const char *name);

/* For the transports themselves. */

#define TRANSPORT_NOEXEC "is mounted noexec"
#define TRANSPORT_NOEXEC_SYMPTOM                                                                             \
    {                                                                                                        \
        TRANSPORT_NOEXEC,                                                                                    \
            N_("no program may run from the runner's folder (%s); set XDG_CACHE_HOME there, or \"runner\""), \
            true                                                                                             \
    }

size_t transport_count_one(const SystemSpec *system);

/* Lines for /bin/sh that find or install a runner, and become it. */
char *transport_boot_script(const SystemSpec *system, GError **error);

/* The words that run `far_words` on the system's ssh host. */
char **transport_through_ssh(const SystemSpec *system, const char *const *far_words, char **opening);
