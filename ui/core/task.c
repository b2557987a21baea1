#include "ui/core/task.h"

#include "base/error.h"

typedef struct {
    App *app;
    Order order;
    StoreId to_show;
} Errand;

static void run_errand(void *data, Store *store, G_GNUC_UNUSED Progress *progress, GError **error)
{
    Errand *errand = data;
    errand->to_show = errand->order.run(&errand->order, store, error);
}

static void finish_errand(void *data, const GError *error)
{
    const Errand *errand = data;
    const Order *order = &errand->order;
    App *app = errand->app;
    app->orders--;
    if (error) {
        g_clear_pointer(&app->message, g_free);
        if (order->on_error && order->on_error(app, order, error))
            return;
        Document *document = document_new();
        document_paragraph(document, STYLE_BAD, error->message);
        app_open_dialog(app, dialog_pager(order->failure, document));
        return;
    }
    if (errand->to_show || order->news) {
        g_clear_pointer(&app->message, g_free);
        g_ptr_array_set_size(app->dialogs, 0);
    }
    if (order->news)
        app_say(app, "%s", order->news);
    if (errand->to_show && order->keeps_screen)
        feed_follow(app->feed, errand->to_show);
    else if (errand->to_show)
        app_show_campaign(app, errand->to_show);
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

static void free_errand(void *data)
{
    clear_order(&((Errand *)data)->order);
    g_free(data);
}

void order_give(App *app, Order order)
{
    static const TaskType type = {run_errand, finish_errand, free_errand};
    app->orders++;
    workers_submit(app->workers, JOB_URGENT, &type, g_memdup(&(Errand){app, order, 0}, sizeof(Errand)));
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
