#!/usr/bin/env bash
# From a command line or a campaign file to a report.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# time_series BENCHMARK JQ_CONDITION: on the JSON report in the file out.
time_series() {
    expect_json out ".series[] | select(.metric == \"time\" and .benchmark == \"$1\") | $2"
}

test_commands_give_every_series() {
    expect_status 0 varscope run --runs 6 --json 'sleep 0.02' true
    time_series 'sleep 0.02' '.n == 6 and .failed == 0 and .min >= 0.02 and .unit == "s" and .stop_reason == "runs"'
    time_series true '.rciw_mj >= 0 and .rciw_boot >= 0 and .rmad >= 0 and .verdict != "pending" and .modes[0].share > 0'
    expect_json out '[.series[] | select(.benchmark == "true").metric] | contains(["user_time", "system_time",
        "max_rss", "minor_faults", "major_faults", "voluntary_switches", "involuntary_switches"])'
    expect_json out '[.series[] | select(.metric == "max_rss") | .rciw_boot == null and .median > 1e5 and .median < 2e7] | all'
    expect_json out '.campaigns[0] | .state == "done" and .runs == 12 and .pid == null and (.machines[] | has("kernel"))'
}

order_of_runs() {
    rm -f order
    varscope run --runs 8 --warmup 0 --counters none --seed "$1" --shell --parameter x=a,b,c 'printf {x} >>order' >/dev/null
    cat order
}

test_rounds_are_shuffled_by_the_seed() {
    local order
    order=$(order_of_runs 1)
    expect_equal "$(fold -w 3 <<<"$order" | grep a | grep b | grep -c c)" 8
    [ "$(fold -w 3 <<<"$order" | sort -u | wc -l)" -gt 1 ] || fail "every round had the same order: $order"
    expect_equal "$(query 'SELECT group_concat(n, "") FROM (SELECT count(*) AS n FROM runs GROUP BY round)')" 33333333
    expect_equal "$(order_of_runs 1)" "$order"
    [ "$(order_of_runs 2)" != "$order" ] || fail "the seed changed nothing"
}

test_every_key_takes_effect() {
    mkdir -p project/work
    printf 'rate=1\nrate=2.5\n' >project/in.txt
    cat >project/c.yaml <<'YAML'
runs: 2
warmup: 1
cpus: [0]
benchmarks:
  - name: all
    shell: printf "run$MARK " >>log; grep Cpus_allowed_list /proc/self/status >cpus; cat; exit 4
    cwd: work
    stdin: in.txt
    env: {MARK: "!"}
    expect_exit: 4
    setup: printf "setup " >>log
    prepare: printf "prepare " >>log; sleep 0.3
    cleanup: printf cleanup >>log
    metrics: {rate: {pattern: 'rate=(\S+)', unit: ops/s, better: higher, take: last}, absent: {pattern: 'none=(\d+)'}}
  - {name: kept, command: echo kept, output: out.txt}
YAML
    expect_status 0 varscope run project/c.yaml --json
    expect_equal "$(cat project/work/log)" 'setup prepare run! prepare run! prepare run! cleanup'
    expect_equal "$(cut -f 2 project/work/cpus)" 0
    expect_equal "$(cat project/out.txt)" kept
    time_series all '.n == 2 and .min < 0.3'
    expect_json out '.series[] | select(.metric == "rate") | .median == 2.5 and .unit == "ops/s" and .better == "higher"'
    expect_json out '[.series[] | select(.metric == "absent")] == [] and any(.campaigns[0].notices[]; .topic == "metric:absent")'
}

test_a_shared_setup_runs_once_and_its_server_lives_until_the_end() {
    expect_status 0 varscope run --runs 3 --shell --setup 'sleep 99 & echo $! >>server' 'kill -0 $(cat server)' true
    expect_equal "$(wc -l <server)" 1
    ! kill -0 "$(cat server)" 2>/dev/null || fail "the server outlived the campaign"
}

test_the_scratch_folder_goes_with_the_campaign() {
    expect_status 0 varscope run --runs 1 --shell 'touch "$VARSCOPE_SCRATCH/file" && echo "$VARSCOPE_SCRATCH" >where'
    wait_for test ! -e "$(cat where)"
}

test_failures_stay_with_their_benchmark() {
    expect_status 3 varscope run --runs 6 --timeout 0.3s --json -n good true -n missing no-such-program \
        -n failing 'ls no-such-file' -n slow 'sleep 99' -n crashing "sh -c 'kill -SEGV \$\$'"
    time_series good '.n == 6 and .verdict != "failed"'
    time_series missing '.n == 0 and .median == null and .verdict == "failed" and .last_failure.outcome == "not_started"'
    time_series failing '.verdict == "failed" and .last_failure.status == 2 and (.last_failure.output | test("no-such-file"))'
    time_series slow '.verdict == "failed" and .last_failure.outcome == "timeout"'
    time_series crashing '.last_failure.outcome == "signal" and .last_failure.status == 11'
    expect_text err '4 benchmarks failed'
    expect_status 0 varscope report
    expect_text out "    ls: cannot access 'no-such-file'"
}

test_a_failed_hook_names_itself() {
    expect_status 3 varscope run --runs 3 --prepare 'echo no disk >&2; false' true
    expect_text out 'true failed: prepare: exit 1, "no disk"'
    expect_status 0 varscope run --runs 3 --cleanup 'exit 5' true
    expect_text out 'Its cleanup failed: exit 5'
}

test_failed_runs_are_kept_apart() {
    expect_status 0 varscope run --runs 9 --warmup 0 --counters none --shell --json -n flaky \
        'echo >>count; [ $(($(wc -l <count) % 3)) != 0 ] || exit 1; sleep 0.03'
    time_series flaky '.n == 6 and .failed == 3 and .min >= 0.03 and .verdict != "failed"'
    expect_status 0 varscope report
    expect_text out '3 runs of 9 failed'
}

test_notices() {
    expect_status 0 varscope run --runs 5 --json -n quick true -n slow 'sleep 0.05' -n untidy "sh -c 'sleep 99 & sleep 0.05'"
    expect_json out '[.campaigns[0].notices[] | select(.benchmark and .benchmark != "quick") | [.benchmark, .topic]]
        == [["untidy", "leftovers"]]'
    time_series quick '.min > 0'
    # The launch cost is measured too, so on a busy machine one campaign may miss it.
    wait_for sh -c 'varscope run --runs 5 true | grep -q "near the launch cost"'
}

test_stable_stops_early_but_not_within_three_seconds() {
    expect_status 0 varscope run --threshold 500% --json 'sleep 0.05'
    time_series 'sleep 0.05' '.verdict == "stable" and .stop_reason == "stable" and .n >= 10 and .n < 100'
    expect_json out '.campaigns[0].elapsed >= 3'
}

test_two_commands_get_a_short_answer() {
    local pad
    pad=$(printf ' a-long-argument%.0s' 1 2 3 4 5 6)
    script -qec "stty cols 80; varscope run --batch --name c --runs 12 --margin 0.1% --shell 'sleep 9 & true $pad' \
        'sleep 9 & sleep 0.3 # $pad' 2>/dev/null" /dev/null </dev/null | tr -d '\r' >out
    [ "$(wc -l <out)" -le 20 ] || fail "too long: $(cat out)"
    expect_equal "$(LC_ALL=C.UTF-8 grep -cE '^.{81}' out)" 0
    sed -n 3,4p out | xargs -d '\n' | grep -qE ' slower than ' || fail "the answer is not first: $(cat out)"
    grep -qE 'SHAPE|ADJUSTED' out || fail "no shape: $(cat out)" # beside long names, a noisy machine takes its place
    # Advice on a noisy machine may take the remark's lines, and then the answer counts it.
    [ "$(tr -s ' \n' ' ' <out | grep -o 'left processes running' | wc -l)" = 1 ] || expect_text out 'more note'
    expect_equal "$(varscope report c | tr -s ' \n' ' ' | grep -o 'left processes running' | wc -l)" 1
    expect_no_text out 'no counter'
    expect_no_text out 'Stopped because'
    expect_equal "$(tail -n 1 out | cut -d ' ' -f 1-6)" 'Plots and figures: varscope report c'
    expect_status 0 varscope run --details --runs 5 true
    expect_text out 'Run order'
    expect_text out max_rss
}

test_bad_input_runs_nothing() {
    printf 'benchmarks:\n  - shell: touch ran\n  - comand: true\n' >c.yaml
    expect_status 2 varscope run c.yaml
    expect_text err 'c.yaml:3:5: unknown key "comand"; did you mean "command"?'
    expect_status 2 varscope run 'touch ran' 'sort < in.txt'
    expect_text err shell
    expect_status 2 varscope run absent.yaml
    expect_status 2 varscope run --runs many 'touch ran'
    expect_status 2 varscope run
    expect_status 2 varscope rnu 'touch ran'
    expect_text err 'did you mean "run"'
    [ ! -e ran ] || fail "a benchmark ran"
}

test_any_key_can_hold_anchors_that_are_used() {
    printf '%s\n' 'defaults: &d {runs: 2}' 'templates: {quick: &q {command: "true"}}' 'benchmarks: [{<<: [*d, *q]}]' >c.yaml
    expect_status 0 varscope run c.yaml --json
    expect_json out '.series[0].n == 2'
    printf '%s\n' 'defaults: &d {runs: 2}' 'benchmarks: ["true"]' >c.yaml
    expect_status 2 varscope run c.yaml
    expect_text err 'c.yaml:1:1: unknown key "defaults"'
    printf '%s\n' 'bugdet: &t 1s' 'benchmarks: [{command: "true", timeout: *t}]' >c.yaml
    expect_status 2 varscope run c.yaml
    expect_text err 'did you mean "budget"'
}

test_help_takes_a_command() {
    expect_equal "$(varscope help run)" "$(varscope run --help)"
    expect_status 2 varscope help nothing
}

test_help_fits_a_terminal() {
    trap 'in_tmux kill-server' EXIT
    in_tmux new-session -d -x 80 -y 200 'varscope --help; varscope run --help; echo end of help; sleep 99'
    wait_for shows 'end of help'
    expect_equal "$(in_tmux capture-pane -pJ | sed 's/ *$//' | grep -c '.\{81\}')" 0
    grep -A 1 -e --predicted-unstable screen | grep -qE '^ {30,}[a-z(]'
}

run_tests
