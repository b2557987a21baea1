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
} Patient;

/* What one check found. With no `seen`, the machine does not say, and there is no finding. */
typedef struct {
    FindingLevel level;
    char *seen;
    const char *why, *cure;
} Sign;

static Sign all_well(const char *seen)
{
    return (Sign){.level = FINDING_OK, .seen = g_strdup(seen)};
}

static Sign check_load(const Patient *patient)
{
    const MachineRecord *record = patient->record;
    if (isnan(record->load) || isnan(record->cpus))
        return (Sign){0};
    char *seen = g_strdup_printf(ngettext("%.2f on %.0f CPU", "%.2f on %.0f CPUs", (gulong)record->cpus),
                                 record->load, record->cpus);
    if (record->load < NOTABLE_LOAD)
        return (Sign){.level = FINDING_OK, .seen = seen};
    return (Sign){record->load >= BUSY_SHARE_OF_CPUS * record->cpus ? FINDING_WARNING : FINDING_NOTE, seen,
                  _("Other work competes for CPUs, caches and memory. A running campaign counts too."),
                  _("Find it with top, and end it or wait for it.")};
}

static Sign check_virtualisation(const Patient *patient)
{
    if (!patient->record->virtualisation)
        return all_well(_("none seen"));
    return (Sign){
        FINDING_NOTE, g_strdup(patient->record->virtualisation),
        _("The host's other work, and its CPU settings, change your times and cannot be seen from here."),
        _("Compare benchmarks within one campaign, which interleaves them, or use a machine of your own.")};
}

static Sign check_governor(const Patient *patient)
{
    const char *governor = patient->record->governor;
    if (!governor)
        return (Sign){0};
    if (g_str_equal(governor, "performance") || g_str_equal(governor, "userspace"))
        return all_well(governor);
    return (Sign){FINDING_WARNING, g_strdup(governor),
                  _("The clock speed follows the load, so a run's time depends on what ran just before it."),
                  _("Run: sudo cpupower frequency-set --governor performance")};
}

static Sign check_turbo(const Patient *patient)
{
    if (patient->record->turbo != SETTING_ON)
        return patient->record->turbo == SETTING_OFF ? all_well(_("off")) : (Sign){0};
    return (Sign){FINDING_WARNING, g_strdup(_("on")),
                  _("The clock speed falls as the CPU warms up or other cores wake, so times drift."),
                  facts_exist(patient->root, "sys/devices/system/cpu/intel_pstate/no_turbo")
                      ? _("Run: echo 1 | sudo tee /sys/devices/system/cpu/intel_pstate/no_turbo")
                      : _("Run: echo 0 | sudo tee /sys/devices/system/cpu/cpufreq/boost")};
}

static Sign check_smt(const Patient *patient)
{
    if (patient->record->smt != SETTING_ON)
        return patient->record->smt == SETTING_OFF ? all_well(_("off")) : (Sign){0};
    return (Sign){FINDING_NOTE, g_strdup(_("on")),
                  _("Two CPUs share each core, so work on one slows a benchmark on the other."),
                  _("Run: echo off | sudo tee /sys/devices/system/cpu/smt/control")};
}

static Sign check_core_types(const Patient *patient)
{
    g_auto(GStrv) lists = facts_each(patient->root, "sys/bus/event_source/devices", "cpus");
    if (g_strv_length(lists) < 2)
        return (Sign){0};
    g_autofree char *joined = g_strjoinv(" | ", lists);
    return (Sign){FINDING_WARNING, g_strdup_printf(_("several kinds, on CPUs %s"), joined),
                  _("A run lands on a fast or a slow core by chance, which splits its times into modes."),
                  _("Set \"cpus\" in the campaign to CPUs of one kind.")};
}

static Sign check_numa(const Patient *patient)
{
    g_auto(GStrv) lists = facts_each(patient->root, "sys/devices/system/node", "cpulist");
    const guint nodes = g_strv_length(lists);
    if (nodes < 2)
        return (Sign){0};
    return (Sign){FINDING_NOTE, g_strdup_printf(ngettext("%u node", "%u nodes", nodes), nodes),
                  _("Memory on another node is slower, and where a run lands is a matter of chance."),
                  _("Set \"cpus\" in the campaign to the CPUs of one node; lscpu lists them.")};
}

/* cpu.max holds "max 100000" or "QUOTA PERIOD". At the top of the tree it is a container's limit. */
static Sign check_quota(const Patient *patient)
{
    g_autofree char *limit = facts_text(patient->root, "sys/fs/cgroup/cpu.max");
    if (!limit)
        return (Sign){0};
    char *period;
    const double quota_us = g_ascii_strtod(limit, &period);
    const double cpus = quota_us / g_ascii_strtod(period, NULL);
    if (!(cpus > 0 && cpus < patient->record->cpus))
        return (Sign){0};
    return (Sign){FINDING_WARNING, g_strdup_printf(_("%.2f CPUs"), cpus),
                  _("A run that uses up the quota is frozen until the next period, which adds a slow mode."),
                  _("Give the container whole CPUs instead; in Docker, --cpuset-cpus in place of --cpus.")};
}

static Sign check_memory(const Patient *patient)
{
    g_autofree char *meminfo = facts_text(patient->root, "proc/meminfo");
    const double available_bytes = facts_value_number(meminfo, "MemAvailable") * 1024;
    if (isnan(available_bytes))
        return (Sign){0};
    char *seen = g_strdup_printf(_("%s available"), units_format(available_bytes, UNIT_BYTES).text);
    if (!(available_bytes < LOW_SHARE_OF_MEMORY * patient->record->memory_bytes))
        return (Sign){.level = FINDING_OK, .seen = seen};
    return (Sign){FINDING_WARNING, seen,
                  _("The kernel drops cached files or swaps, so some runs wait for the disk."),
                  _("End the programs that hold the memory.")};
}

static Sign check_battery(const Patient *patient)
{
    g_auto(GStrv) states = facts_each(patient->root, "sys/class/power_supply", "status");
    g_auto(GStrv) mains = facts_each(patient->root, "sys/class/power_supply", "online");
    /* A wireless mouse discharges too, so also ask for a supply that is unplugged. */
    if (!g_strv_contains((const char *const *)states, "Discharging") ||
        !g_strv_equal((const char *const *)mains, (const char *[]){"0", NULL}))
        return (Sign){0};
    return (Sign){FINDING_WARNING, g_strdup(_("on battery")), _("The firmware slows the CPU to save power."),
                  _("Plug the machine in.")};
}

static Sign check_aslr(const Patient *patient)
{
    if (patient->record->aslr != SETTING_OFF)
        return patient->record->aslr == SETTING_ON ? all_well(_("on, so runs sample many memory layouts"))
                                                   : (Sign){0};
    return (Sign){
        FINDING_NOTE, g_strdup(_("off")),
        _("Every run has the same memory layout: times are steadier, but hold for that layout alone."),
        _("To sample layouts, run: sudo sysctl kernel.randomize_va_space=2")};
}

static Sign check_huge_pages(const Patient *patient)
{
    const char *policy = patient->record->huge_pages;
    if (g_strcmp0(policy, "always") != 0)
        return all_well(policy);
    return (Sign){FINDING_NOTE, g_strdup(policy),
                  _("A run gets huge pages only while some are free, which can split its times into modes."),
                  _("Run: echo madvise | sudo tee /sys/kernel/mm/transparent_hugepage/enabled")};
}

static const struct {
    const char *id, *topic;
    Sign (*look)(const Patient *patient);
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
        const Sign sign = checks[i].look(&(Patient){root, record});
        if (sign.seen)
            findings_add(findings, checks[i].id, _(checks[i].topic), sign.level, sign.seen, sign.why,
                         sign.cure);
        g_free(sign.seen);
    }
    return findings;
}

const char *finding_level_name(FindingLevel level)
{
    static const char *const names[] = {
        [FINDING_OK] = "ok", [FINDING_NOTE] = "note", [FINDING_WARNING] = "warning"};
    return names[level];
}
