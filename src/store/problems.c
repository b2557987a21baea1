#include "store/problems.h"

static const char *const kind_names[PROBLEM_KINDS] = {
    [PROBLEM_NO_LOOP] = "no_loop",
    [PROBLEM_SETS_N] = "sets_n",
    [PROBLEM_N_AS_SIZE] = "n_as_size",
    [PROBLEM_INDEX_AS_SIZE] = "index_as_size",
    [PROBLEM_DISCARDED_RESULT] = "discarded_result",
    [PROBLEM_CONSTANT_INPUT] = "constant_input",
    [PROBLEM_TIMED_SETUP] = "timed_setup",
    [PROBLEM_SETUP_IN_LOOP] = "setup_in_loop",
    [PROBLEM_TIMER_STOPPED] = "timer_stopped",
    [PROBLEM_TIMER_RESET] = "timer_reset",
    [PROBLEM_TIMER_RESET_LATE] = "timer_reset_late",
    [PROBLEM_TIMER_TOGGLED] = "timer_toggled",
    [PROBLEM_TIMER_IN_PARALLEL] = "timer_in_parallel",
    [PROBLEM_SORTED_INPUT] = "sorted_input",
    [PROBLEM_CHANGED_INPUT] = "changed_input",
    [PROBLEM_DRAINED_INPUT] = "drained_input",
    [PROBLEM_GROWING_STATE] = "growing_state",
    [PROBLEM_DEPENDS_ON_N] = "depends_on_n",
    [PROBLEM_TOO_FAST] = "too_fast",
    [PROBLEM_UNTIMED] = "untimed",
    [PROBLEM_RUNAWAY] = "runaway",
};

const char *problem_kind_name(ProblemKind kind)
{
    return kind_names[kind];
}

bool problem_is_from_runs(const Problem *problem)
{
    return problem->kind >= PROBLEM_DEPENDS_ON_N;
}

static void problem_free(void *data)
{
    Problem *problem = data;
    g_free(problem->file);
    g_free(problem->subject);
    g_free(problem);
}

void problems_add(GPtrArray **problems, const Problem *problem)
{
    if (!*problems)
        *problems = g_ptr_array_new_with_free_func(problem_free);
    Problem *copy = g_new(Problem, 1);
    *copy = *problem;
    copy->file = problem->file ? g_utf8_make_valid(problem->file, -1) : NULL;
    copy->subject = problem->subject ? g_utf8_make_valid(problem->subject, -1) : NULL;
    g_ptr_array_add(*problems, copy);
}

void problems_free(GPtrArray *problems)
{
    if (problems)
        g_ptr_array_unref(problems);
}

bool problems_shown_by_runs(const GPtrArray *problems)
{
    for (guint i = 0; i < problems_count(problems); i++)
        if (problem_is_from_runs(problems->pdata[i]))
            return true;
    return false;
}

const Problem *problems_find(const GPtrArray *problems, ProblemKind kind)
{
    for (guint i = 0; i < problems_count(problems); i++)
        if (((const Problem *)problems->pdata[i])->kind == kind)
            return problems->pdata[i];
    return NULL;
}

static char *text_of(const json_object *object, const char *key)
{
    return (char *)json_object_get_string(json_object_object_get(object, key));
}

static void read_pair(const json_object *object, const char *key, double pair[2])
{
    json_object *array = json_object_object_get(object, key);
    for (size_t i = 0; i < 2 && json_object_is_type(array, json_type_array); i++)
        pair[i] = json_object_get_double(json_object_array_get_idx(array, i));
}

void problems_add_json(GPtrArray **problems, const json_object *object)
{
    const int line = json_object_get_int(json_object_object_get(object, "line"));
    Problem problem = {text_of(object, "file"), text_of(object, "subject"), .line = (size_t)MAX(line, 0)};
    read_pair(object, "iterations", problem.iterations);
    read_pair(object, "times", problem.time_s);
    for (problem.kind = 0; problem.kind < PROBLEM_KINDS; problem.kind++)
        if (g_strcmp0(text_of(object, "kind"), kind_names[problem.kind]) == 0)
            problems_add(problems, &problem);
}

GPtrArray *problems_from_text(const char *text)
{
    g_autoptr(json_object) array = text ? json_tokener_parse(text) : NULL;
    GPtrArray *problems = NULL;
    for (size_t i = 0; json_object_is_type(array, json_type_array) && i < json_object_array_length(array);
         i++)
        problems_add_json(&problems, json_object_array_get_idx(array, i));
    return problems;
}

static void write_pair(json_object *object, const char *key, const double pair[2])
{
    json_object *array = json_set_array(object, key);
    json_object_array_add(array, json_new_number(pair[0]));
    json_object_array_add(array, json_new_number(pair[1]));
}

char *problems_to_text(const GPtrArray *problems)
{
    if (!problems)
        return NULL;
    g_autoptr(json_object) array = json_object_new_array();
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        json_object *object = json_append_object(array);
        json_set_text(object, "kind", kind_names[problem->kind]);
        json_set_text(object, "file", problem->file);
        json_set_count(object, "line", problem->line);
        json_set_text(object, "subject", problem->subject);
        if (problem_is_from_runs(problem)) {
            write_pair(object, "iterations", problem->iterations);
            write_pair(object, "times", problem->time_s);
        }
    }
    return g_strdup(json_object_to_json_string_ext(array, JSON_C_TO_STRING_NOSLASHESCAPE));
}
