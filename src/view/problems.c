#include "view/problems.h"

#include "base/error.h"
#include "base/units.h"

/* In a cause from source, %s is the problem's subject. Those from runs are in cause_from_runs. */
static const struct {
    const char *label, *cause, *cure;
} words[PROBLEM_KINDS] = {
    [PROBLEM_NO_LOOP] =
        {N_("no loop"), N_("Nothing repeats the work b.N times, though Go divides the time by b.N."),
         N_("Put the work in a loop over its own b.N or b.Loop, or over pb.Next within RunParallel.")},
    [PROBLEM_SETS_N] = {N_("sets b.N"), N_("It assigns to b.N, which Go must be free to choose."),
                        N_("Remove the assignment; --benchtime 100x fixes the number of iterations.")},
    [PROBLEM_N_AS_SIZE] =
        {N_("b.N as a size"),
         N_("b.N is the size of the work here, so the time per operation depends on how long Go runs it."),
         N_("Use a fixed size, and let b.N only count the repetitions.")},
    [PROBLEM_INDEX_AS_SIZE] =
        {N_("index as a size"),
         N_("The loop's index is the size of the work here, so each iteration takes longer than the last."),
         N_("Use a fixed size, or one sub-benchmark for each size.")},
    [PROBLEM_DISCARDED_RESULT] = {N_("result unused"),
                                  N_("The result of %s is not used, so the compiler may drop the work."),
                                  N_("Assign it to a package variable, or loop over b.Loop from Go 1.24.")},
    [PROBLEM_CONSTANT_INPUT] =
        {N_("constant input"),
         N_("%s is given only constants, so the compiler may work out its result beforehand."),
         N_("Take the input from a package variable or from the loop's index.")},
    [PROBLEM_TIMED_SETUP] = {N_("set-up is timed"),
                             N_("This set-up is costly, and the timer runs during it."),
                             N_("Call b.ResetTimer() after it, just before the loop.")},
    [PROBLEM_SETUP_IN_LOOP] =
        {N_("set-up in the loop"),
         N_("Each iteration makes its input here while the timer runs, so that is measured too."),
         N_("Make it once before the loop and call b.ResetTimer(); copy it if the work changes it.")},
    [PROBLEM_TIMER_STOPPED] =
        {N_("timer stopped"),
         N_("The timer is stopped here and not started again, so the loop's work is not timed."),
         N_("Call b.StartTimer() before the work; b.ResetTimer() does not start it.")},
    [PROBLEM_TIMER_RESET] =
        {N_("timer reset"), N_("The timer is reset inside a loop, so only the last pass is timed."),
         N_("Reset it once before the loop; to leave work out, use b.StopTimer() and b.StartTimer().")},
    [PROBLEM_TIMER_RESET_LATE] = {N_("timer reset late"),
                                  N_("The timer is reset after the loop, which throws the measurement away."),
                                  N_("Move b.ResetTimer() before the loop.")},
    [PROBLEM_TIMER_TOGGLED] =
        {N_("timer toggled"),
         N_("The timer is stopped and started in each iteration, which costs far more than the work "
            "between."),
         N_("Make the inputs before the loop, or pause once for a batch of iterations.")},
    [PROBLEM_TIMER_IN_PARALLEL] = {N_("timer in parallel"),
                                   N_("Each goroutine of RunParallel calls %s, and all share one timer."),
                                   N_("Call it before or after RunParallel.")},
    [PROBLEM_SORTED_INPUT] =
        {N_("input gets sorted"),
         N_("The first iteration sorts %s in place, so all the others are given sorted input."),
         N_("Copy the unsorted input in each iteration, and sort the copy.")},
    [PROBLEM_CHANGED_INPUT] = {N_("input gets changed"),
                               N_("The first iteration rewrites %s in place, so the others find less to do."),
                               N_("Copy the input in each iteration, and work on the copy.")},
    [PROBLEM_DRAINED_INPUT] = {N_("input gets used up"),
                               N_("The first iterations use up %s, so the others find it empty."),
                               N_("Rewind or refill it in each iteration.")},
    [PROBLEM_GROWING_STATE] = {N_("state grows"),
                               N_("%s grows in each iteration, so time and memory depend on b.N."),
                               N_("Reset it in the loop, or keep it to a fixed size.")},
    [PROBLEM_DEPENDS_ON_N] = {N_("depends on b.N"), NULL, NULL},
    [PROBLEM_TOO_FAST] = {N_("too fast to be real"), NULL,
                          N_("Check that the work is in the loop, that its result is used, and that its "
                             "input is no constant.")},
    [PROBLEM_UNTIMED] = {N_("mostly untimed"), NULL,
                         N_("Check its timer calls, and move untimed work out of the loop.")},
    [PROBLEM_RUNAWAY] =
        {N_("does not end"), NULL,
         N_("Check that b.N is not the size of the work, and that no iteration waits for ever.")},
};

const char *problem_label(ProblemKind kind)
{
    return _(words[kind].label);
}

static char *cause_from_runs(const Problem *problem)
{
    const double *iterations = problem->iterations, *time_s = problem->time_s;
    const UnitText first = units_format(time_s[0], UNIT_SECONDS),
                   second = units_format(time_s[1], UNIT_SECONDS);
    switch (problem->kind) {
    case PROBLEM_DEPENDS_ON_N:
        return g_strdup_printf(_("The time per operation depends on b.N: it is %s at %.0f, and %s at %.0f."),
                               first.text, iterations[0], second.text, iterations[1]);
    case PROBLEM_TOO_FAST:
        return g_strdup_printf(_("An operation takes %s, which is no more than an empty loop does."),
                               first.text);
    case PROBLEM_UNTIMED:
        return g_strdup_printf(
            _("An iteration takes %s, of which only %s is timed, so its runs are held to b.N = %.0f."),
            second.text, first.text, iterations[0]);
    default:
        return g_strdup_printf(
            _("With b.N = %.0f it had not ended after %s, so its runs are held to b.N = %.0f."),
            iterations[1], units_format(time_s[1] * iterations[1], UNIT_SECONDS).text, iterations[0]);
    }
}

static const char *cure_of(const Problem *problem)
{
    if (problem->kind != PROBLEM_DEPENDS_ON_N)
        return _(words[problem->kind].cure);
    return problem->time_s[1] > problem->time_s[0]
               ? _("Look for state that grows in the loop, and for b.N used as a size.")
               : _("Look for set-up that is timed, and for work that only the first iteration does.");
}

char *problem_text(const Problem *problem)
{
    g_autofree char *cause =
        problem_is_from_runs(problem)
            ? cause_from_runs(problem)
            : g_strdup_printf(_(words[problem->kind].cause), problem->subject ? problem->subject : "?");
    return g_strjoin(" ", cause, cure_of(problem), NULL);
}

char *problems_describe(const GPtrArray *problems)
{
    if (!problems)
        return NULL;
    GString *all = g_string_new(NULL);
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        g_autofree char *text = problem_text(problem);
        g_string_append(all, i > 0 ? " " : "");
        /* The place of one from runs is only that of its function. */
        if (problem->file && (i == 0 || !problem_is_from_runs(problem)))
            g_string_append_printf(all, "%s:%zu: ", problem->file, problem->line);
        g_string_append(all, text);
    }
    return g_string_free(all, FALSE);
}
