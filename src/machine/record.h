/* What is stored about the machine that took a run. It holds no variable of the environment but Go's. */
#pragma once

#include "runner/allowance.h"

#include <glib.h>
#include <stdbool.h>

/* The `root` for this machine. Tests name a folder with a proc, sys and etc of their own. */
#define MACHINE_ROOT "/"

typedef enum { SETTING_UNKNOWN, SETTING_OFF, SETTING_ON } Setting;

/* What is unknown is NULL or NaN. */
typedef struct {
    char *host, *short_name; /* never NULL */
    char *kernel, *os, *cpu_model;
    double cpus, machine_cpus; /* that the runner may use; that are online */
    double cpu_quota;          /* in CPUs, if its control group has one */
    double memory_bytes;
    char *governor; /* several are joined by ", " */
    Setting turbo, smt, aslr;
    char *virtualisation; /* the hypervisor's vendor or the kind of container; NULL if none was seen */
    char *huge_pages;     /* transparent ones: always, madvise or never */
    double perf_event_paranoid;
    double load;       /* over the last minute */
    char *go_version;  /* that built the campaign's Go benchmarks; several are joined by ", " */
    char *go_platform; /* that they were built for, such as "linux/amd64"; joined likewise */
    char *go_procs;    /* their GOMAXPROCS where no `cpu` is given; joined likewise */
} MachineRecord;

/* The files below the root that a record is read from, and then NULL: for a runner to send from afar. */
extern const char *const machine_record_files[];

/* Takes about a millisecond, and cannot fail. */
MachineRecord *machine_record_read(const char *root);

/* Takes in what the runner there may use. */
void machine_record_limit(MachineRecord *record, Allowance allowance);

void machine_record_free(MachineRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MachineRecord, machine_record_free)

/* JSON text for store_add_machine. `counter_scope` is from counters_scope, or NULL. The caller frees it. */
char *machine_record_to_json(const MachineRecord *record, const char *counter_scope);

/* Translated, and safe for a terminal. */
typedef struct {
    char *label, *value;
} MachineRow;

/* MachineRows for what that JSON text knows; none if it is not a record. */
GPtrArray *machine_record_rows(const char *json);
