#include "runner/request.h"

#include "runner/process.h"
#include "runner/protocol.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The entry for the name that `assignment` starts with, or else the NULL that ends the list. */
static char **find_variable(char **env, const char *assignment)
{
    const size_t length = strcspn(assignment, "=");
    while (*env && !(strncmp(*env, assignment, length) == 0 && (*env)[length] == '='))
        env++;
    return env;
}

const char *request_getenv(const RunRequest *request, const char *name)
{
    const char *entry = *find_variable(request->env, name);
    return entry ? entry + strlen(name) + 1 : NULL;
}

/* A copy of `words` (or of none), with NULLs for `room` more and for the end. */
static char **list_with_room(char *const *words, size_t room)
{
    size_t count = 0;
    while (words && words[count])
        count++;
    char **list = process_resize(NULL, count + room + 1, sizeof *list);
    for (size_t i = 0; i <= count + room; i++)
        list[i] = i < count ? words[i] : NULL;
    return list;
}

static bool add_cpu(RunRequest *request, const Field *field)
{
    int64_t cpu;
    if (!field_numbers(field, &cpu, 1) || cpu < 0)
        return false;
    request->pinned = true;
    if (cpu < CPU_SETSIZE)
        CPU_SET((size_t)cpu, &request->cpus);
    else
        request->cpus_too_high = true;
    return true;
}

static bool read_setting(RunRequest *request, const Field *field)
{
    if (field_is(field, "env"))
        *find_variable(request->env, field->value) = field->value;
    else if (field_is(field, "cwd"))
        request->cwd = field->value;
    else if (field_is(field, "stdin"))
        request->stdin_path = field->value;
    else if (field_is(field, "output"))
        request->output_path = field->value;
    else if (field_is(field, "program") && request->program_count < PROGRAMS_MAX)
        request->programs[request->program_count++] = field->value;
    else if (field_is(field, "pipe"))
        request->pipe_stdout = true;
    else if (field_is(field, "whole"))
        request->whole_output = true;
    else if (field_is(field, "keep"))
        return field_numbers(field, &request->keep, 1);
    else if (field_is(field, "count"))
        request->count = true;
    else if (field_is(field, "probe"))
        request->probe = true;
    else if (field_is(field, "cpu"))
        return add_cpu(request, field);
    else if (field_is(field, "timeout_ns"))
        return field_numbers(field, &request->timeout_ns, 1);
    else if (field_is(field, "rotation"))
        return field_numbers(field, &request->rotation, 1) && request->rotation >= 0;
    else if (field_is(field, "expected_ns"))
        return field_numbers(field, &request->expected_ns, 1);
    return true;
}

bool request_parse(RunRequest *request, char *fields)
{
    size_t field_count = 1;
    for (const char *at = fields; at && *at; at++)
        field_count += *at == ' ';
    *request = (RunRequest){.argv = list_with_room(NULL, field_count),
                            .env = list_with_room(environ, field_count),
                            .watched = list_with_room(NULL, field_count)};

    size_t argc = 0, watched = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (field_is(&field, "arg"))
            request->argv[argc++] = field.value;
        else if (field_is(&field, "watch"))
            request->watched[watched++] = field.value;
        else if (!read_setting(request, &field))
            return false;
    }
    return argc > 0;
}

void request_clear(RunRequest *request)
{
    free(request->argv);
    free(request->env);
    free(request->watched);
}
