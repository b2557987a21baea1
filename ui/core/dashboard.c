#include "ui/core/dashboard.h"

#include "base/paths.h"
#include "ui/core/app.h"
#include "ui/core/terminal.h"

#include <malloc.h>
#include <signal.h>

/* The store is polled at most twice a second, and more seldom where that would cost a running benchmark too
 * much processor time, or a slow link too many bytes. */
enum { POLL_US = 500000, POLL_REST_FACTOR = 200, SLOWEST_POLL_US = 5000000, BYTES_PER_SECOND = 4000 };

/* A frame waits this long for the analysis that it asked for, rather than flash without it. */
enum { KEY_PATIENCE_US = 20000, PATIENCE_US = 150000 };

/* ssh takes in megabytes without a sign of how slow its link is. So through it, frames beyond a first burst
 * are held to what 64 kbit/s carries: keys are handled at once, and the frames between them are never sent.
 */
enum { LINK_BYTES_PER_SECOND = 7000, LINK_BURST_US = 600000 };

/* Left to itself, malloc raises this limit, and each thread's heap then keeps room for its largest samples.
 */
enum { RETURNED_BLOCK_BYTES = 65536 };

#define NEVER G_MAXINT64

typedef struct {
    App *app;
    Terminal *terminal;
    Surface *frame; /* drawn and not yet shown */
    gint64 show_us; /* when to show a frame whether or not analysis is done */
    gint64 polled_us;
    size_t bytes; /* sent unasked since that poll */
    bool asked;   /* the next frame answers a key */
    bool is_remote;
    gint64 drained_us; /* when a slow link would have carried all that was sent */
} Loop;

static void draw(Loop *loop)
{
    g_clear_pointer(&loop->frame, surface_free);
    loop->frame = terminal_new_surface(loop->terminal);
    app_draw(loop->app, loop->frame);
}

static void read_inputs(Loop *loop)
{
    for (Input input; !loop->app->quitting && terminal_read(loop->terminal, &input);) {
        /* Clicks mean what is there now, which an earlier input of this batch may have changed. */
        if (input.key == INPUT_CLICK && loop->app->changed)
            draw(loop);
        app_handle(loop->app, input);
        loop->asked = true;
        loop->show_us = MIN(loop->show_us, g_get_monotonic_time() + KEY_PATIENCE_US);
    }
}

static gint64 next_frame_us(const Loop *loop)
{
    return loop->is_remote ? loop->drained_us - LINK_BURST_US : 0;
}

static void update_screen(Loop *loop)
{
    const bool changed = app_collect(loop->app);
    const gint64 now_us = g_get_monotonic_time();
    if (changed)
        loop->show_us = MIN(loop->show_us, now_us + PATIENCE_US);
    if (now_us < next_frame_us(loop))
        return;
    const bool overdue = now_us >= loop->show_us;
    if (changed && (overdue || app_idle(loop->app) || (loop->asked && loop->app->changed)))
        draw(loop);
    if (!loop->frame || !(overdue || app_idle(loop->app)))
        return;
    const size_t bytes = terminal_show(loop->terminal, g_steal_pointer(&loop->frame));
    loop->bytes += loop->asked ? 0 : bytes;
    loop->drained_us = MAX(loop->drained_us, now_us) + (gint64)bytes * G_USEC_PER_SEC / LINK_BYTES_PER_SECOND;
    loop->asked = false;
    loop->show_us = NEVER;
}

static gint64 next_poll_us(const Loop *loop)
{
    const gint64 for_processor = feed_cost_us(loop->app->feed) * POLL_REST_FACTOR;
    const gint64 for_link = (gint64)loop->bytes * G_USEC_PER_SEC / BYTES_PER_SECOND;
    return loop->polled_us + CLAMP(MAX(for_processor, for_link), POLL_US, SLOWEST_POLL_US);
}

static bool store_is_unusable(const App *app)
{
    return app->store_error && !app->snapshot;
}

static void run_loop(App *app, Terminal *terminal)
{
    Loop loop = {app, terminal, .is_remote = g_getenv("SSH_CONNECTION") != NULL, .show_us = NEVER,
                 .polled_us = g_get_monotonic_time()};
    const int wake_fd = pool_wake_fd(workers_pool(app->workers));
    do {
        read_inputs(&loop);
        update_screen(&loop);
        if (g_get_monotonic_time() >= next_poll_us(&loop)) {
            loop.polled_us = g_get_monotonic_time();
            loop.bytes = 0;
            feed_poll(app->feed);
        }
    } while (!app->quitting && !store_is_unusable(app) &&
             terminal_wait(terminal, wake_fd,
                           MIN(MAX(loop.show_us, next_frame_us(&loop)), next_poll_us(&loop)) -
                               g_get_monotonic_time()));
    g_clear_pointer(&loop.frame, surface_free);
}

bool dashboard_run(const char *store_path, StoreId campaign, StoreId baseline, StoreId *last_shown,
                   GError **error)
{
    *last_shown = 0;
    mallopt(M_MMAP_THRESHOLD, RETURNED_BLOCK_BYTES);
    Terminal *terminal = terminal_open(error);
    if (!terminal)
        return false;
    g_autofree char *examples = paths_data("examples");
    static Sources sources; /* threads may outlive this call: see app_free */
    sources =
        (Sources){choice_model,         doctor_run,           examples, scan_project, stability_model_choose,
                  .baseline = baseline, .candidate = campaign};
    App *app = app_new(store_path, campaign, &sources);
    run_loop(app, terminal);
    const int ending_signal = terminal_close(terminal);

    const bool usable = !store_is_unusable(app);
    if (!usable)
        g_propagate_error(error, g_steal_pointer(&app->store_error));
    *last_shown = app_campaign(app) ? app_campaign(app)->id : campaign;
    app_free(app);
    if (ending_signal)
        raise(ending_signal);
    return usable;
}
