/* The numbers that a runner's replies carry. They are part of the protocol: add to the end of a list only. */
#pragma once

/* How much of a command's output is kept, counted from its end. */
#define LINK_STDOUT_BYTES 1048576
#define LINK_STDERR_BYTES 4096

/* How much of each is kept where the whole is asked for. */
#define LINK_WHOLE_BYTES 268435456

/* The most programs of one command that are told apart from their successors. */
#define PROGRAMS_MAX 16

/* The most that one campaign can count. */
#define EVENTS_MAX 128

typedef enum {
    LAUNCH_EXITED,    /* the status is the exit status */
    LAUNCH_SIGNALLED, /* the status is the signal */
    LAUNCH_TIMED_OUT,
    LAUNCH_ABORTED,
    LAUNCH_NOT_STARTED,
} LaunchOutcome;

/* The step at which a command failed to start. */
typedef enum {
    STEP_RESOURCES, /* pipes, memory or a new process */
    STEP_CWD,
    STEP_STDIN,
    STEP_OUTPUT,
    STEP_CPUS,
    STEP_LOOKUP,
    STEP_EXEC,
    STEP_NOEXEC, /* the program's file system forbids it */
} LaunchStep;

typedef enum {
    COUNTER_AVAILABLE,
    COUNTER_ABSENT,    /* not on this machine */
    COUNTER_DENIED,    /* not for this user */
    COUNTER_UNKNOWN,   /* libpfm4 has no such name for this CPU */
    COUNTER_OTHER_CPU, /* its code belongs to another CPU model */
} CounterState;

typedef enum {
    SCOPE_WITH_KERNEL,
    SCOPE_USER_ONLY,
    SCOPE_FROM_USAGE, /* wait4 gives it, so no counter is needed */
} CounterScope;

/* What perf_event_open lets this user count. */
typedef enum { PERMIT_NOTHING, PERMIT_USER_CODE, PERMIT_EVERYTHING } CounterPermit;

/* The fixed pieces of work that a probe of the machine times. */
typedef enum {
    PROBE_COMPUTE, /* a chain of multiplications, which follows the clock */
    PROBE_SORT,    /* branches and calls, which a busy sibling thread slows */
    PROBE_FAULTS,  /* mapping and touching new pages */
    PROBE_CALLS,   /* system calls that do nothing */
    PROBE_KINDS
} ProbeKind;

/* Of a process's name, with its zero byte, as the kernel keeps it. */
#define PROCESS_NAME_BYTES 16
