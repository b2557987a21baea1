#include "runner/serve.h"

#include "runner/allowance.h"
#include "runner/host.h"
#include "runner/input.h"
#include "runner/keeper.h"
#include "runner/process.h"
#include "runner/protocol.h"
#include "runner/turn.h"
#include "runner/visit.h"

#include <string.h>

static void greet(void)
{
    fputs(PROTOCOL_GREETING, stdout);
    protocol_put_number(stdout, "protocol", PROTOCOL_VERSION);
    protocol_put_text(stdout, "cpu", host_cpu().text);
    const Allowance allowance = allowance_read("");
    protocol_put_number(stdout, "cpus", allowance.cpus);
    protocol_put_number(stdout, "quota_millis", allowance.quota_millis);
    putchar('\n');
    fflush(stdout);
}

static bool answer_events(EventSet *events, char *fields)
{
    const char *codes[EVENTS_MAX];
    size_t count = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (!field_is(&field, "code"))
            continue;
        if (count == EVENTS_MAX)
            return false;
        codes[count++] = field.value;
    }
    const CoreTypes cores = host_core_types(HOST_PMU_FOLDER);
    if (!event_set_choose(events, codes, count, &cores))
        return false;

    fputs("events", stdout);
    protocol_put_number(stdout, "paranoid", host_paranoid());
    protocol_put_number(stdout, "permit", event_set_permit());
    protocol_put_number(stdout, "turns", (int64_t)events->turns);
    for (size_t i = 0; i < count; i++) {
        const PerfEvent *event = &events->events[i];
        const int64_t numbers[] = {event->state, event->scope, event_is_clock(event)};
        protocol_put_numbers(stdout, "event", numbers, sizeof numbers / sizeof *numbers);
    }
    putchar('\n');
    fflush(stdout);
    return true;
}

static bool answer_run(Bench *bench, char *fields)
{
    Request request;
    bool served = request_parse(&request, fields);
    if (served && input_holds_abort())
        run_skip();
    else if (served && request.keeper)
        served = keeper_run(&request);
    else if (served)
        run_command(bench, &request);
    capture_close(&bench->out);
    capture_close(&bench->err);
    capture_open(&bench->err); /* for the next run, while the supervisor is busy with this one */
    request_clear(&request);
    return served;
}

bool serve(void)
{
    static Bench bench;
    bench.out = bench.err = CAPTURE_INIT;
    bool served = true;
    greet();
    for (char *line; served && !ferror(stdout) && !process_must_end() && (line = input_line());) {
        const char *verb = protocol_verb(&line);
        if (strcmp(verb, "run") == 0)
            served = answer_run(&bench, line);
        else if (strcmp(verb, "events") == 0)
            served = answer_events(&bench.events, line);
        else if (strcmp(verb, "turn") == 0)
            served = turn_answer(line);
        else if (strcmp(verb, "leave") == 0)
            turn_leave();
        else if (strcmp(verb, "enter") == 0)
            served = visit_answer_enter(line);
        else if (strcmp(verb, "look") == 0)
            served = visit_answer_look(line);
        else
            served = strcmp(verb, "put") == 0 && visit_answer_put(line);
    }
    return served;
}
