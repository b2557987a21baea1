#include "cli/commands.h"
#include "cli/show.h"
#include "view/suite_plan.h"
#include "json/suite_plan.h"

enum { USUAL_ROWS = 20 };

static void print_plan(const Invocation *call, const SuitePlan *plan, size_t most, const char *output)
{
    g_autoptr(Document) document = document_new();
    suite_plan_write_answer(plan, document);
    document_table(document, suite_plan_table(plan, most));
    if (plan->benchmarks->len > most)
        document_print(document, STYLE_FAINT, _("These took longest; --details lists all %u."),
                       plan->benchmarks->len);
    suite_plan_write_legend(document);
    show_document(document);
    g_autofree char *next =
        output ? cli_command_line(call, "run", output) : cli_command_line(call, "plan", plan->campaign->name);
    cli_print(output ? _("\nRun it with: %s\n") : _("\nWrite it as a campaign file with: %s -o plan.yaml\n"),
              next);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *output = NULL;
    gboolean details = FALSE;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write the plan as this campaign file"),
         N_("FILE")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details, N_("List every benchmark, however many"), NULL},
        {0}};
    if (!cli_parse(call, entries, error))
        return EXIT_USAGE;
    g_autoptr(GPtrArray) campaigns = show_select_campaigns(call, error);
    if (!campaigns)
        return EXIT_FAILED;
    if (campaigns->len == 0) {
        error_set(error, ERROR_INPUT, _("a plan is made from a campaign; first try: varscope run ./..."));
        return EXIT_USAGE;
    }
    const Campaign *newest = campaigns->pdata[campaigns->len - 1];
    g_autoptr(SuitePlan) plan = suite_plan_new(call->store, newest->id, NULL, error);
    if (!plan || (output && !suite_plan_save(plan, call->store, output, error)))
        return EXIT_FAILED;
    if (call->json)
        cli_print_json(suite_plan_to_json(plan));
    else
        print_plan(call, plan, details ? G_MAXSIZE : USUAL_ROWS, output);
    return EXIT_DONE;
}

const Command command_plan = {
    .name = "plan",
    .usage = "[CAMPAIGN]",
    .summary = N_("Show where a campaign's time went, and propose a shorter one"),
    .details = N_("For each benchmark, it finds the shortest benchtime and the fewest runs that keep its\n"
                  "verdict. With no name, it plans from the newest campaign.\n\n"
                  "Examples:\n"
                  "  varscope plan -o plan.yaml\n"
                  "  varscope run plan.yaml --base main --only-changed"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run,
};
