#include "cli/watch.h"

#include "base/text.h"
#include "cli/show.h"
#include "measure/control.h"
#include "store/locks.h"
#include "ui/core/dashboard.h"
#include "view/fleet.h"
#include "view/status.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

/* Looking at the store takes a little from the benchmarks, so it is done seldom. */
enum { LOOK_INTERVAL_US = 500000 };

/* A command that takes unusually long is named once it has been so for a while, and in a log again and again.
 */
enum { FIRST_REMINDER_US = 7 * G_USEC_PER_SEC, NEXT_REMINDER_US = 300 * G_USEC_PER_SEC };

/* The table of a larger campaign would keep somebody who has quit the dashboard waiting. */
enum { MOST_PARTING_RUNS = 200000 };

enum { WORTH_A_PLAN_S = 180 };

static volatile sig_atomic_t asked_to_stop;

bool watch_has_terminal(void)
{
    const char *terminal = g_getenv("TERM");
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && terminal && *terminal &&
           !g_str_equal(terminal, "dumb");
}

static void note_signal(G_GNUC_UNUSED int number)
{
    asked_to_stop = true;
}

static void show_progress(Store *store, const Campaign *campaign, GHashTable *told)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, NULL);
    g_autofree char *headline = benchmarks ? status_headline(campaign, benchmarks) : NULL;
    if (benchmarks && campaign->longest_s > 0 && g_hash_table_add(told, g_strdup("longest"))) {
        g_autofree char *announcement = status_announcement(campaign, benchmarks);
        cli_show_progress(NULL);
        if (announcement)
            cli_warn("%s", announcement);
    }
    cli_show_progress(headline);
}

static void interrupt_wait(G_GNUC_UNUSED int number)
{
}

/* Returns early when the supervisor ends, or on a signal. The alarm repeats, in case it rings too soon. */
static void wait_a_while(const Store *store, const Campaign *campaign)
{
    const struct timeval interval = {.tv_usec = LOOK_INTERVAL_US};
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt_wait}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){interval, interval}, NULL);
    if (!store_await_campaign(store, campaign->id))
        pause();
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}

/* `told` holds what has been said already. */
static void warn_of_faults(Store *store, const Campaign *campaign, GHashTable *told)
{
    g_autoptr(GPtrArray) nodes = campaign->machines.troubled ? store_nodes(store, campaign, NULL) : NULL;
    for (guint i = 0; nodes && i < nodes->len; i++) {
        const NodeStatus *node = nodes->pdata[i];
        const bool cause_is_known = node->retry_us || node->state == NODE_FAILED;
        char *text = cause_is_known ? fleet_fault_text(node) : NULL;
        if (text && g_hash_table_add(told, text)) {
            cli_show_progress(NULL);
            cli_warn("%s", text);
        }
    }
}

/* `due_us` is 0 while no command takes long. */
static void remind_of_long_command(const Campaign *campaign, gint64 *due_us, GHashTable *told)
{
    const gint64 now_us = g_get_monotonic_time();
    if (campaign->state != CAMPAIGN_RUNNING || !campaign->activity) {
        *due_us = 0;
    } else if (*due_us == 0) {
        *due_us = now_us + (g_hash_table_contains(told, "long") ? NEXT_REMINDER_US : FIRST_REMINDER_US);
    } else if (now_us >= *due_us) {
        *due_us = now_us + NEXT_REMINDER_US;
        cli_show_progress(NULL);
        if (g_hash_table_add(told, g_strdup("long")))
            cli_warn(_("%s; if it hangs, Ctrl-C stops it, and --timeout limits each run"),
                     campaign->activity);
        else if (!isatty(STDERR_FILENO))
            cli_warn("%s", campaign->activity);
    }
}

Campaign *watch_until_ended(Store *store, StoreId id, GError **error)
{
    /* A second signal ends this process at once. */
    const struct sigaction once = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND};
    struct sigaction on_interrupt, on_terminate;
    sigaction(SIGINT, &once, &on_interrupt);
    sigaction(SIGTERM, &once, &on_terminate);
    bool stopping = false, told_of_waiting = false;
    gint64 reminder_due_us = 0;
    g_autoptr(GHashTable) told = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Campaign *campaign;
    while ((campaign = store_campaign(store, id, error)) && campaign_is_live(campaign)) {
        if (campaign->machines.waits_for && !told_of_waiting) {
            cli_show_progress(NULL);
            cli_warn(_("waiting for %s to finish; --no-wait measures beside it"),
                     campaign->machines.waits_for);
            told_of_waiting = true;
        }
        if (asked_to_stop && !stopping)
            stopping = control_stop(store, id, NULL);
        /* A log has no line of progress, and a build can take long. */
        if (campaign->state != CAMPAIGN_RUNNING && campaign->activity && !isatty(STDERR_FILENO) &&
            g_hash_table_add(told, g_strdup(campaign->activity)))
            cli_warn("%s", campaign->activity);
        remind_of_long_command(campaign, &reminder_due_us, told);
        warn_of_faults(store, campaign, told);
        show_progress(store, campaign, told);
        wait_a_while(store, campaign);
        campaign_free(campaign);
    }
    cli_show_progress(NULL);
    sigaction(SIGINT, &on_interrupt, NULL);
    sigaction(SIGTERM, &on_terminate, NULL);
    return campaign;
}

static void print_way_back(const Invocation *call, const Campaign *campaign)
{
    g_autofree char *open = cli_command_line(call, NULL, NULL);
    g_autofree char *stop = cli_command_line(call, "stop", campaign->name);
    g_autofree char *resume = cli_command_line(call, "resume", campaign->name);
    g_autofree char *report = cli_command_line(call, "report", campaign->name);
    g_autofree char *plan = cli_command_line(call, "plan", campaign->name);
    if (campaign->state == CAMPAIGN_DONE && !campaign->imported && !campaign->is_bisection &&
        campaign->elapsed_s > WORTH_A_PLAN_S)
        cli_print(_("\nPlots and figures: %s\nA shorter campaign: %s\n"), report, plan);
    else if (campaign->state == CAMPAIGN_DONE || campaign->imported)
        cli_print(_("\nPlots and figures: %s\n"), report);
    else if (campaign->state == CAMPAIGN_RUNNING || campaign->state == CAMPAIGN_WAITING)
        cli_print(_("\nThe campaign goes on in the background.\n  Come back: %s\n  Stop it:   %s\n"), open,
                  stop);
    else
        cli_print(_("\nContinue it with: %s\n"), resume);
}

ExitStatus watch_in_dashboard(Invocation *call, StoreId campaign, StoreId baseline, GError **error)
{
    Store *store = cli_store(call, error);
    StoreId shown = 0;
    if (!store || !dashboard_run(store_path(store), campaign, baseline, &shown, error))
        return EXIT_FAILED;
    if (!shown || !isatty(STDOUT_FILENO))
        return EXIT_DONE;
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(store, &shown, 1, error);
    g_autoptr(GPtrArray) series = campaigns ? store_series(store, shown, error) : NULL;
    if (!series)
        return EXIT_FAILED;
    g_autofree char *headline = status_headline(campaigns->pdata[0], series);
    g_autofree char *safe_headline = text_safe(headline);
    if (status_count_runs(series) > MOST_PARTING_RUNS)
        cli_print("%s\n", safe_headline);
    else if (!show_report(call, campaigns, NULL, REPORT_BRIEF, error))
        return EXIT_FAILED;
    print_way_back(call, campaigns->pdata[0]);
    return EXIT_DONE;
}

ExitStatus watch_in_batch(Invocation *call, StoreId campaign, Gates gates, GError **error)
{
    g_autoptr(Campaign) ended = watch_until_ended(call->store, campaign, error);
    if (!ended)
        return EXIT_FAILED;
    g_autoptr(GPtrArray) campaigns = g_ptr_array_new();
    g_ptr_array_add(campaigns, ended);
    const ResultOptions options = {.metric = call->metric};
    if (call->markdown
            ? !show_comment(call->store, ended, &options, error)
            : !show_report(call, campaigns, &options, call->details ? REPORT_DETAILED : REPORT_BRIEF, error))
        return EXIT_FAILED;
    if (!call->json && !call->markdown && !call->details && ended->state == CAMPAIGN_DONE &&
        !store_campaign_left_all_out(call->store, ended->id))
        print_way_back(call, ended);
    if (!gates_check_campaigns(gates, call->store, campaigns, &options, cli_warn, error))
        return EXIT_GATE;
    g_autofree char *resume = cli_command_line(call, "resume", ended->name);
    return control_check_awaited(call->store, ended, asked_to_stop, resume, error) ? EXIT_DONE : EXIT_FAILED;
}
