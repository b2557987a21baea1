/* Lines between a supervisor and a runner, each read as either end would. Requests are never carried out. */
#include "runner/protocol.h"
#include "remote/reply.h"
#include "runner/request.h"
#include "tests/fuzz/target.h"

#include <unistd.h>

enum { COUNTERS = 3 };

static Counters *named_counters(void)
{
    Counters *counters = counters_new(COUNTERS);
    for (size_t i = 0; i < COUNTERS; i++) {
        counters->items[i].name = g_strdup_printf("event%zu", i);
        counters->items[i].unit = "";
    }
    return counters;
}

static void read_events(char *fields, Counters **counters)
{
    g_autoptr(Counters) read = named_counters();
    if (!reply_read_events(fields, read))
        return;
    g_free(counters_explain(read));
    counters_free(*counters);
    *counters = g_steal_pointer(&read);
}

static void read_done(char *fields, const Counters *counters)
{
    g_autoptr(LaunchResult) result = reply_read_done(fields, counters, &(LaunchNames){.program = "true"});
    if (!result)
        return;
    g_assert_true(g_utf8_validate(result->stdout_text, -1, NULL) &&
                  g_utf8_validate(result->stderr_text, -1, NULL));
    g_assert_true(result->outcome != LAUNCH_NOT_STARTED || result->cause);
    g_assert_true(result->outcome != LAUNCH_EXITED || result->time_s > 0);
    for (size_t i = 0; i < result->reading_count; i++)
        g_assert_true(result->readings[i].counter < COUNTERS && result->readings[i].coverage > 0);
}

/* The far machine's files pass through a folder. */
static void read_machine(char *fields)
{
    g_autofree char *scratch = g_dir_make_tmp("varscope-fuzz-XXXXXX", NULL);
    g_autofree char *far_folder = NULL;
    g_autoptr(MachineRecord) record = reply_read_machine(fields, scratch, &far_folder, NULL);
    g_assert_cmpint(rmdir(scratch), ==, 0);
    g_autofree char *json = record ? machine_record_to_json(record, "user") : NULL;
    g_assert_true(!json || g_utf8_validate(json, -1, NULL));
}

static void read_request(char *fields)
{
    RunRequest request;
    if (request_parse(&request, fields)) {
        g_assert_nonnull(request.argv[0]);
        const char *path = request_getenv(&request, "PATH");
        g_assert_true(!path || path[-1] == '=');
    }
    request_clear(&request);
}

static void feed(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(Counters) counters = named_counters();
    for (char **line = lines; *line; line++) {
        char *fields = *line;
        const char *verb = protocol_verb(&fields);
        if (g_str_equal(verb, "enter"))
            read_machine(fields);
        else if (g_str_equal(verb, "events"))
            read_events(fields, &counters);
        else if (g_str_equal(verb, "done"))
            read_done(fields, counters);
        else
            read_request(fields);
    }
}

const FuzzTarget fuzz_protocol = {"protocol", feed};
