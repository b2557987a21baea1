/* Rotation, multiplexing and hybrid CPUs, on a simulated CPU that stands in for runner/perf.c. */
#include "runner/event_set.h"
#include "tests/unit/fake_root.h"

#include <errno.h>
#include <linux/perf_event.h>

enum { MAX_FDS = 64, BIG_CORE = 4, SMALL_CORE = 10, RAW_ON_BOTH = 0xc0 };

typedef struct {
    Encoding encoding;
    PerfTarget target;
    bool open, on;
    uint64_t running_ns;
} FakeCounter;

static struct {
    size_t hardware_counters;
    bool user_only, wants_exclude_guest;
    uint64_t filtered_config; /* reads 0 */
    FakeCounter fds[MAX_FDS];
} cpu;

static EventSet set;

int perf_open(const Encoding *encoding, PerfTarget target)
{
    if (cpu.user_only && !encoding->exclude_kernel) {
        errno = EACCES;
        return -1;
    }
    if (encoding->type != PERF_TYPE_SOFTWARE && cpu.hardware_counters == 0) {
        errno = ENOENT;
        return -1;
    }
    if (cpu.wants_exclude_guest && !encoding->exclude_guest) {
        errno = EOPNOTSUPP;
        return -1;
    }
    int fd = 0;
    while (cpu.fds[fd].open)
        g_assert_cmpint(++fd, <, MAX_FDS);
    cpu.fds[fd] = (FakeCounter){.encoding = *encoding, .target = target, .open = true};
    return fd;
}

void perf_switch(int fd, bool on)
{
    cpu.fds[fd].on = on;
}

void perf_close(int fd)
{
    g_assert_true(cpu.fds[fd].open);
    cpu.fds[fd] = (FakeCounter){0};
}

static uint64_t core_type(const FakeCounter *counter)
{
    const bool on_small_core = counter->encoding.type == SMALL_CORE;
    return on_small_core                             ? SMALL_CORE
           : counter->encoding.config == RAW_ON_BOTH ? BIG_CORE
                                                     : counter->encoding.config >> 32;
}

/* The runner sits on a big core, whose counters go to the events that were opened first. A command of 1000 ns
 * spends 700 on a big core, which counts 2 a nanosecond, and 300 on a small one, which counts 1. */
PerfReading perf_read(int fd)
{
    FakeCounter *counter = &cpu.fds[fd];
    if (counter->target == PERF_NEXT_EXEC) {
        if (cpu.filtered_config && counter->encoding.config == cpu.filtered_config)
            return (PerfReading){0, 1000, 1000};
        if (core_type(counter) == SMALL_CORE)
            return (PerfReading){300, 1000, 300};
        return core_type(counter) == BIG_CORE ? (PerfReading){1400, 1000, 700}
                                              : (PerfReading){2000, 1000, 1000};
    }
    size_t ahead = 0;
    for (int other = 0; other < fd; other++)
        ahead += cpu.fds[other].on && core_type(&cpu.fds[other]) != SMALL_CORE;
    counter->running_ns += counter->on && core_type(counter) != SMALL_CORE && ahead < cpu.hardware_counters;
    return (PerfReading){.running_ns = counter->running_ns};
}

static void choose(size_t hardware_counters, bool user_only, CoreTypes cores, const char *codes)
{
    cpu.hardware_counters = hardware_counters;
    cpu.user_only = user_only;
    g_auto(GStrv) list = g_strsplit(codes, " ", -1);
    g_assert_true(event_set_choose(&set, (const char *const *)list, g_strv_length(list), &cores));
}

static size_t count_open(void)
{
    size_t count = 0;
    for (size_t fd = 0; fd < MAX_FDS; fd++) {
        g_assert_false(cpu.fds[fd].on); /* a spare must not hold a counter */
        count += cpu.fds[fd].open;
    }
    return count;
}

/* `expected` has x for each event that the run counted. */
static void assert_counts(int64_t rotation, int64_t expected_ns, const char *expected)
{
    event_set_arm(&set, rotation, expected_ns);
    event_set_read(&set, &(struct rusage){.ru_nvcsw = 3, .ru_nivcsw = 4, .ru_minflt = 50, .ru_majflt = 1}, 1);
    event_set_disarm(&set);
    char counted[EVENTS_MAX + 1] = "";
    for (size_t i = 0; i < set.count; i++)
        counted[i] = set.events[i].reading.running_ns ? 'x' : '.';
    g_assert_cmpstr(counted, ==, expected);
}

static void test_short_runs_take_turns(void)
{
    choose(3, false, (CoreTypes){0}, "r1 r2 task-clock r3 r4 nonsense r5 r6 r7");
    g_assert_cmpuint(set.turns, ==, 3);
    assert_counts(0, 0, "xxxx.....");
    assert_counts(1, 1000000, "..x.x.xx.");
    assert_counts(2, 0, "..x.....x");
    assert_counts(3, 0, "xxxx.....");
    g_assert_cmpuint(count_open(), ==, 7); /* the spares */
}

static void test_long_runs_multiplex(void)
{
    choose(2, false, (CoreTypes){0}, "r1 r2 r3 r4 r5");
    assert_counts(1, 99000000, "..xx.");
    assert_counts(1, 100000000, "xxxxx");
}

static void test_events_that_fit_are_always_counted(void)
{
    choose(3, false, (CoreTypes){0}, "cycles instructions branch-misses page-faults");
    g_assert_cmpuint(set.turns, ==, 1);
    assert_counts(5, 0, "xxxx");
}

static void test_hybrid_parts_are_summed_unscaled(void)
{
    choose(2, false, (CoreTypes){{BIG_CORE, SMALL_CORE}, 2},
           "cycles L1-dcache-loads instructions task-clock");
    g_assert_cmpuint(count_open(), ==, 6);
    g_assert_cmpuint(set.turns, ==, 2);
    assert_counts(0, 0, "xx.x");
    const PerfReading *cycles = &set.events[0].reading;
    g_assert_true(cycles->count == 1700 && cycles->enabled_ns == 1000 && cycles->running_ns == 1000);
}

static void test_a_raw_code_reaches_each_kind_of_core(void)
{
    choose(2, false, (CoreTypes){{BIG_CORE, SMALL_CORE}, 2}, "rc0");
    assert_counts(0, 0, "x");
    g_assert_cmpuint(set.events[0].reading.count, ==, 1700);
    g_assert_cmpuint(set.events[0].reading.running_ns, ==, 1000);
}

static void test_a_pmu_may_want_guests_excluded(void)
{
    cpu.wants_exclude_guest = true;
    choose(2, false, (CoreTypes){0}, "cycles");
    assert_counts(0, 0, "x");
    cpu.wants_exclude_guest = false;
}

static void test_zero_is_believed_only_of_a_counter_that_has_counted(void)
{
    cpu.filtered_config = 2;
    choose(2, false, (CoreTypes){0}, "r1 r2");
    assert_counts(0, 0, "x.");
    cpu.filtered_config = 1;
    assert_counts(0, 0, "xx");
    g_assert_cmpuint(set.events[0].reading.count, ==, 0);
    cpu.filtered_config = 0;
}

static void test_dropped_events_are_missing(void)
{
    choose(2, false, (CoreTypes){0}, "cycles cpu-migrations task-clock");
    event_set_arm(&set, 0, 0);
    event_set_read(&set, &(struct rusage){.ru_utime.tv_usec = 30000}, 1);
    event_set_disarm(&set);
    g_assert_cmpuint(set.events[0].reading.running_ns + set.events[1].reading.running_ns, ==, 0);
    g_assert_cmpuint(set.events[2].reading.count, ==, 30000000);
}

static void test_ordinary_user(void)
{
    choose(4, true, (CoreTypes){0},
           "cycles context-switches page-faults cpu-migrations cgroup-switches cycles:k");
    g_assert_cmpint(set.events[0].scope, ==, SCOPE_USER_ONLY);
    assert_counts(0, 0, "xxx...");
    g_assert_cmpuint(set.events[1].reading.count, ==, 7);
    g_assert_cmpuint(set.events[2].reading.count, ==, 51);
    g_assert_cmpint(set.events[3].state, ==, COUNTER_DENIED);

    choose(0, true, (CoreTypes){0}, "cycles");
    g_assert_cmpint(set.events[0].state, ==, COUNTER_ABSENT);
}

static void test_finds_core_types(void)
{
    put("uncore_imc/type", "14\n");
    put("uncore_imc/cpumask", "0\n");
    put("cpu_core/type", "4\n");
    put("cpu_core/cpus", "0-15\n");
    g_assert_cmpuint(host_core_types(fake_root).count, ==, 0);
    put("cpu_atom/type", "10\n");
    put("cpu_atom/cpus", "16-23\n");
    const CoreTypes cores = host_core_types(fake_root);
    g_assert_cmpuint(cores.count, ==, 2);
    g_assert_cmpuint(MIN(cores.types[0], cores.types[1]), ==, BIG_CORE);
    g_assert_cmpuint(MAX(cores.types[0], cores.types[1]), ==, SMALL_CORE);
    fake_root_remove();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/event-set/short-runs-take-turns", test_short_runs_take_turns);
    g_test_add_func("/event-set/long-runs-multiplex", test_long_runs_multiplex);
    g_test_add_func("/event-set/events-that-fit-are-always-counted", test_events_that_fit_are_always_counted);
    g_test_add_func("/event-set/hybrid-parts-are-summed-unscaled", test_hybrid_parts_are_summed_unscaled);
    g_test_add_func("/event-set/raw-code-reaches-each-kind-of-core",
                    test_a_raw_code_reaches_each_kind_of_core);
    g_test_add_func("/event-set/pmu-may-want-guests-excluded", test_a_pmu_may_want_guests_excluded);
    g_test_add_func("/event-set/zero-needs-a-counter-that-has-counted",
                    test_zero_is_believed_only_of_a_counter_that_has_counted);
    g_test_add_func("/event-set/dropped-events-are-missing", test_dropped_events_are_missing);
    g_test_add_func("/event-set/ordinary-user", test_ordinary_user);
    g_test_add_func("/event-set/finds-core-types", test_finds_core_types);
    return g_test_run();
}
