/* Stands in for ssh and the runner behind it, at next to no cost: each run takes a tenth of a second, and
 * reports what a real one would. */
#include "runner/protocol.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_US = 100000 };

static size_t count_fields(char *fields, const char *key)
{
    size_t count = 0;
    for (Field field; protocol_next(&fields, &field);)
        count += field_is(&field, key);
    return count;
}

static void repeat(const char *text, size_t count)
{
    while (count-- > 0)
        fputs(text, stdout);
}

/* Runs keep to a beat, so that a supervisor which falls behind shows in their number. */
static void answer_run(size_t events)
{
    static gint64 due_us;
    const gint64 now_us = g_get_monotonic_time();
    due_us = now_us - due_us < RUN_US / 2 ? due_us + RUN_US : now_us + RUN_US;
    g_usleep((gulong)(due_us - now_us));
    printf("done outcome=0 status=0 started_us=1 time_ns=%d usage=900,80,1400,70,0,2,1",
           g_random_int_range(95000000, 100000000));
    for (size_t i = 0; i < events; i++)
        printf(" reading=%zu,%d,1000,1000", i, g_random_int_range(1, 1000000));
}

int main(void)
{
    char *line = NULL;
    size_t room = 0, events = 0;
    setlinebuf(stdout);
    printf(PROTOCOL_GREETING " protocol=%d cpu=simulated\n", PROTOCOL_VERSION);
    while (getline(&line, &room, stdin) > 0) {
        char *fields = g_strchomp(line);
        const char *verb = protocol_verb(&fields);
        if (g_str_equal(verb, "enter")) {
            fputs("enter folder=/simulated errno=0", stdout);
            repeat(" fact=1", count_fields(fields, "fact"));
        } else if (g_str_equal(verb, "events")) {
            fputs("events paranoid=1 turns=1", stdout);
            repeat(" event=0,0,0", events = count_fields(fields, "code"));
        } else if (g_str_equal(verb, "turn")) {
            fputs("turn held=1", stdout);
        } else if (g_str_equal(verb, "look")) {
            fputs("look same=1", stdout);
        } else if (g_str_equal(verb, "run")) {
            answer_run(events);
        } else if (*verb == *PROTOCOL_PING) {
            fputs(PROTOCOL_ALIVE, stdout);
        } else {
            continue;
        }
        putchar('\n');
    }
    free(line);
    return 0;
}
