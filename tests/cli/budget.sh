#!/usr/bin/env bash
# What the budget is charged for, and what becomes of benchmarks that it cuts.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# time_series BENCHMARK JQ_CONDITION: on the JSON report in the file out.
time_series() {
    expect_json out ".series[] | select(.metric == \"time\" and .benchmark == \"$1\") | $2"
}

test_a_run_that_is_cut_is_kept_as_a_bound() {
    expect_status 3 varscope run --budget 0.5s --json 'sleep 99'
    time_series 'sleep 99' '.n == 0 and .failed == 1 and .last_failure.outcome == "timeout"'
    expect_text err '"sleep 99" (a run was still going after'
    expect_equal "$(query 'SELECT time_s > 0.1 FROM runs')" 1
}

test_a_hang_leaves_the_others_their_share() {
    expect_status 3 varscope run --budget 2s --json 'sleep 99' 'sleep 0.01'
    time_series 'sleep 0.01' '.n > 0 and .failed == 0'
    expect_text err '1 benchmark failed: "sleep 99"'
}

test_the_gate_names_the_hang() {
    expect_status 1 varscope run --budget 2s --fail-on-regression 'sleep 0.01' 'sleep 100'
    expect_text err 'sleep 100'
    expect_text err 'still going after'
}

test_a_late_hang_fails_its_benchmark() {
    echo 'echo >>count; [ "$(wc -l <count)" -lt 4 ] || sleep 99' >late.sh
    expect_status 3 varscope run --budget 3s --warmup 0 --counters none --json true 'sh late.sh'
    time_series 'sh late.sh' '.n == 3 and .failed == 1 and .stop_reason == "failed"'
}

test_a_long_benchmark_gets_what_the_others_leave() {
    cat >c.yaml <<'YAML'
budget: 6s
runs: 1
warmup: 0
counters: none
benchmarks:
  - {command: "true {n}", parameters: {n: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}}
  - {name: long, command: sleep 1.2}
YAML
    expect_status 0 varscope run c.yaml --json
    time_series long '.n == 1 and .failed == 0'
}

test_a_hanging_setup_is_named() {
    expect_status 3 varscope run --budget 0.5s --setup 'sleep 100' true
    expect_text err '"true" (setup: still going after 500 ms, which is the whole budget)'
}

test_a_hanging_prepare_is_named() {
    expect_status 3 varscope run --budget 0.5s --prepare 'sleep 100' true
    expect_text err '"true" (prepare: still going after'
}

test_a_first_run_that_hangs_is_named_with_its_time() {
    varscope run --detach --runs 5 --name run 'sleep 100' >/dev/null
    varscope run --detach --no-wait --name hook --prepare 'sleep 99' true >/dev/null
    wait_for sh -c 'varscope status run | grep -E "\"sleep 100\" has been running for [0-9]+s"'
    wait_for sh -c 'varscope status hook | grep -E "\"sleep 99\" has been running for [0-9]+s"'
}

test_endless_warm_ups_are_named() {
    printf 'budget: 2s\nbenchmarks: [{name: cold, command: sleep 0.01, warmup: 9999}, {name: warm, command: sleep 0.01}]\n' >c.yaml
    expect_status 3 varscope run c.yaml --json
    time_series warm '.n > 0'
    expect_text err '"cold" (the budget ran out during its warm-ups)'
}

test_setups_are_not_charged() {
    expect_status 0 varscope run --json --budget 1.5s --runs 2 --parameter n=1,2,3 --setup 'sleep 0.6; : {n}' 'true {n}'
    expect_json out '[.series[] | select(.metric == "time")] | length == 3 and all(.stop_reason == "runs")'
}

run_tests
