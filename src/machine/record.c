#include "machine/record.h"

#include "machine/facts.h"

#include <math.h>

#define CPU_FOLDER "sys/devices/system/cpu"

const char *const machine_record_files[] = {
    "proc/sys/kernel/hostname",
    "proc/sys/kernel/osrelease",
    "proc/sys/kernel/randomize_va_space",
    "proc/sys/kernel/perf_event_paranoid",
    "proc/cpuinfo",
    "proc/meminfo",
    "proc/loadavg",
    "etc/os-release",
    "sys/devices/system/cpu/online",
    "sys/devices/system/cpu/smt/active",
    "sys/devices/system/cpu/cpufreq/policy0/scaling_governor",
    "sys/devices/system/cpu/cpufreq/boost",
    "sys/devices/system/cpu/intel_pstate/no_turbo",
    "sys/hypervisor/type",
    "sys/class/dmi/id/sys_vendor",
    "sys/kernel/mm/transparent_hugepage/enabled",
    ".dockerenv",
    "run/.containerenv",
    "run/systemd/container",
    NULL,
};

static Setting setting_of(double number)
{
    return isnan(number) ? SETTING_UNKNOWN : number != 0 ? SETTING_ON : SETTING_OFF;
}

static char *read_os(const char *root)
{
    g_autofree char *release = facts_text(root, "etc/os-release");
    g_autofree char *quoted = facts_value(release, "PRETTY_NAME");
    return quoted ? g_shell_unquote(quoted, NULL) : NULL;
}

/* x86 has the first key, POWER the second, and many ARM boards the third. */
static char *find_cpu_model(const char *cpuinfo)
{
    static const char *const keys[] = {"model name", "cpu", "Hardware"};
    char *model = NULL;
    for (size_t i = 0; !model && i < G_N_ELEMENTS(keys); i++)
        model = facts_value(cpuinfo, keys[i]);
    return model;
}

/* From a list like "0-3,8". */
static double count_cpus(const char *root)
{
    g_autofree char *list = facts_text(root, CPU_FOLDER "/online");
    g_auto(GStrv) ranges = g_strsplit(list ? list : "", ",", -1);
    double count = 0;
    for (char **range = ranges; *range; range++) {
        char *end;
        const double first = g_ascii_strtod(*range, &end);
        if (end > *range)
            count += *end == '-' ? g_ascii_strtod(end + 1, NULL) - first + 1 : 1;
    }
    return count > 0 ? count : NAN;
}

static char *read_governor(const char *root)
{
    g_auto(GStrv) governors = facts_each(root, CPU_FOLDER "/cpufreq", "scaling_governor");
    return *governors ? g_strjoinv(", ", governors) : NULL;
}

static Setting read_turbo(const char *root)
{
    const double no_turbo = facts_number(root, CPU_FOLDER "/intel_pstate/no_turbo");
    return setting_of(isnan(no_turbo) ? facts_number(root, CPU_FOLDER "/cpufreq/boost") : 1 - no_turbo);
}

static char *read_hypervisor(const char *root, const char *cpuinfo)
{
    char *type = facts_text(root, "sys/hypervisor/type");
    if (type)
        return type;
    g_autofree char *flags = facts_value(cpuinfo, "flags");
    g_auto(GStrv) words = g_strsplit(flags ? flags : "", " ", -1);
    if (!g_strv_contains((const char *const *)words, "hypervisor"))
        return NULL;
    char *vendor = facts_text(root, "sys/class/dmi/id/sys_vendor");
    return vendor ? vendor : g_strdup("hypervisor");
}

static char *read_container(const char *root)
{
    if (facts_exist(root, ".dockerenv"))
        return g_strdup("docker");
    if (facts_exist(root, "run/.containerenv"))
        return g_strdup("podman");
    return facts_text(root, "run/systemd/container");
}

static char *read_virtualisation(const char *root, const char *cpuinfo)
{
    g_autofree char *hypervisor = read_hypervisor(root, cpuinfo);
    g_autofree char *container = read_container(root);
    if (hypervisor && container)
        return g_strjoin(", ", hypervisor, container, NULL);
    return g_strdup(hypervisor ? hypervisor : container);
}

/* From "always [madvise] never". */
static char *read_huge_pages(const char *root)
{
    g_autofree char *choices = facts_text(root, "sys/kernel/mm/transparent_hugepage/enabled");
    const char *chosen = choices ? strchr(choices, '[') : NULL;
    return chosen ? g_strndup(chosen + 1, strcspn(chosen + 1, "]")) : NULL;
}

MachineRecord *machine_record_read(const char *root)
{
    g_autofree char *cpuinfo = facts_text(root, "proc/cpuinfo");
    g_autofree char *meminfo = facts_text(root, "proc/meminfo");
    g_autofree char *named = facts_text(root, "proc/sys/kernel/hostname");
    const char *host = named ? named : g_get_host_name();
    const double cpus = count_cpus(root);

    MachineRecord *record = g_new(MachineRecord, 1);
    *record = (MachineRecord){
        .host = g_strdup(host),
        .short_name = g_hostname_is_ip_address(host) ? g_strdup(host) : g_strndup(host, strcspn(host, ".")),
        .kernel = facts_text(root, "proc/sys/kernel/osrelease"),
        .os = read_os(root),
        .cpu_model = find_cpu_model(cpuinfo),
        .cpus = cpus,
        .machine_cpus = cpus,
        .cpu_quota = NAN,
        .memory_bytes = facts_value_number(meminfo, "MemTotal") * 1024,
        .governor = read_governor(root),
        .turbo = read_turbo(root),
        .smt = setting_of(facts_number(root, CPU_FOLDER "/smt/active")),
        .aslr = setting_of(facts_number(root, "proc/sys/kernel/randomize_va_space")),
        .virtualisation = read_virtualisation(root, cpuinfo),
        .huge_pages = read_huge_pages(root),
        .perf_event_paranoid = facts_number(root, "proc/sys/kernel/perf_event_paranoid"),
        .load = facts_number(root, "proc/loadavg"),
    };
    return record;
}

void machine_record_limit(MachineRecord *record, Allowance allowance)
{
    if (allowance.cpus > 0)
        record->cpus = allowance.cpus;
    if (allowance.quota_millis > 0)
        record->cpu_quota = (double)allowance.quota_millis / 1000;
}

void machine_record_free(MachineRecord *record)
{
    if (!record)
        return;
    g_free(record->host);
    g_free(record->short_name);
    g_free(record->kernel);
    g_free(record->os);
    g_free(record->cpu_model);
    g_free(record->governor);
    g_free(record->virtualisation);
    g_free(record->huge_pages);
    g_free(record);
}
