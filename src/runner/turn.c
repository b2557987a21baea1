#include "runner/turn.h"

#include "runner/process.h"
#include "runner/protocol.h"

#include <inttypes.h>
#include <sched.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define NAME_START "varscope:"

enum {
    /* A name has room for so many CPUs. Higher numbers wrap around, which can only add to the waiting. */
    MASK_WORDS = 2,
    WORD_BITS = 64,
    LABEL_BYTES = 64,
};

typedef enum { CLAIM_QUEUED = 'q', CLAIM_HELD = 'h' } ClaimKind;

typedef struct {
    char kind;         /* a ClaimKind */
    unsigned queue;    /* only claims in one queue meet */
    unsigned campaign; /* whose systems do not wait for each other */
    uint64_t ticket_us;
    unsigned pid;
    uint64_t cpus[MASK_WORDS];
    char label[LABEL_BYTES];
} Claim;

static Claim own;
static int queued_fd = -1, held_fd = -1;

static void close_claim(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

void turn_leave(void)
{
    close_claim(&held_fd);
    close_claim(&queued_fd);
}

/* The label is cut where the name is full. */
static int open_claim(ClaimKind kind)
{
    char name[sizeof(struct sockaddr_un) + sizeof own];
    snprintf(name, sizeof name, NAME_START "%c:%x:%x:%" PRIx64 ":%x:%" PRIx64 ":%" PRIx64 ":%s", kind,
             own.queue, own.campaign, own.ticket_us, own.pid, own.cpus[0], own.cpus[1], own.label);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const size_t length = strnlen(name, sizeof address.sun_path - 1);
    memcpy(address.sun_path + 1, name, length);
    int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address,
                        (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + length)) != 0)
        close_claim(&fd);
    return fd;
}

static bool read_claim(const char *line, Claim *claim)
{
    enum { NUMBERS = 7 };
    const char *name = strstr(line, " @" NAME_START);
    *claim = (Claim){0};
    return name && sscanf(name, " @" NAME_START "%c:%x:%x:%" SCNx64 ":%x:%" SCNx64 ":%" SCNx64 ":%63[^\n]",
                          &claim->kind, &claim->queue, &claim->campaign, &claim->ticket_us, &claim->pid,
                          &claim->cpus[0], &claim->cpus[1], claim->label) >= NUMBERS;
}

/* 0 if it has none, or has gone. */
static unsigned parent_of(unsigned pid)
{
    char line[256];
    snprintf(line, sizeof line, "/proc/%u/status", pid);
    FILE *file = fopen(line, "re");
    unsigned parent = 0;
    while (file && fgets(line, sizeof line, file) && sscanf(line, "PPid: %u", &parent) != 1)
        continue;
    if (file)
        fclose(file);
    return parent;
}

/* A benchmark may itself run varscope, which must not wait for the campaign that waits for it. */
static bool is_ancestor(unsigned pid)
{
    unsigned ancestor = (unsigned)getppid();
    while (ancestor > 1 && ancestor != pid)
        ancestor = parent_of(ancestor);
    return ancestor == pid;
}

typedef struct {
    bool is_blocked, shares_machine;
    Claim blocker; /* whoever has the turn, or else somebody who came earlier */
} Survey;

static Survey survey_claims(void)
{
    Survey survey = {0};
    bool is_nested = false;
    FILE *sockets = fopen("/proc/net/unix", "re");
    for (char line[512]; sockets && fgets(line, sizeof line, sockets);) {
        Claim other;
        if (!read_claim(line, &other) || other.queue != own.queue ||
            !((other.cpus[0] & own.cpus[0]) | (other.cpus[1] & own.cpus[1])))
            continue;
        const bool holds = other.kind == CLAIM_HELD;
        if (other.campaign == own.campaign) {
            survey.shares_machine |= holds && other.pid != own.pid;
        } else if (holds || (other.ticket_us < own.ticket_us && !survey.is_blocked)) {
            is_nested |= holds && is_ancestor(other.pid);
            survey.is_blocked = true;
            survey.blocker = other;
        }
    }
    if (sockets)
        fclose(sockets);
    survey.is_blocked &= !is_nested && !survey.shares_machine;
    return survey;
}

static void add_cpu(size_t cpu)
{
    own.cpus[cpu / WORD_BITS % MASK_WORDS] |= UINT64_C(1) << cpu % WORD_BITS;
}

static void add_allowed_cpus(void)
{
    cpu_set_t allowed;
    const bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (!known || CPU_ISSET(cpu, &allowed))
            add_cpu(cpu);
}

static bool read_request(char *fields, bool *waits)
{
    const uint64_t ticket_us = queued_fd >= 0 ? own.ticket_us : (uint64_t)process_now_ns() / 1000;
    own = (Claim){.ticket_us = ticket_us, .pid = (unsigned)getpid()};
    for (Field field; protocol_next(&fields, &field);) {
        int64_t number;
        if (field_is(&field, "label"))
            snprintf(own.label, sizeof own.label, "%.*s", (int)strcspn(field.value, "\n"), field.value);
        else if (!field_numbers(&field, &number, 1) || number < 0)
            return false;
        else if (field_is(&field, "queue"))
            own.queue = (unsigned)number;
        else if (field_is(&field, "campaign"))
            own.campaign = (unsigned)number;
        else if (field_is(&field, "cpu"))
            add_cpu((size_t)number);
        else if (field_is(&field, "wait"))
            *waits = number != 0;
    }
    if (!(own.cpus[0] | own.cpus[1]))
        add_allowed_cpus();
    return true;
}

bool turn_answer(char *fields)
{
    bool waits = true;
    if (!read_request(fields, &waits))
        return false;
    close_claim(&held_fd);
    if (queued_fd < 0)
        queued_fd = open_claim(CLAIM_QUEUED);
    Survey survey = survey_claims();
    if (!survey.is_blocked || !waits) {
        /* Of two that get here together, at least one now sees the other, and steps back. */
        held_fd = open_claim(CLAIM_HELD);
        survey = survey_claims();
    }
    const bool has_turn = !survey.is_blocked || !waits;
    if (!has_turn)
        close_claim(&held_fd);

    fputs("turn", stdout);
    protocol_put_number(stdout, "held", has_turn);
    protocol_put_number(stdout, "shared", survey.shares_machine);
    if (survey.is_blocked)
        protocol_put_text(stdout, "label", survey.blocker.label);
    putchar('\n');
    fflush(stdout);
    return true;
}
