#include "tests/screens/session.h"

#include "base/text.h"
#include "predict/distribution/method.h"
#include "store/locks.h"
#include "tests/screens/project.h"

#include <glib/gstdio.h>
#include <gsl/gsl_errno.h>
#include <poll.h>
#include <unistd.h>

typedef enum { NARROW, TWO_MODES, LONG_TAIL, STEP, CONSTANT, ZEROS, HUGE_RANGE } Kind;

static double draw_time(Kind kind, size_t run, Random *random)
{
    const double noise = random_normal(random);
    const bool slow = random_uniform(random) < 0.3;
    const double times[] = {
        [NARROW] = 0.0124 + 0.0002 * noise,
        [TWO_MODES] = (slow ? 0.0462 : 0.0415) + 0.0007 * noise,
        [LONG_TAIL] = run == 50 ? 3 : 0.28 + 0.04 * exp(0.7 * noise),
        [STEP] = (run < 60 ? 1.2 : 1.35) + 0.02 * noise,
        [CONSTANT] = 0.005,
        [ZEROS] = 0,
        [HUGE_RANGE] = pow(10, 4 * noise),
    };
    return times[kind];
}

static StoreId add_benchmark(Store *store, StoreId campaign, const char *name, StopReason stop, Kind kind,
                             size_t runs)
{
    g_autofree char *command = g_strconcat("./", name, " input.txt", NULL);
    const Series benchmark = {.campaign = campaign,
                              .name = (char *)name,
                              .system = "lab3",
                              .command = command,
                              .min_runs = 10,
                              .max_runs = 1000,
                              .stop = stop,
                              .failure = stop == STOP_FAILED ? "exit 2, \"no such file\"" : NULL};
    const StoreId id = store_add_series(store, &benchmark, NULL);
    const StoreId memory = store_metric(store, METRIC_MAX_RSS, UNIT_BYTES, BETTER_LOWER, NULL);
    Random random = random_stream(7, (uint64_t)id);
    for (size_t i = 0; i < runs; i++) {
        const Reading reading = {memory, round(3e6 + 1e5 * random_normal(&random)), 1};
        const Run run = {.round = (gint64)i,
                         .time_s = draw_time(kind, i, &random),
                         .readings = &reading,
                         .reading_count = 1};
        g_assert_true(store_add_run(store, id, &run, NULL));
    }
    const Run failure = {.outcome = RUN_BAD_EXIT,
                         .status = 2,
                         .time_s = NAN,
                         .output = "opening\tinput.txt\n\033[31mno such file\n"};
    g_assert_true(stop != STOP_FAILED || store_add_run(store, id, &failure, NULL));
    return id;
}

static StoreId add_campaign(Store *store, const char *name, CampaignState state)
{
    Campaign campaign = {.name = (char *)name,
                         .margin_percent = MARGIN_PERCENT_DEFAULT,
                         .against_first = true,
                         .state = state,
                         .host = "lab3",
                         .created_us = 1700000000 * (gint64)G_USEC_PER_SEC,
                         .elapsed_s = 192,
                         .remaining_s = 100,
                         .rule = STABILITY_RULE_DEFAULT};
    campaign.id = store_add_campaign(store, &campaign, "{budget: 300s, benchmarks: [{command: x}]}", NULL);
    g_assert_true(store_update_campaign(store, &campaign, NULL));
    return campaign.id;
}

static void fill_store(Session *session, Contents contents)
{
    Store *store = session->store;
    g_assert_true(store_begin(store, NULL));
    add_benchmark(store, add_campaign(store, "last week", CAMPAIGN_DONE), "sort", STOP_STABLE, NARROW, 30);
    const StoreId id = session->running = add_campaign(store, "compressors", CAMPAIGN_RUNNING);
    if (contents == STORE_USUAL) {
        add_benchmark(store, id, "gzip-9", STOP_STABLE, TWO_MODES, 212);
        add_benchmark(store, id, "gzip-1", STOP_STABLE, NARROW, 14);
        add_benchmark(store, id, "xz-6", STOP_NONE, LONG_TAIL, 86);
        add_benchmark(store, id, "zstd-19", STOP_BUDGET, STEP, 120);
        add_benchmark(store, id, "bzip2", STOP_FAILED, NARROW, 0);
    } else {
        add_benchmark(store, id, "圧縮テスト-\033]0;x\a-e\xcc\x81-\xff", STOP_STABLE, CONSTANT, 20);
        add_benchmark(store, id, "github.com/example/a/very/long/package.BenchmarkEncode/size=4096",
                      STOP_MAX_RUNS, HUGE_RANGE, 40);
        add_benchmark(store, id, "%s%n zeros", STOP_EXACT_RUNS, ZEROS, 12);
        add_benchmark(store, id, "one run", STOP_NONE, NARROW, 1);
        add_benchmark(store, id, "no runs", STOP_NONE, NARROW, 0);
        add_benchmark(store, id, "failed late", STOP_FAILED, TWO_MODES, 15);
    }
    g_assert_true(store_end(store, true, NULL));
    session->lock = store_lock_campaign(store, id, NULL);
}

/* A normal fit, which no retraining of the real model can change. Any other model is the real one. */
static Model *train_model(Store *user_store, const ModelRequest *request, Progress *progress, GError **error)
{
    StoreId calibration;
    g_assert_true(store_newest_calibration(user_store, request->system, true, &calibration, NULL));
    if (request->to || request->method || calibration)
        return choice_model(user_store, request, progress, error);
    static const char *const names[] = {"sha256", "matrix", "json", "regex", "fork", "copy"};
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId campaign = add_campaign(store, "known", CAMPAIGN_DONE);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        add_benchmark(store, campaign, names[i], STOP_EXACT_RUNS, (Kind)(i % 3), 40);
    g_autoptr(Dataset) dataset = dataset_load(store, &(DatasetQuery){0}, error);
    return model_train("test", &method_normal, dataset, &(TrainOptions){.runs = 10, .threads = 1}, NULL,
                       error);
}

static void free_finding(void *data)
{
    Finding *finding = data;
    g_free(finding->seen);
    g_free(finding->why);
    g_free(finding->cure);
    g_free(finding);
}

static DoctorReport *check_machine(DoctorDepth depth, G_GNUC_UNUSED const char *const *counter_names)
{
    const MachineRecord record = {.host = "lab3",
                                  .short_name = "lab3",
                                  .kernel = "6.1.0",
                                  .cpu_model = "Example 3000",
                                  .cpus = 8,
                                  .memory_bytes = 0x1p34,
                                  .governor = "powersave",
                                  .load = 0.02};
    DoctorReport *checkup = g_new0(DoctorReport, 1);
    checkup->machine_json = machine_record_to_json(&record, NULL);
    checkup->findings = g_ptr_array_new_with_free_func(free_finding);
    findings_add(checkup->findings, "load", "Load", FINDING_OK, "0.02 on 8 CPUs", NULL, NULL);
    findings_add(checkup->findings, "governor", "Governor", FINDING_WARNING, "powersave",
                 "The clock speed varies.", "Choose the performance governor.");
    if (depth == DOCTOR_MEASURE)
        findings_add(checkup->findings, "noise", "Noise", FINDING_OK, "0.3%", NULL, NULL);
    checkup->level = FINDING_WARNING;
    checkup->summary = "One thing makes this machine noisy.";
    checkup->counters = counters_new(1);
    checkup->counters->items[0].name = g_strdup("cycles");
    return checkup;
}

void session_init(int *argc, char ***argv)
{
    g_test_init(argc, argv, NULL);
    gsl_set_error_handler_off();
    g_setenv("TZ", "UTC", TRUE);
    /* With no supervisor to be found, nothing that is typed here can run. */
    g_setenv("VARSCOPE_BUILD", "/nonexistent", TRUE);
}

Session *session_new(Contents contents, int width, int height)
{
    static const Sources sources = {train_model, check_machine, .examples = ".examples", .scan = project_scan,
                                    .choose_stability_model = project_model};
    Session *session = g_new0(Session, 1);
    session->folder = g_dir_make_tmp("varscope-screens-XXXXXX", NULL);
    g_assert_true(g_chdir(session->folder) == 0 && g_mkdir(sources.examples, 0700) == 0);
    g_assert_true(
        g_file_set_contents_full(".examples/tour.yaml", "", -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_assert_true(g_mkdir("shop", 0700) == 0 &&
                  g_file_set_contents_full("shop/go.mod", "module example.com/shop\n", -1,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    session->store = store_open("store.db", NULL);
    session->lock = -1;
    if (contents != STORE_EMPTY)
        fill_store(session, contents);
    session->app = app_new(store_path(session->store), 0, &sources);
    session_resize(session, width, height, TIER_BRAILLE);
    return session;
}

static void remove_tree(const char *path)
{
    g_autoptr(GDir) entries = g_dir_open(path, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    g_remove(path);
}

void session_free(Session *session)
{
    app_free(session->app);
    surface_free(session->surface);
    if (session->lock >= 0)
        close(session->lock);
    store_close(session->store);
    g_assert_true(g_chdir("/") == 0);
    remove_tree(session->folder);
    g_free(session->folder);
    g_free(session);
}

void session_draw(Session *session)
{
    g_autoptr(Surface) last = session->surface;
    session->surface = surface_new(last->width, last->height, last->tier);
    app_draw(session->app, session->surface);
}

static void settle(Session *session)
{
    App *app = session->app;
    for (session_draw(session); !app_idle(app); session_draw(session)) {
        while (!app_idle(app)) {
            poll(&(struct pollfd){pool_wake_fd(workers_pool(app->workers)), POLLIN, 0}, 1, -1);
            app_collect(app);
        }
        /* Axes would otherwise depend on which answer came first. */
        g_hash_table_remove_all(app->axes);
    }
}

void session_resize(Session *session, int width, int height, GlyphTier tier)
{
    g_clear_pointer(&session->surface, surface_free);
    session->surface = surface_new(width, height, tier);
    g_hash_table_remove_all(session->app->axes);
    settle(session);
}

void session_press(Session *session, Key key)
{
    app_handle(session->app, (Input){.key = key});
    settle(session);
}

void session_type(Session *session, const char *text)
{
    for (; *text; text = g_utf8_next_char(text))
        session_press(session, g_utf8_get_char(text));
}

void session_click(Session *session, const char *text_on_screen)
{
    g_autofree char *dump = surface_dump(session->surface);
    char *place = strstr(dump, text_on_screen);
    g_assert_nonnull(place);
    *place = '\0';
    g_auto(GStrv) lines = g_strsplit(dump, "\n", -1);
    const int y = (int)g_strv_length(lines) - 1;
    app_handle(session->app, (Input){INPUT_CLICK, (int)text_width(lines[y]), y});
    settle(session);
}

void session_poll(Session *session)
{
    feed_poll(session->app->feed);
    settle(session);
}

bool session_shows(const Session *session, const char *text)
{
    g_autofree char *dump = surface_dump(session->surface);
    return strstr(dump, text) != NULL;
}

void session_expect_dump(const Session *session, const char *name)
{
    g_autofree char *path =
        g_strdup_printf("%s/tests/screens/dumps/%s.txt", g_getenv("VARSCOPE_SOURCE"), name);
    g_autofree char *dump = surface_dump(session->surface), *expected = NULL;
    if (g_getenv("VARSCOPE_WRITE_DUMPS")) {
        g_assert_true(g_file_set_contents(path, dump, -1, NULL));
    } else if (!g_file_get_contents(path, &expected, NULL, NULL) || !g_str_equal(dump, expected)) {
        g_test_message("This differs from %s; if that is meant, run \"make dumps\":\n%s", path, dump);
        g_test_fail();
    }
}
