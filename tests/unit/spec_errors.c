/* Every mistake in a campaign file or a command line gets its place, its cause and a cure. */
#include "tests/unit/campaign_spec.h"

#include "base/error.h"

static void assert_refused(CampaignSpec *spec, GError **error, const char *pattern)
{
    if (spec || !g_pattern_match_simple(pattern, (*error)->message))
        g_error("expected \"%s\", got \"%s\"", pattern, spec ? "no error" : (*error)->message);
    g_assert_error(*error, VARSCOPE_ERROR, ERROR_INPUT);
    g_clear_error(error);
}

static void assert_file_refused(const char *text, const char *message)
{
    GError *error = NULL;
    g_autofree char *pattern = g_strconcat("my.yaml:", message, "*", NULL);
    assert_refused(load_text(text, NULL, &error), &error, pattern);
}

#define ONE "benchmarks: [a]\n"
#define ENTRY "benchmarks:\n  - command: a\n    "

static void test_files(void)
{
    static const char *const cases[][2] = {
        {"", "1:1: *needs the key \"benchmarks\""},
        {"- a\n", "1:1: *needs the key \"benchmarks\""},
        {"benchmarks:\n", "1:12: *at least one"},
        {"benchmarks:\n\t- a\n", "2:1: *with a tab"},
        {"benchmarks:\n  - echo 'a\n  - \"b\n", "4:1: *not valid YAML*line 3"},
        {"benchmarks:\n  - shell: echo a: b\n", "2:18: *quotation marks"},
        {"benchmarks:\n  - shell: ! grep a\n", "2:12: *for a tag"},
        {"benchmarks:\n  - caf\xe9 x\n", "2:*not UTF-8"},
        {"benchmarks: [\"a\\0b\"]", "1:14: *\\0"},
        {ONE "---\n" ONE, "3:1: a second document"},
        {ONE "runs: 1\nruns: 2\n", "3:1: *\"runs\" is already on line 2"},
        {"benchmarks: &a [*a]", "1:17: no anchor &a"},
        {ONE "<<: 3", "2:5: only maps"},
        {"benchmark: [a]", "1:1: unknown key \"benchmark\"; did you mean \"benchmarks\"?"},
        {ONE "Timeout: 1s", "2:1: *did you mean \"timeout\"?"},
        {ONE "zzz: 1", "2:1: *the keys here are: name, *warmup"},
        {ONE "shell: b", "2:1: *belongs to one benchmark"},
        {ONE "systems: lab1", "2:10: *is a list"},
        {ONE "systems: [{ssh: a}, {ssh: a.example.org}]", "2:21: two systems are named \"a\""},
        {ONE "systems: [{ssh: -oProxyCommand=x}]", "2:17: *is not a host"},
        {ONE "systems: [{ssh: u@-x}]", "2:17: *is not a host"},
        {ONE "systems: [{ssh: 'a;b'}]", "2:17: *is not a host"},
        {ONE "systems: [{ssh: '$(b)@a'}]", "2:17: *is not a host"},
        {ONE "systems: [{ssh: \"a\\nb\"}]", "2:17: *is not a host"},
        {ONE "systems: [{ssh: a, ssh_options: [b]}]", "2:33: this is not a list of options"},
        {"name:\u00a0a\nruns: 1", "1:6: this is a no-break space"},
        {ONE "systems: [{runner: /x}]", "2:20: *another machine"},
        {ONE "systems: [{slurm: {partiton: a}}]", "2:20: *\"partition\""},
        {ONE "systems: [{slurm: {time: soon}}]", "2:26: *not a time limit"},
        {ONE "systems: [{slurm: {nodes: 0}}]", "2:27: *from 1 to 300"},
        {ONE "systems: [{ssh: a}, {slurm: {nodes: 300}}]", "2:21: *more than 300 machines"},
        {ONE "files: [absent]", "2:9: *no readable file"},
        {"benchmarks: [{go: ./..., benchtime: 5}]", "1:37: *100ms or 500x"},
        {"benchmarks: [{go: ./..., command: a}]", "1:19: *not both"},
        {"benchmarks: [{command: a, match: b}]", "1:34: *for Go benchmarks"},
        {"benchmarks:\n  - comand: a\n", "2:5: unknown key \"comand\"; did you mean \"command\"?"},
        {"benchmarks:\n  - name: a\n", "2:5: *nothing to run"},
        {"benchmarks:\n  - command: ' '\n", "2:14: the command is empty"},
        {"benchmarks:\n  - command: []\n", "2:14: the command is empty"},
        {"benchmarks:\n  - command: a 'b\n", "2:14: *ends within quotation marks"},
        {"benchmarks:\n  - prog < in.txt\n", "2:5: \"<\" needs a shell*\"shell\"*\"stdin\""},
        {"benchmarks:\n  - command: |\n      a\n      b\n", "2:14: *needs a shell"},
        {"benchmarks: [{name: a, command: b}, {name: a, command: c}]",
         "1:44: two benchmarks are named \"a\""},
        {ENTRY "shell: b", "3:12: *not both"},
        {ENTRY "budget: 1m", "3:5: *move it to the top level"},
        {ENTRY "name: {x}", "3:11: *not a map"},
        {ENTRY "name: ''", "3:11: a name cannot be empty"},
        {ENTRY "timeout:", "3:13: a value is missing"},
        {ENTRY "timeout: 5 parsecs", "3:14: *is not a duration"},
        {ENTRY "timeout: 0", "3:14: *write \"none\""},
        {ENTRY "runs: 0", "3:11: *whole number from 1"},
        {ENTRY "runs: 1.000", "3:11: *digits alone"},
        {ENTRY "runs: 2.5", "3:11: *whole number"},
        {ENTRY "runs: {min: 9, max: 3}", "3:25: *below the minimum"},
        {ENTRY "runs: {mn: 9}", "3:12: *did you mean \"min\"?"},
        {ENTRY "warmup: -1", "3:13: *from 0"},
        {ENTRY "expect_exit: [0, 256]", "3:22: *0 to 255"},
        {ENTRY "env: [A]", "3:11: this sets no variable"},
        {ENTRY "cwd: nowhere", "3:10: there is no folder /*/nowhere"},
        {ENTRY "stdin: nothing", "3:12: there is no readable file /*/nothing"},
        {ENTRY "stdin: scratch:x", "3:12: *add cwd"},
        {ENTRY "stdin: my.yaml\n    output: my.yaml", "4:13: the output would erase the input"},
        {ENTRY "metrics: {m: 'a('}", "3:18: this is not a regular expression"},
        {ENTRY "metrics: {m: a}", "3:18: *parentheses"},
        {ENTRY "metrics: {m: {unit: s}}", "3:18: *no pattern"},
        {ENTRY "metrics: {time: (a)}", "3:15: *another name"},
        {ENTRY "metrics: {m: {pattern: (a), better: high}}", "3:41: *lower, higher"},
        {ENTRY "metrics: {m: (a)}\n    output: f", "4:13: *pipe"},
        {ENTRY "parameters: {level: [1]}", "3:18: *\"level\" is never used"},
        {ENTRY "parameters: {level: []}", "3:25: *needs a list of values"},
        {ENTRY "parameters: {level: [1]}\n    prepare: x {levle}", "4:14: *did you mean {level}?"},
        {ENTRY "parameters: {level: [1]}\n    prepare: x '{levle}'", "4:14: *did you mean {level}?"},
        {ENTRY "prepare: x -{level}", "3:14: unknown parameter {level}"},
        {ONE "parameters: {n: [1]}", "2:14: *never used"},
        {ONE "stability: {measure: rmda}", "2:22: *did you mean \"rmad\"?"},
        {ONE "stability: {threshold: 0%}", "2:24: *threshold of 0"},
        {ONE "stability: {threshold:3%}", "2:13: *space after the colon"},
        {ONE "counters: [cycles, cylces]", "2:20: *cycles"},
        {ONE "cpus: [1023]", "2:8: this machine has no CPU 1023"},
        {ONE "seed: -1", "2:7: *not a seed"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_file_refused(cases[i][0], cases[i][1]);
}

static void test_commands(void)
{
    const struct {
        const char *command;
        SpecFlags flags;
        const char *message;
    } cases[] = {
        {"prog < in.txt", {0}, "'prog < in.txt': \"<\" needs a shell*--shell*--input*"},
        {"a && b", {0}, "*\"&&\" needs a shell*"},
        {"ls *.c", {0}, "*needs a shell*"},
        {"ls $HOME/x", {0}, "*\"$HOME\" needs a shell*"},
        {"ls ~", {0}, "*\"~\" needs a shell*"},
        {"A=1 b", {0}, "*\"A=1\" needs a shell*"},
        {"a #b", {0}, "*\"#\" needs a shell*"},
        {"", {0}, "*the command is empty*"},
        {"a \xff", {0}, "*not UTF-8*"},
        {"a {n}", {0}, "*--parameter n=A,B*"},
        {"a", {.values = (char *[]){"runs=many", NULL}}, "--runs: \"many\"*"},
        {"a", {.values = (char *[]){"runs=3", "max-runs=4", NULL}}, "--max-runs: --runs already*"},
        {"a", {.values = (char *[]){"min-runs=5", "max-runs=4", NULL}}, "--max-runs: *below the minimum*"},
        {"a", {.values = (char *[]){"threshold=x", NULL}}, "--threshold: *"},
        {"a", {.values = (char *[]){"input=nothing", NULL}}, "--input: there is no readable file*"},
        {"a", {.parameters = (char *[]){"n", NULL}}, "--parameter: *level=1,6,9"},
        {"a", {.parameters = (char *[]){"n=1", NULL}}, "--parameter: *never used*"},
        {"a", {.benchmark_names = (char *[]){"x", "y", NULL}}, "*more benchmark names than commands*"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GError *error = NULL;
        assert_refused(spec_from_commands((const char *[]){cases[i].command, NULL}, &cases[i].flags, &error),
                       &error, cases[i].message);
    }
}

static void test_unreadable_files(void)
{
    GError *error = NULL;
    assert_refused(spec_from_file("none.yaml", NULL, &error), &error, "none.yaml: cannot read it*");
    assert_refused(spec_from_file(".", NULL, &error), &error, ".: cannot read it*");
    assert_refused(spec_from_file("/dev/zero", NULL, &error), &error,
                   "/dev/zero: this is larger than 4 MiB*");
}

static void test_limits(void)
{
    g_autofree char *brackets = g_strnfill(100000, '[');
    assert_file_refused(brackets, "1:34: *nested more than 32");

    g_autoptr(GString) laughs = g_string_new("x-0: &a0 lol\n");
    g_autoptr(GString) chain = g_string_new("x-0: &a0 lol\n");
    for (int i = 1; i < 40; i++) {
        g_string_append_printf(laughs, "x-%d: &a%d [*a%d, *a%d, *a%d]\n", i, i, i - 1, i - 1, i - 1);
        g_string_append_printf(chain, "x-%d: &a%d [*a%d]\n", i, i, i - 1);
    }
    assert_file_refused(laughs->str, "*aliases expanded");
    assert_file_refused(chain->str, "*nested more than 32");

    assert_file_refused(
        "x-t: &t [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]\nbenchmarks:\n  - command: a {a}{b}{c}{d}{e}\n"
        "    parameters: {a: *t, b: *t, c: *t, d: *t, e: *t}\n",
        "3:5: this makes 100000 benchmarks");

    g_autoptr(GString) crowd = g_string_new("benchmarks: [");
    for (int i = 0; i < 500000; i++)
        g_string_append(crowd, "a,");
    assert_file_refused(crowd->str, "*more than 500000 keys and values");

    g_autofree char *word = g_strnfill(70000, 'w');
    g_autofree char *twice = g_strdup_printf("benchmarks: ['a {w}{w}']\nparameters: {w: %s}", word);
    assert_file_refused(twice, "1:14: *longer than 128 KiB");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/spec-errors/files", test_files);
    g_test_add_func("/spec-errors/commands", test_commands);
    g_test_add_func("/spec-errors/unreadable-files", test_unreadable_files);
    g_test_add_func("/spec-errors/limits", test_limits);
    return run_in_empty_folder();
}
