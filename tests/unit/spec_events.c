/* The bundled event sets, and their encodings on CPUs that libpfm4 is made to assume. */
#include "base/error.h"
#include "base/strv.h"
#include "runner/encode.h"
#include "spec/events.h"
#include "tests/support.h"

#include <linux/perf_event.h>

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ICE_LAKE "GenuineIntel-6-6A"
#define ZEN_3 "AuthenticAMD-25-1"
#define ZEN_4 "AuthenticAMD-25-11"

static const char *code_of(const GPtrArray *events, const char *name)
{
    for (size_t i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        if (g_str_equal(event->name, name))
            return event->code;
    }
    g_error("no event %s", name);
}

static size_t count_skipped(const GPtrArray *events)
{
    size_t count = 0;
    for (size_t i = 0; i < events->len; i++)
        count += !((const Event *)events->pdata[i])->code;
    return count;
}

/* In a process of its own, as libpfm4 looks at the variable only once. */
static Encoding encode_on(const char *pmu, const char *code)
{
    if (pmu)
        g_setenv("LIBPFM_FORCE_PMU", pmu, true);
    Encoding encoding;
    g_assert_true(encode_apart(&code, 1, &encoding));
    g_unsetenv("LIBPFM_FORCE_PMU");
    return encoding;
}

/* A forced PMU switches the generic names off, so those are encoded without it. */
static void assert_all_encode(const GPtrArray *events, const char *pmu)
{
    for (size_t i = 0; i < events->len; i++) {
        const Event *event = events->pdata[i];
        const bool generic = strchr(event->code, '-') || g_str_equal(event->code, "instructions");
        if (!encode_on(generic ? NULL : pmu, event->code).known)
            g_error("%s does not encode", event->name);
    }
}

static bool skip_unless_x86(void)
{
    if (encode_on("icx", "L1D:REPLACEMENT").known)
        return false;
    g_test_skip("skipped: this libpfm4 has no x86 tables");
    return true;
}

/* The paper's Table II has 68 names, of which one is the clock and four are not per process. The expected
 * codes are unit mask << 8 | event, from Intel's event list for Ice Lake. */
static void test_intel_set(void)
{
    g_autoptr(GPtrArray) events = events_expand(NAMES("intel-icelake"), ICE_LAKE, NULL);
    g_assert_cmpuint(events->len, ==, 63);
    g_assert_cmpuint(count_skipped(events), ==, 0);
    if (skip_unless_x86())
        return;
    assert_all_encode(events, "icx");
    const struct {
        const char *name;
        uint64_t config;
    } expected[] = {{"l1d.replacement", 0x151},
                    {"longest_lat_cache.miss", 0x412e},
                    {"mem_inst_retired.all_loads", 0x81d0},
                    {"topdown.backend_bound_slots", 0x2a4},
                    {"inst_retired.any", 0xc0},
                    {"slots", 0x1a4},
                    {"cycle_activity.stalls_total", 0x40004a3}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        const Encoding encoding = encode_on("icx", code_of(events, expected[i].name));
        g_assert_cmpuint(encoding.type, ==, PERF_TYPE_RAW);
        g_assert_cmphex(encoding.config, ==, expected[i].config);
    }
}

/* Table III has 67 different names, of which one is the clock and two are not per process. The raw codes are
 * checked against libpfm4's own names for the same events. */
static void test_amd_set(void)
{
    g_autoptr(GPtrArray) events = events_expand(NAMES("amd-zen3"), ZEN_3, NULL);
    g_assert_cmpuint(events->len, ==, 64);
    g_assert_cmpuint(count_skipped(events), ==, 0);
    if (skip_unless_x86())
        return;
    assert_all_encode(events, "amd64_fam19h_zen3");
    const char *const same[][2] = {
        {"macro_ops_retired", "RETIRED_OPS"},
        {"ls_sw_pf_dc_fills.mem_io_remote", "SOFTWARE_PREFETCH_DATA_CACHE_FILLS:MEM_IO_RMT"},
        {"bp_l2_btb_correct", "L2_BTB_CORRECTION"},
        {"ic_tag_hit_miss.instruction_cache_miss", "IC_TAG_HIT_MISS:IC_MISS"},
        {"op_cache_hit_miss.all_op_cache_accesses", "OP_CACHE_HIT_MISS:ALL_OC_ACCESS"}};
    for (size_t i = 0; i < G_N_ELEMENTS(same); i++) {
        const Encoding reference = encode_on("amd64_fam19h_zen3", same[i][1]);
        g_assert_true(reference.known);
        g_assert_cmphex(encode_on(NULL, code_of(events, same[i][0])).config, ==, reference.config);
    }
}

static void test_raw_codes_stay_on_their_cpu(void)
{
    g_autoptr(GPtrArray) amd = events_expand(NAMES("amd-zen3"), ZEN_4, NULL);
    g_assert_cmpuint(count_skipped(amd), ==, 34);
    g_assert_cmpstr(code_of(amd, "instructions"), ==, "instructions");
    g_autoptr(GPtrArray) single =
        events_expand(NAMES("topdown.backend_bound_slots", "LS_INT_TAKEN", "r2a4"), ZEN_3, NULL);
    g_assert_null(code_of(single, "topdown.backend_bound_slots"));
    g_assert_cmpstr(code_of(single, "ls_int_taken"), ==, "r2c");
    g_assert_cmpstr(code_of(single, "r2a4"), ==, "r2a4");
}

static void test_portable_sets(void)
{
    g_auto(GStrv) sets = events_set_names();
    assert_same_strings(sets, NAMES("amd-zen3", "default", "intel-icelake", "software"));
    g_autoptr(GPtrArray) events =
        events_expand(NAMES("Default", "none", "software", "Task-Clock"), "unknown", NULL);
    g_assert_cmpuint(events->len, ==, 12);
    assert_all_encode(events, NULL);
}

static void test_limit(void)
{
    g_autoptr(GPtrArray) builder = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i <= EVENTS_MAX; i++) {
        g_autofree char *code = g_strdup_printf("r%x", i);
        strv_add(builder, code, NULL);
    }
    g_auto(GStrv) names = strv_from_array(builder);
    g_autoptr(GError) error = NULL;
    g_assert_null(events_expand((const char *const *)names, ZEN_3, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_INPUT);
}

static void check_names(void)
{
    const char *const known[] = {"none", "DEFAULT", "cycles", "cycles:u", "r2a4", "l2_dtlb_misses", "slots"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        g_assert_true(events_check(known[i], NULL));
    const char *const unknown[][2] = {{"instrucions", "mean \"instructions\""},
                                      {"page_faults", "mean \"page-faults\""},
                                      {"intel", "mean \"intel-icelake\""},
                                      {"cycles,instructions", "unknown counter"},
                                      {"../local.mk", "a set (amd-zen3, default,"},
                                      {"r12345678901234567", "unknown counter"},
                                      {"", "unknown counter"}};
    for (size_t i = 0; i < G_N_ELEMENTS(unknown); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(events_check(unknown[i][0], &error));
        g_assert_nonnull(strstr(error->message, unknown[i][1]));
    }
}

/* It starts libpfm4, after which no PMU can be forced. */
static void test_checks_names(void)
{
    if (g_test_subprocess()) {
        check_names();
        return;
    }
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/events/intel-set", test_intel_set);
    g_test_add_func("/events/amd-set", test_amd_set);
    g_test_add_func("/events/raw-codes-stay-on-their-cpu", test_raw_codes_stay_on_their_cpu);
    g_test_add_func("/events/portable-sets", test_portable_sets);
    g_test_add_func("/events/limit", test_limit);
    g_test_add_func("/events/checks-names", test_checks_names);
    return g_test_run();
}
