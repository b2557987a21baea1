#include "machine/doctor.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/facts.h"

#include <math.h>

/* Load averages: half a CPU's work is worth a note, and work for half of the CPUs is worth a warning. */
#define NOTABLE_LOAD 0.5
#define BUSY_SHARE_OF_CPUS 0.5
#define LOW_SHARE_OF_MEMORY 0.1

typedef struct {
    const char *root;
    const MachineRecord *record;
} Machine;

/* What one check found. With no `seen`, the machine does not say, and there is no finding. */
typedef struct {
    FindingLevel level;
    char *seen;
    const char *why, *cure;
} CheckResult;

static CheckResult all_well(const char *seen)
{
    return (CheckResult){.level = FINDING_OK, .seen = g_strdup(seen)};
}

static CheckResult check_load(const Machine *machine)
{
    const MachineRecord *record = machine->record;
    if (isnan(record->load) || isnan(record->machine_cpus))
        return (CheckResult){0};
    char *seen =
        g_strdup_printf(ngettext("%.2f on %.0f CPU", "%.2f on %.0f CPUs", (gulong)record->machine_cpus),
                        record->load, record->machine_cpus);
    if (record->load < NOTABLE_LOAD)
        return (CheckResult){.level = FINDING_OK, .seen = seen};
    return (CheckResult){
        record->load >= BUSY_SHARE_OF_CPUS * record->machine_cpus ? FINDING_WARNING : FINDING_NOTE, seen,
        _("Other work competes for CPUs, caches and memory. A running campaign counts too."),
        _("Find it with top, and end it or wait for it.")};
}

static CheckResult check_virtualisation(const Machine *machine)
{
    if (!machine->record->virtualisation)
        return all_well(_("none seen"));
    return (CheckResult){
        FINDING_NOTE, g_strdup(machine->record->virtualisation),
        _("The host's other work, and its CPU settings, change your times and cannot be seen from here."),
        _("Compare benchmarks within one campaign, which interleaves them, or use a machine of your own.")};
}

static CheckResult check_governor(const Machine *machine)
{
    const char *governor = machine->record->governor;
    if (!governor)
        return (CheckResult){0};
    if (g_str_equal(governor, "performance") || g_str_equal(governor, "userspace"))
        return all_well(governor);
    return (CheckResult){
        FINDING_WARNING, g_strdup(governor),
        _("The clock speed follows the load, so a run's time depends on what ran just before it."),
        _("Run: sudo cpupower frequency-set --governor performance")};
}

static CheckResult check_turbo(const Machine *machine)
{
    if (machine->record->turbo != SETTING_ON)
        return machine->record->turbo == SETTING_OFF ? all_well(_("off")) : (CheckResult){0};
    return (CheckResult){FINDING_WARNING, g_strdup(_("on")),
                         _("The clock speed falls as the CPU warms up or other cores wake, so times drift."),
                         facts_exist(machine->root, "sys/devices/system/cpu/intel_pstate/no_turbo")
                             ? _("Run: echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo")
                             : _("Run: echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost")};
}

static CheckResult check_smt(const Machine *machine)
{
    if (machine->record->smt != SETTING_ON)
        return machine->record->smt == SETTING_OFF ? all_well(_("off")) : (CheckResult){0};
    return (CheckResult){FINDING_NOTE, g_strdup(_("on")),
                         _("Two CPUs share each core, so work on one slows a benchmark on the other."),
                         _("Run: echo off | sudo tee /sys/devices/system/cpu/smt/control")};
}

static CheckResult check_core_types(const Machine *machine)
{
    g_auto(GStrv) lists = facts_each(machine->root, "sys/bus/event_source/devices", "cpus");
    if (g_strv_length(lists) < 2)
        return (CheckResult){0};
    g_autofree char *joined = g_strjoinv(" | ", lists);
    return (CheckResult){
        FINDING_WARNING, g_strdup_printf(_("several kinds, on CPUs %s"), joined),
        _("A run lands on a fast or a slow core by chance, which splits its times into modes."),
        _("Set \"cpus\" in the campaign to CPUs of one kind.")};
}

static CheckResult check_numa(const Machine *machine)
{
    g_auto(GStrv) lists = facts_each(machine->root, "sys/devices/system/node", "cpulist");
    const guint nodes = g_strv_length(lists);
    if (nodes < 2)
        return (CheckResult){0};
    return (CheckResult){FINDING_NOTE, g_strdup_printf(ngettext("%u node", "%u nodes", nodes), nodes),
                         _("Memory on another node is slower, and where a run lands is a matter of chance."),
                         _("Set \"cpus\" in the campaign to the CPUs of one node; lscpu lists them.")};
}

static CheckResult check_quota(const Machine *machine)
{
    const double cpus = machine->record->cpu_quota;
    if (!(cpus > 0 && cpus < machine->record->cpus))
        return (CheckResult){0};
    return (CheckResult){
        FINDING_WARNING, g_strdup_printf(_("%.2f CPUs"), cpus),
        _("A run that uses up the quota is frozen until the next period, which adds a slow mode."),
        _("Give the container whole CPUs instead; in Docker, --cpuset-cpus in place of --cpus.")};
}

static CheckResult check_memory(const Machine *machine)
{
    g_autofree char *meminfo = facts_text(machine->root, "proc/meminfo");
    const double available_bytes = facts_value_number(meminfo, "MemAvailable") * 1024;
    if (isnan(available_bytes))
        return (CheckResult){0};
    char *seen = g_strdup_printf(_("%s available"), units_format(available_bytes, UNIT_BYTES).text);
    if (!(available_bytes < LOW_SHARE_OF_MEMORY * machine->record->memory_bytes))
        return (CheckResult){.level = FINDING_OK, .seen = seen};
    return (CheckResult){FINDING_WARNING, seen,
                         _("The kernel drops cached files or swaps, so some runs wait for the disk."),
                         _("End the programs that hold the memory.")};
}

static CheckResult check_battery(const Machine *machine)
{
    g_auto(GStrv) states = facts_each(machine->root, "sys/class/power_supply", "status");
    g_auto(GStrv) mains = facts_each(machine->root, "sys/class/power_supply", "online");
    /* A wireless mouse discharges too, so also ask for a supply that is unplugged. */
    if (!g_strv_contains((const char *const *)states, "Discharging") ||
        !g_strv_equal((const char *const *)mains, (const char *[]){"0", NULL}))
        return (CheckResult){0};
    return (CheckResult){FINDING_WARNING, g_strdup(_("on battery")),
                         _("The firmware slows the CPU to save power."), _("Plug the machine in.")};
}

static CheckResult check_aslr(const Machine *machine)
{
    if (machine->record->aslr != SETTING_OFF)
        return machine->record->aslr == SETTING_ON ? all_well(_("on, so runs sample many memory layouts"))
                                                   : (CheckResult){0};
    return (CheckResult){
        FINDING_NOTE, g_strdup(_("off")),
        _("Every run has the same memory layout: times are steadier, but hold for that layout alone."),
        _("To sample layouts, run: sudo sysctl kernel.randomize_va_space=2")};
}

static CheckResult check_huge_pages(const Machine *machine)
{
    const char *policy = machine->record->huge_pages;
    if (g_strcmp0(policy, "always") != 0)
        return all_well(policy);
    return (CheckResult){
        FINDING_NOTE, g_strdup(policy),
        _("A run gets huge pages only while some are free, which can split its times into modes."),
        _("Run: echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled")};
}

static const struct {
    const char *id, *topic;
    CheckResult (*look)(const Machine *machine);
} checks[] = {
    {"load", N_("Load"), check_load},
    {"memory", N_("Memory"), check_memory},
    {"virtualisation", N_("Virtualisation"), check_virtualisation},
    {"cpu_quota", N_("CPU quota"), check_quota},
    {"governor", N_("Governor"), check_governor},
    {"turbo", N_("Turbo"), check_turbo},
    {"smt", N_("SMT"), check_smt},
    {"core_types", N_("Cores"), check_core_types},
    {"numa", N_("NUMA"), check_numa},
    {"power", N_("Power"), check_battery},
    {"aslr", N_("ASLR"), check_aslr},
    {"huge_pages", N_("Huge pages"), check_huge_pages},
};

static void finding_free(void *data)
{
    Finding *finding = data;
    g_free(finding->seen);
    g_free(finding->why);
    g_free(finding->cure);
    g_free(finding);
}

void findings_add(GPtrArray *findings, const char *id, const char *topic, FindingLevel level,
                  const char *seen, const char *why, const char *cure)
{
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.id = id,
                         .topic = topic,
                         .level = level,
                         .seen = text_safe(seen),
                         .why = why ? text_safe(why) : NULL,
                         .cure = cure ? text_safe(cure) : NULL};
    g_ptr_array_add(findings, finding);
}

GPtrArray *doctor_examine(const char *root, const MachineRecord *record)
{
    GPtrArray *findings = g_ptr_array_new_with_free_func(finding_free);
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        const CheckResult result = checks[i].look(&(Machine){root, record});
        if (result.seen)
            findings_add(findings, checks[i].id, _(checks[i].topic), result.level, result.seen, result.why,
                         result.cure);
        g_free(result.seen);
    }
    return findings;
}

const char *finding_level_name(FindingLevel level)
{
    static const char *const names[] = {
        [FINDING_OK] = "ok", [FINDING_NOTE] = "note", [FINDING_WARNING] = "warning"};
    return names[level];
}
