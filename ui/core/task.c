#include "ui/core/task.h"

#include "base/error.h"
#include "base/memory.h"

typedef struct {
    App *app;
    Order order;
    StoreId to_show;
} GivenOrder;

static void run_given(void *data, Store *store, G_GNUC_UNUSED Progress *progress, GError **error)
{
    GivenOrder *given = data;
    given->to_show = given->order.run(&given->order, store, error);
}

static void finish_given(void *data, const GError *error)
{
    const GivenOrder *given = data;
    const Order *order = &given->order;
    App *app = given->app;
    app->orders--;
    if (error) {
        g_clear_pointer(&app->message, g_free);
        if (!order->on_error || !order->on_error(app, order, error))
            app_open_message(app, order->failure, STYLE_BAD, error->message);
        return;
    }
    if (given->to_show || order->news) {
        g_clear_pointer(&app->message, g_free);
        g_ptr_array_set_size(app->dialogs, 0);
    }
    if (order->news)
        app_say(app, "%s", order->news);
    if (given->to_show && order->keeps_screen)
        feed_follow(app->feed, given->to_show);
    else if (given->to_show)
        app_show_campaign(app, given->to_show);
    else
        feed_poll(app->feed);
}

static void clear_order(Order *order)
{
    g_free(order->path);
    g_strfreev(order->matches);
    spec_flags_clear(&order->flags);
    g_free(order->name);
    g_free(order->rounds);
    g_strfreev(order->commands);
    g_free(order->news);
}

static void free_given(void *data)
{
    clear_order(&((GivenOrder *)data)->order);
    g_free(data);
}

void order_give(App *app, Order order)
{
    static const TaskType type = {run_given, finish_given, free_given};
    app->orders++;
    workers_submit(app->workers, JOB_URGENT, &type,
                   memory_copy(&(GivenOrder){app, order, 0}, sizeof(GivenOrder)));
}

void order_give_once(App *app, const char *activity, Order order)
{
    if (app->orders > 0) {
        app_say(app, _("Still working…"));
        clear_order(&order);
        return;
    }
    app_say(app, "%s", activity);
    order_give(app, order);
}
