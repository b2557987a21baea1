/* The protocol, and a link whose far end is a script with given replies. */
#include "base/error.h"
#include "runner/protocol.h"
#include "tests/unit/runner_support.h"

#define HELLO "varscope-runner protocol=2 cpu=GenuineIntel-6-55"
#define EVENTS                                                                                               \
    "events paranoid=2 permit=1 turns=2 event=0,0,1 event=0,1,0 event=0,1,0 event=1,0,0 event=3,0,0"
#define DONE "done outcome=0 status=0 time_ns=1500000 usage=1000,2000,3,4,5,6,7"

static Connection *open_script(const char *hello, const char *events, const char *done, GError **error)
{
    const char *script = "echo \"$0\"; read -r line; echo \"$1\"; read -r line; echo \"$2\"; read -r line";
    g_autoptr(Connection) link =
        connection_open_command(WORDS("/bin/sh", "-c", script, hello, events, done), error);
    const char *const *names =
        WORDS("task-clock", "instructions", "cache-misses", "bus-cycles", "ls_int_taken");
    return link && connection_set_counters(link, names, error) ? g_steal_pointer(&link) : NULL;
}

static LaunchResult *converse(const char *hello, const char *events, const char *done, GError **error)
{
    g_autoptr(Connection) link = open_script(hello, events, done, error);
    return link ? connection_run(link, &(Launch){.argv = WORDS("true"), .count = true}, error) : NULL;
}

static void test_any_bytes_survive(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t length = 0; length < 300; length++) {
        char bytes[300];
        for (size_t i = 0; i < length; i++)
            bytes[i] = (char)(g_rand_boolean(random) ? g_rand_int(random)
                                                     : "% =41\n"[g_rand_int_range(random, 0, 6)]);
        char *line;
        size_t size;
        FILE *stream = open_memstream(&line, &size);
        protocol_put_text(stream, "key", "");
        protocol_append(stream, bytes, length);
        fclose(stream);
        g_assert_true(g_str_is_ascii(line) && strlen(line) == size && !strchr(line, '\n'));

        char *cursor = line;
        Field field;
        protocol_verb(&cursor);
        g_assert_true(protocol_next(&cursor, &field) && field_is(&field, "key"));
        g_assert_cmpmem(field.value, field.length, bytes, length);
        g_assert_false(protocol_next(&cursor, &field));
        free(line);
    }
}

/* value = count × enabled ÷ running. The second reading's product does not fit in 64 bits. */
static void test_scales_readings(void)
{
    g_autoptr(LaunchResult) result = converse(
        "Welcome to lab1\n\n" HELLO " later=1", EVENTS,
        DONE
        " later=x reading=0,2500000,7,7 reading=1,3000000000000,400000000000,150000000000 reading=2,0,9,0",
        NULL);
    g_assert_cmpfloat(result->time_s, ==, 0.0015);
    g_assert_cmpfloat(result->usage.system_s, ==, 0.002);
    g_assert_cmpfloat(result->usage.max_rss_bytes, ==, 3072);
    g_assert_cmpfloat(result->usage.involuntary_switches, ==, 7);
    g_assert_cmpuint(result->reading_count, ==, 2); /* the third never ran */
    g_assert_cmpfloat(result->readings[0].value, ==, 0.0025);
    g_assert_cmpfloat(result->readings[0].coverage, ==, 1);
    g_assert_cmpfloat_with_epsilon(result->readings[1].value, 8e12, 1);
    g_assert_cmpfloat(result->readings[1].coverage, ==, 0.375);
}

static void test_explains_counters(void)
{
    g_autoptr(Connection) link = open_script(HELLO, EVENTS, DONE, NULL);
    g_assert_cmpuint(connection_counters(link)->turns, ==, 2);
    g_assert_cmpstr(counters_scope(connection_counters(link)), ==, "user");
    g_autofree char *why = counters_explain(connection_counters(link));
    assert_contains(why, "no counter for bus-cycles.");
    assert_contains(why, "this CPU model: ls_int_taken.");
    assert_contains(why, "left out of instructions, cache-misses.");
    assert_contains(why, "perf_event_paranoid is 2");
}

static void assert_fails(const char *hello, const char *events, const char *done, const char *cause)
{
    g_autoptr(GError) error = NULL;
    g_assert_null(converse(hello, events, done, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_FAILED);
    assert_contains(error->message, cause);
}

static void test_refuses_nonsense(void)
{
    assert_fails("varscope-runner protocol=1", EVENTS, DONE, "speaks protocol 1");
    assert_fails("varscope-runner protocol=2", EVENTS, DONE, "makes no sense");
    const char *const events[] = {
        "",
        DONE,
        "events turns=1",
        EVENTS " event=0,0,0",
        EVENTS " turns=0",
        "events turns=1 event=9,0,0 event=0,0,0 event=0,0,0 event=0,0,0 event=0,0,0"};
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
        assert_fails(HELLO, events[i], DONE, "makes no sense");

    g_autofree char *flood = g_strnfill(LINK_STDERR_BYTES + 1, 'x');
    g_autofree char *long_tail = g_strconcat(DONE " stderr=", flood, NULL);
    const char *const replies[] = {"",
                                   "done",
                                   EVENTS,
                                   "done outcome=0 time_ns=5",
                                   long_tail,
                                   DONE " outcome=5",
                                   DONE " time_ns=0",
                                   DONE " time_ns=-1",
                                   DONE " time_ns=1e9",
                                   DONE " time_ns=99999999999999999999",
                                   DONE " status=256",
                                   DONE " step=8",
                                   DONE " usage=1,2",
                                   DONE " stdout=a stdout=b",
                                   DONE " reading=5,1,1,1",
                                   DONE " reading=3,1,1,1",
                                   DONE " reading=1,-1,1,1",
                                   DONE " reading=1,1,1,1 reading=1,1,1,1"};
    for (size_t i = 0; i < G_N_ELEMENTS(replies); i++)
        assert_fails(HELLO, EVENTS, replies[i], "makes no sense");
}

static void test_refuses_what_is_no_runner(void)
{
    const struct {
        const char *const *argv;
        const char *cause;
    } cases[] = {{WORDS("/absent/varscope-runner"), "cannot start the runner"},
                 {WORDS("true"), "ended unexpectedly"},
                 {WORDS("yes"), "makes no sense"},
                 {WORDS("cat", "/dev/zero"), "too long"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(connection_open_command(cases[i].argv, &error));
        assert_contains(error->message, cases[i].cause);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/replies/any-bytes-survive", test_any_bytes_survive);
    g_test_add_func("/replies/scales-readings", test_scales_readings);
    g_test_add_func("/replies/explains-counters", test_explains_counters);
    g_test_add_func("/replies/refuses-nonsense", test_refuses_nonsense);
    g_test_add_func("/replies/refuses-what-is-no-runner", test_refuses_what_is_no_runner);
    return g_test_run();
}
