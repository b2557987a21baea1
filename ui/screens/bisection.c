#include "ui/screens/bisection.h"

#include "base/error.h"
#include "view/bisection.h"

/* Of the answer, its facts and the table's titles. */
enum { ROWS_ABOVE_COMMITS = 9 };

static void *answer_bisection(const Inquiry *inquiry, GError **error)
{
    return bisection_load(inquiry->store, inquiry->campaign, error);
}

void bisection_draw(App *app, Surface *surface, Rect body)
{
    static const QueryType query = {answer_bisection, (GDestroyNotify)bisection_free, JOB_URGENT,
                                    .kept_frames = 20, .follows_campaign = true};
    const Campaign *campaign = app_campaign(app);
    const Answer answer =
        app_ask(app, &query, (Question){.option = campaign->id, .version = campaign->state});
    g_autoptr(Document) document = document_new();
    if (answer.value)
        bisection_describe(answer.value, (size_t)MAX(body.height - ROWS_ABOVE_COMMITS, 0), document);
    document_paragraph(document, STYLE_BAD, answer.error);
    for (guint i = 0; i < MIN(app->snapshot->benchmarks->len, 2); i++) {
        const Series *series = app->snapshot->benchmarks->pdata[i];
        if (series->stop == STOP_FAILED)
            document_print(document, STYLE_BAD, _("%s failed: %s"), series->name,
                           series->failure ? series->failure : "");
    }
    rect_cut_left(&body, 1);
    rect_cut_right(&body, 1);
    document_draw(document, surface, body);
}
