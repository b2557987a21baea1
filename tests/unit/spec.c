/* What sound campaign files and command lines mean. */
#include "tests/unit/campaign_spec.h"

#include "base/random.h"
#include "spec/words.h"
#include "tests/support.h"

static const BenchmarkSpec *benchmark(const CampaignSpec *spec, guint index)
{
    g_assert_cmpuint(index, <, spec->benchmarks->len);
    return spec->benchmarks->pdata[index];
}

#define assert_words(words, ...) assert_same_strings(words, ((const char *[]){__VA_ARGS__, NULL}))

/* Every test looks at the spec that comes back from the stored text, so all of them test that too. */
static CampaignSpec *through_store(CampaignSpec *first, GError *const *error)
{
    g_assert_no_error(*error);
    g_autoptr(GError) cause = NULL;
    g_autofree char *text = spec_to_text(first);
    CampaignSpec *second = spec_from_text(text, &cause);
    g_assert_no_error(cause);
    g_autofree char *again = spec_to_text(second);
    g_assert_cmpstr(again, ==, text);
    for (guint i = 0; i < first->benchmarks->len; i++)
        assert_same_strings(benchmark(first, i)->argv, (const char *const *)benchmark(second, i)->argv);
    spec_free(first);
    return second;
}

static CampaignSpec *from_file(const char *text, const SpecFlags *flags)
{
    GError *error = NULL;
    return through_store(load_text(text, flags, &error), &error);
}

static CampaignSpec *from_commands(const char *const *commands, const SpecFlags *flags)
{
    GError *error = NULL;
    return through_store(spec_from_commands(commands, flags, &error), &error);
}

static void assert_names(const CampaignSpec *spec, const char *expected)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++)
        g_string_append_printf(names, "%s%s", i ? "|" : "", benchmark(spec, i)->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void test_defaults(void)
{
    g_autoptr(CampaignSpec) spec = from_file("benchmarks: [sleep 1, {command: true}]", NULL);
    g_autofree char *here = realpath(".", NULL);
    g_assert_cmpstr(spec->name, ==, "my");
    assert_names(spec, "sleep 1|true");
    g_assert_cmpfloat(spec->budget_s, ==, 120);
    g_assert_cmpint(spec->rule.measure, ==, MEASURE_RCIW_MJ);
    g_assert_cmpfloat(spec->rule.threshold_percent, ==, 3);
    assert_words(spec->counters, "default");
    g_assert_cmpuint(spec->cpus->len, ==, 0);
    g_assert_cmpuint(spec->seed, ==, 1);
    const BenchmarkSpec *first = benchmark(spec, 0);
    assert_words(first->argv, "sleep", "1");
    g_assert_cmpstr(first->cwd, ==, here);
    g_assert_true(first->min_runs == 10 && first->max_runs == 1000 && first->warmup == 1);
    g_assert_true(first->timeout_s == 0 && first->output == OUTPUT_DISCARD);
    g_assert_true(first->expect_exit->len == 1 && g_array_index(first->expect_exit, int, 0) == 0);
    g_assert_true(!first->setup && !first->prepare && !first->cleanup && !first->stdin_path && !*first->env);
}

static void test_every_key(void)
{
    g_autoptr(CampaignSpec) spec =
        from_file("\xef\xbb\xbf---\r\nname: 1.10\r\nbudget: 1m30s\nseed: 9223372036854775807\ncpus: [0]\n"
                  "stability: {measure: RMAD, threshold: 0.5 %}\ncounters: [page-faults, task-clock]\n"
                  "benchmarks:\n"
                  "  - name: no\n    shell: sort | uniq -c\n    runs: {min: 3, max: 1_200}\n    warmup: 0\n"
                  "    timeout: 30 s\n    setup: a\n    prepare: b\n    cleanup: c\n    env: {A: 010, B: }\n"
                  "    cwd: /\n    stdin: in.txt\n    expect_exit: [0, 2]\n"
                  "    metrics: {rate: {pattern: 'r=(\\d{1,3})', unit: ops/s, better: higher}, n: '(.)'}\n"
                  "  - {name: 1.10, command: [a b, '', '>'], output: out.txt}\n",
                  NULL);
    g_autofree char *here = realpath(".", NULL);
    g_autofree char *input = g_build_filename(here, "in.txt", NULL);
    g_autofree char *output = g_build_filename(here, "out.txt", NULL);
    g_assert_cmpstr(spec->name, ==, "1.10");
    assert_names(spec, "no|1.10");
    g_assert_true(spec->budget_s == 90 && spec->seed == G_MAXINT64 && spec->cpus->len == 1);
    g_assert_true(spec->rule.measure == MEASURE_RMAD && spec->rule.threshold_percent == 0.5);
    assert_words(spec->counters, "page-faults", "task-clock");

    const BenchmarkSpec *first = benchmark(spec, 0);
    assert_words(first->argv, "/bin/sh", "-c", "sort | uniq -c");
    assert_words(
        ((char *[]){first->setup, first->prepare, first->cleanup, first->cwd, first->stdin_path, NULL}), "a",
        "b", "c", "/", input);
    assert_words(first->env, "A=010", "B=");
    g_assert_true(first->min_runs == 3 && first->max_runs == 1200 && first->warmup == 0 &&
                  first->timeout_s == 30);
    g_assert_cmpint(g_array_index(first->expect_exit, int, 1), ==, 2);
    g_assert_true(first->output == OUTPUT_PIPE && first->metrics->len == 2);
    const MetricSpec *rate = first->metrics->pdata[0];
    g_assert_true(rate->better == BETTER_HIGHER && g_str_equal(rate->unit, "ops/s"));
    g_assert_true(g_regex_match(rate->pattern, "r=12", 0, NULL));

    assert_words(benchmark(spec, 1)->argv, "a b", "", ">");
    g_assert_cmpstr(benchmark(spec, 1)->output_path, ==, output);
}

static void test_systems(void)
{
    g_autoptr(CampaignSpec) spec = from_file(
        "benchmarks: [{command: a, files: [.]}, {command: b, files: []}, {command: c}]\n"
        "systems:\n"
        "  - {ssh: me@lab1.example.org, ssh_options: -p 22 -i 'my key', patience: 1.5s, retries: 0}\n"
        "  - {ssh: 10.0.0.1, runner: ~/runner}\n"
        "  - {slurm: {partition: short, constraint: a&b, time: 90s, nodes: 4, options: [--qos=x]}}\n"
        "  - {name: centre, ssh: login, slurm: {time: 1-12}}\n",
        NULL);
    const SystemSpec *lab = spec->systems->pdata[0], *numbered = spec->systems->pdata[1],
                     *cluster = spec->systems->pdata[2], *centre = spec->systems->pdata[3];
    g_autofree char *key = g_canonicalize_filename("my key", NULL);
    g_assert_cmpstr(lab->name, ==, "lab1");
    assert_same_strings(lab->ssh_options, ((const char *[]){"-p", "22", "-i", key, NULL}));
    g_assert_true(lab->patience_s == 1.5 && lab->retries == 0 && numbered->retries == -1);
    g_assert_cmpstr(numbered->name, ==, "10.0.0.1");
    g_assert_cmpstr(numbered->runner, ==, "~/runner");
    g_assert_cmpstr(cluster->name, ==, "short");
    g_assert_cmpstr(cluster->slurm->time, ==, "2");
    g_assert_cmpstr(cluster->slurm->constraint, ==, "a&b");
    g_assert_true(cluster->slurm->nodes == 4 && g_strv_length(cluster->slurm->options) == 1);
    g_assert_cmpstr(centre->slurm->time, ==, "1-12");
    g_assert_false(spec_runs_here(spec));
    g_assert_true(benchmark(spec, 0)->files[0] && !benchmark(spec, 1)->files[0] &&
                  !benchmark(spec, 2)->files);

    g_autoptr(CampaignSpec) flagged = from_file("{benchmarks: [{command: a}], systems: [{ssh: replaced}]}",
                                                &(SpecFlags){.local = TRUE, .ssh = (char *[]){"lab2", NULL}});
    g_assert_true(flagged->systems->len == 2 && system_is_local(flagged->systems->pdata[0]));
    g_assert_cmpstr(((const SystemSpec *)flagged->systems->pdata[1])->ssh, ==, "lab2");
}

static void test_layers(void)
{
    const char *text = "x-slow: &slow {timeout: 9s, warmup: 9}\n.more: &more {warmup: 8, cleanup: z}\n"
                       "timeout: 1s\nprepare: sync\nenv: {A: 1, B: 2}\ncounters: none\n"
                       "benchmarks:\n  - a\n"
                       "  - {command: b, timeout: none, <<: [*slow, *more], prepare: '', env: [B=3=4]}\n";
    g_autoptr(CampaignSpec) spec = from_file(text, NULL);
    g_assert_null(spec->counters[0]);
    g_assert_true(benchmark(spec, 0)->timeout_s == 1 && g_str_equal(benchmark(spec, 0)->prepare, "sync"));
    const BenchmarkSpec *second = benchmark(spec, 1);
    g_assert_true(second->timeout_s == 0 && second->warmup == 9 && !second->prepare && second->cleanup);
    assert_words(second->env, "A=1", "B=3=4");

    const SpecFlags flags = {
        .values = (char *[]){"timeout=5", "name=other", "measure=rmad", "counters=default", NULL}};
    g_autoptr(CampaignSpec) flagged = from_file(text, &flags);
    g_assert_true(benchmark(flagged, 0)->timeout_s == 5 && benchmark(flagged, 1)->timeout_s == 5);
    g_assert_true(g_str_equal(flagged->name, "other") && flagged->rule.measure == MEASURE_RMAD);
    assert_words(flagged->counters, "default");
}

static void test_runs_and_budget(void)
{
    const struct {
        const char *keys;
        SpecFlags flags;
        size_t min, max;
        double budget_s;
    } cases[] = {
        {"runs: 7", {0}, 7, 7, 0},
        {"runs: 7\nbudget: 2", {0}, 7, 7, 2},
        {"runs: {min: 2000}", {0}, 2000, 2000, 0},
        {"runs: {max: 5}", {0}, 5, 5, 0},
        {"runs: {max: 50}", {0}, 10, 50, 60},
        {"budget: none", {0}, 10, 1000, 0},
        {"budget: 5s", {.values = (char *[]){"budget=auto", NULL}}, 10, 1000, 60},
        {"runs: {min: 20, max: 30}", {.values = (char *[]){"runs=3", NULL}}, 3, 3, 0},
        {"runs: 20", {.values = (char *[]){"max-runs=40", NULL}}, 20, 40, 60},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i].keys, "\nbenchmarks: [a]", NULL);
        g_autoptr(CampaignSpec) spec = from_file(text, &cases[i].flags);
        g_assert_cmpuint(benchmark(spec, 0)->min_runs, ==, cases[i].min);
        g_assert_cmpuint(benchmark(spec, 0)->max_runs, ==, cases[i].max);
        g_assert_cmpfloat(spec->budget_s, ==, cases[i].budget_s);
    }
}

static void test_parameters(void)
{
    g_autoptr(CampaignSpec) spec =
        from_file("parameters: {t: [1, 2]}\nbenchmarks:\n"
                  "  - {name: 'z-{l}', command: 'z -{l} {f}', parameters: {l: [1, 09], f: [a b, c]}}\n"
                  "  - {command: y, env: {T: '{t}'}, timeout: '{t}s', prepare: 'echo {t}'}\n"
                  "  - x\n",
                  NULL);
    assert_names(spec, "z-1 (f=a b)|z-1 (f=c)|z-09 (f=a b)|z-09 (f=c)|y (t=1)|y (t=2)|x");
    assert_words(benchmark(spec, 2)->argv, "z", "-09", "a b");
    assert_words(benchmark(spec, 5)->env, "T=2");
    g_assert_cmpfloat(benchmark(spec, 5)->timeout_s, ==, 2);
    g_assert_cmpstr(benchmark(spec, 5)->prepare, ==, "echo 2");
}

static void test_other_braces_survive(void)
{
    g_autoptr(CampaignSpec) spec =
        from_file("parameters: {point: 5}\nbenchmarks:\n"
                  "  - shell: awk '{print} {s+=$1}' ${point} {point} {{point}} {a,b} {} HEAD^{tree}\n"
                  "  - [jq, '{name}', '{{{point}}}']\n",
                  NULL);
    g_assert_cmpstr(benchmark(spec, 0)->argv[2], ==,
                    "awk '{print} {s+=$1}' ${point} 5 {point} {a,b} {} HEAD^{tree}");
    assert_words(benchmark(spec, 1)->argv, "jq", "{name}", "{{point}}");
}

static void test_commands(void)
{
    const SpecFlags flags = {.parameters = (char *[]){"level=1,9", "word=a\\,b", NULL},
                             .values = (char *[]){"expect-exit=0, 1", NULL}};
    g_autoptr(CampaignSpec) spec = from_commands(
        (const char *[]){"/bin/gzip -{level} '<' \\; \"$x\"", "xz {word} f(1)?", "no-such", "no-such", NULL},
        &flags);
    g_assert_cmpstr(spec->name, ==, "gzip-xz-no-such");
    assert_names(spec,
                 "/bin/gzip -1 '<' \\; \"$x\"|/bin/gzip -9 '<' \\; \"$x\"|xz a,b f(1)?|no-such|no-such #2");
    assert_words(benchmark(spec, 1)->argv, "/bin/gzip", "-9", "<", ";", "$x");
    g_assert_cmpuint(benchmark(spec, 0)->expect_exit->len, ==, 2);

    const SpecFlags shell = {.shell = TRUE, .benchmark_names = (char *[]){"first", NULL}};
    g_autoptr(CampaignSpec) lines = from_commands((const char *[]){"a < b", "c|d", NULL}, &shell);
    assert_names(lines, "first|c|d");
    assert_words(benchmark(lines, 0)->argv, "/bin/sh", "-c", "a < b");
}

static void test_scratch(void)
{
    g_autoptr(CampaignSpec) spec = from_file(
        "cwd: 'scratch:'\nbenchmarks:\n  - command: a\n    setup: b\n    stdin: scratch:in.txt\n", NULL);
    g_assert_null(benchmark(spec, 0)->cwd);
    g_assert_cmpstr(benchmark(spec, 0)->stdin_path, ==, "in.txt");
}

static char *random_text(Random *random)
{
    static const char *const pieces[] = {"'",  "\"", "\\", " ", "$", "`", "{",  "}", "v", "{v}",
                                         "\n", ";",  "*",  "#", "=", "é", "\t", ":", "~"};
    GString *text = g_string_new("x");
    for (size_t count = random_below(random, 8); count > 0; count--)
        g_string_append(text, pieces[random_below(random, G_N_ELEMENTS(pieces))]);
    return g_string_free(text, FALSE);
}

/* The references are GLib's word splitting and the real shell. */
static void test_a_value_stays_one_word(void)
{
    Random random = {1};
    for (int i = 0; i < 60; i++) {
        g_autofree char *value = random_text(&random);
        g_autofree char *parameter = g_strconcat("v=", value, NULL);
        g_autofree char *expected = g_strdup_printf("[%s][a %s][b %s]", value, value, value);
        const SpecFlags flags = {.parameters = (char *[]){parameter, NULL}, .shell = i % 2};
        g_autoptr(CampaignSpec) spec =
            from_commands((const char *[]){"printf '[%s]' {v} 'a {v}' \"b {v}\"", NULL}, &flags);
        g_autofree char *output = NULL;
        g_assert_true(g_spawn_sync(NULL, benchmark(spec, 0)->argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                                   &output, NULL, NULL, NULL));
        g_assert_cmpstr(output, ==, expected);
    }
}

static void test_joined_words_split_again(void)
{
    Random random = {2};
    for (int i = 0; i < 2000; i++) {
        g_auto(GStrv) words = g_new0(char *, 4);
        for (size_t j = 0; j < 3; j++)
            words[j] = random_text(&random);
        g_autofree char *line = words_join((const char *const *)words);
        g_auto(GStrv) again = NULL;
        g_assert_true(g_shell_parse_argv(line, NULL, &again, NULL));
        assert_same_strings(again, (const char *const *)words);
        g_assert_null(words_find_shell_syntax(line));
    }
}

/* The dashboard asks this, and the command line refuses by the same rule. */
static void test_what_needs_a_shell(void)
{
    static const struct {
        const char *line;
        bool needs_shell;
    } cases[] = {
        {"grep 'a|b' f", false}, {"curl host/?q", false}, {"grep a f | wc", true}, {"A=1 env", true}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(CampaignSpec) spec = spec_from_commands((const char *[]){cases[i].line, NULL}, NULL, NULL);
        g_assert_cmpint(words_need_shell(cases[i].line), ==, cases[i].needs_shell);
        g_assert_cmpint(spec == NULL, ==, cases[i].needs_shell);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spec/defaults", test_defaults);
    g_test_add_func("/spec/every-key", test_every_key);
    g_test_add_func("/spec/layers", test_layers);
    g_test_add_func("/spec/systems", test_systems);
    g_test_add_func("/spec/runs-and-budget", test_runs_and_budget);
    g_test_add_func("/spec/parameters", test_parameters);
    g_test_add_func("/spec/other-braces-survive", test_other_braces_survive);
    g_test_add_func("/spec/commands", test_commands);
    g_test_add_func("/spec/what-needs-a-shell", test_what_needs_a_shell);
    g_test_add_func("/spec/scratch", test_scratch);
    g_test_add_func("/spec/a-value-stays-one-word", test_a_value_stays_one_word);
    g_test_add_func("/spec/joined-words-split-again", test_joined_words_split_again);
    return run_in_empty_folder();
}
