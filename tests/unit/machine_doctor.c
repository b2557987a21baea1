/* The machine record and the findings, on made-up /proc and /sys trees. */
#include "machine/doctor.h"
#include "tests/unit/fake_root.h"

#define CPU "sys/devices/system/cpu/"

static void put_quiet_server(void)
{
    put("proc/sys/kernel/hostname", "lab1.example.org\n");
    put("proc/sys/kernel/osrelease", "6.1.0-18-amd64\n");
    put("proc/sys/kernel/randomize_va_space", "2\n");
    put("proc/sys/kernel/perf_event_paranoid", "-1\n");
    put("proc/cpuinfo",
        "processor\t: 0\ncpu family\t: 6\nmodel\t\t: 106\nmodel name\t: Xeon: 8358\nflags\t\t: fpu\n");
    put("proc/meminfo", "MemTotal:       16777216 kB\nMemAvailable:    8388608 kB\n");
    put("proc/loadavg", "0.07 0.50 0.90 1/200 999\n");
    put("etc/os-release", "NAME=Debian\nPRETTY_NAME=\"Debian GNU/Linux 12\"\n");
    put(CPU "online", "0-5,8,10\n");
    put(CPU "cpufreq/policy0/scaling_governor", "performance\n");
    put(CPU "cpufreq/policy1/scaling_governor", "performance\n");
    put(CPU "cpufreq/boost", "0\n");
    put(CPU "smt/active", "0\n");
    put("sys/kernel/mm/transparent_hugepage/enabled", "always [madvise] never\n");
    put("proc/self/cgroup", "0::/lab/job\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    put("sys/devices/system/node/node0/cpulist", "0-5\n");
    put("sys/bus/event_source/devices/cpu_core/cpus", "0-5\n");
    put("sys/class/power_supply/mouse/status", "Discharging\n");
}

static char *rows_of(const char *json)
{
    g_autoptr(GPtrArray) rows = machine_record_rows(json);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < rows->len; i++) {
        const MachineRow *row = rows->pdata[i];
        g_string_append_printf(text, "%s=%s;", row->label, row->value);
    }
    return g_string_free(text, false);
}

/* "id:level:seen;" for each finding at or above a level. */
static char *findings_from(FindingLevel lowest)
{
    g_autoptr(MachineRecord) record = machine_record_read(fake_root);
    machine_record_limit(record, (Allowance){.quota_millis = allowance_read(fake_root).quota_millis});
    g_autoptr(GPtrArray) findings = doctor_examine(fake_root, record);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        g_assert_true(finding->level == FINDING_OK || (finding->why && finding->cure));
        if (finding->level >= lowest)
            g_string_append_printf(text, "%s:%s:%s;", finding->id, finding_level_name(finding->level),
                                   finding->seen);
    }
    return g_string_free(text, false);
}

static void test_record(void)
{
    put_quiet_server();
    g_autoptr(MachineRecord) record = machine_record_read(fake_root);
    g_autofree char *json = machine_record_to_json(record, "user");
    g_assert_cmpstr(json, ==,
                    "{\"host\":\"lab1.example.org\",\"short_name\":\"lab1\",\"os\":\"Debian GNU/Linux 12\","
                    "\"kernel\":\"6.1.0-18-amd64\",\"cpu_model\":\"Xeon: 8358\",\"cpus\":8,"
                    "\"machine_cpus\":8,\"cpu_quota\":null,"
                    "\"memory_bytes\":17179869184,\"virtualisation\":null,\"governor\":\"performance\","
                    "\"turbo\":false,\"smt\":false,\"aslr\":true,\"huge_pages\":\"madvise\","
                    "\"perf_event_paranoid\":-1,\"go_version\":null,\"go_platform\":null,\"go_procs\":null,"
                    "\"load\":0.07,\"counter_scope\":\"user\"}");
    g_autofree char *rows = rows_of(json);
    g_assert_cmpstr(
        rows, ==,
        "Host=lab1.example.org;OS=Debian GNU/Linux 12;Kernel=6.1.0-18-amd64;CPU=Xeon: 8358;CPUs=8;"
        "Memory=16.0 GiB;Governor=performance;Turbo=off;SMT=off;ASLR=on;Huge pages=madvise;"
        "perf_event_paranoid=-1;Load=0.07;Counter scope=user;");
    fake_root_remove();
}

static void test_unknown_is_not_zero(void)
{
    put("proc/sys/kernel/hostname", "10.0.0.7\n");
    put("proc/loadavg", "rubbish");
    g_autoptr(MachineRecord) record = machine_record_read(fake_root);
    g_assert_cmpstr(record->short_name, ==, "10.0.0.7");
    g_autofree char *json = machine_record_to_json(record, NULL);
    g_autofree char *rows = rows_of(json);
    g_assert_cmpstr(rows, ==, "Host=10.0.0.7;");
    g_autofree char *findings = findings_from(FINDING_OK);
    g_assert_cmpstr(findings, ==, "virtualisation:ok:none seen;");
    fake_root_remove();
}

static void test_rows_of_any_text(void)
{
    const char *const cases[][2] = {
        {"", ""}, {"[1]", ""}, {"{", ""}, {"{\"host\":\"a\\u001b[2J\"}", "Host=a\\x1b[2J;"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *rows = rows_of(cases[i][0]);
        g_assert_cmpstr(rows, ==, cases[i][1]);
    }
}

static void test_quiet_machine(void)
{
    put_quiet_server();
    g_autofree char *findings = findings_from(FINDING_NOTE);
    g_assert_cmpstr(findings, ==, "");
    fake_root_remove();
}

static void test_noisy_machine(void)
{
    put_quiet_server();
    put("proc/loadavg", "4.00 0 0\n");
    put("proc/meminfo", "MemTotal: 16777216 kB\nMemAvailable: 1048576 kB\n");
    put("proc/cpuinfo", "flags\t: fpu hypervisor sse\n");
    put("sys/class/dmi/id/sys_vendor", "QEMU\n");
    put("run/.containerenv", "");
    put("sys/fs/cgroup/cpu.max", "150000 100000\n");
    put(CPU "cpufreq/policy1/scaling_governor", "ondemand\n");
    put(CPU "intel_pstate/no_turbo", "0\n");
    put(CPU "smt/active", "1\n");
    put("sys/bus/event_source/devices/cpu_atom/cpus", "8,10\n");
    put("sys/devices/system/node/node1/cpulist", "8,10\n");
    put("sys/class/power_supply/AC/online", "0\n");
    put("proc/sys/kernel/randomize_va_space", "0\n");
    put("sys/kernel/mm/transparent_hugepage/enabled", "[always] madvise never\n");
    g_autofree char *findings = findings_from(FINDING_OK);
    g_assert_cmpstr(findings, ==,
                    "load:warning:4.00 on 8 CPUs;memory:warning:1.00 GiB available;"
                    "virtualisation:note:QEMU, podman;cpu_quota:warning:1.50 CPUs;"
                    "governor:warning:ondemand, performance;turbo:warning:on;smt:note:on;"
                    "core_types:warning:several kinds, on CPUs 0-5 | 8,10;numa:note:2 nodes;"
                    "power:warning:on battery;aslr:note:off;huge_pages:note:always;");
    fake_root_remove();
}

/* The tightest of all groups above the runner counts, in either version of control groups. */
static void test_quota(void)
{
    put("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/lab/job\n0::/\n");
    put("sys/fs/cgroup/cpu.max", "max 100000\n");
    put("sys/fs/cgroup/cpu/lab/job/cpu.cfs_quota_us", "-1\n");
    put("sys/fs/cgroup/cpu/lab/job/cpu.cfs_period_us", "100000\n");
    g_assert_cmpint(allowance_read(fake_root).quota_millis, ==, 0);
    put("sys/fs/cgroup/cpu/lab/cpu.cfs_quota_us", "25000\n");
    put("sys/fs/cgroup/cpu/lab/cpu.cfs_period_us", "50000\n");
    g_assert_cmpint(allowance_read(fake_root).quota_millis, ==, 500);

    put("proc/self/cgroup", "0::/lab/job\n");
    put("sys/fs/cgroup/lab/cpu.max", "200000 100000\n");
    put("sys/fs/cgroup/lab/job/cpu.max", "300000 100000\n");
    g_assert_cmpint(allowance_read(fake_root).quota_millis, ==, 2000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/doctor/record", test_record);
    g_test_add_func("/doctor/unknown-is-not-zero", test_unknown_is_not_zero);
    g_test_add_func("/doctor/rows-of-any-text", test_rows_of_any_text);
    g_test_add_func("/doctor/quiet-machine", test_quiet_machine);
    g_test_add_func("/doctor/noisy-machine", test_noisy_machine);
    g_test_add_func("/doctor/quota", test_quota);
    return g_test_run();
}
