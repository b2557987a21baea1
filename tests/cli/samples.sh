#!/usr/bin/env bash
# Samples within a run, warm-up, and what follows a run or a setup.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# campaign KEYS BENCHMARK...: writes c.yaml.
campaign() {
    printf 'name: c\ncounters: none\n%b\nbenchmarks:\n' "$1" >c.yaml
    printf '  - %s\n' "${@:2}" >>c.yaml
}

# expect_series METRIC JQ_CONDITION: of the first series of that metric in the file out.
expect_series() {
    expect_json out "[.series[] | select(.metric == \"$1\")][0] | $2"
}

# `sh emit.sh NAME COUNT LEVEL SPREAD TAIL COLD` prints COUNT values near LEVEL, which differs by up to SPREAD from run
# to run. One in 40 is TAIL times as large, and the first COLD are 5 times as large.
write_emitter() {
    cat >emit.sh <<'SCRIPT'
echo >>"runs-$1"
awk -v run="$(wc -l <"runs-$1")" -v n="$2" -v level="$3" -v spread="$4" -v tail="$5" -v cold="$6" 'BEGIN {
    level += spread * ((run * 7) % 11 - 5) / 5
    for (i = 0; i < n; i++)
        print "t=" level * (1 + ((i * 37) % 101 - 50) / 5000) * (i % 40 == 39 ? tail : 1) * (i < cold ? 5 : 1)
}'
SCRIPT
}
SAMPLED='metrics: {t: {pattern: "t=(.*)", take: all}}'

test_take_chooses_among_the_matches() {
    campaign 'runs: 5' '{command: seq 3 9, metrics: {a: {pattern: (\d), take: first}, z: {pattern: (\d), take: last}, each: {pattern: (\d), take: all}}}'
    expect_status 0 varscope run c.yaml --json
    expect_series a '.n == 5 and .max == 3 and .processes == null'
    expect_series z '.n == 5 and .min == 9'
    expect_series each '.n == 35 and .processes == 5 and .min == 3 and .max == 9 and .mean == 6'
    expect_series time '.n == 5'
}

test_a_group_that_takes_no_part_is_a_missing_value() {
    campaign 'runs: 2' '{command: echo none, metrics: {t: {pattern: "none|t=(.*)"}}}'
    expect_status 0 varscope run c.yaml --json
    expect_json out '[.series[] | select(.metric == "t" and .n > 0)] == []'
    expect_series time '.n == 2'
}

test_a_defined_metric_gets_a_column() {
    campaign 'runs: 5' '{name: a, command: echo 731, metrics: {height: (\d+)}}'
    expect_status 0 varscope run c.yaml
    grep -qE '^  a +731 ' out || fail "$(cat out)"
    expect_status 0 varscope report --columns max_rss
    expect_no_text out height
}

test_several_matches_without_take_stop_at_once() {
    campaign 'runs: 5' '{shell: echo >>count; seq 3, metrics: {a: (\d)}}'
    expect_status 3 varscope run c.yaml
    tr -s '\n ' ' ' <out >flat
    expect_text flat 'matched 3 times in one run; add "take: all"'
    expect_equal "$(wc -l <count)" 1
}

test_a_million_samples_arrive_whole() {
    campaign 'runs: 1\nwarmup: 0' '{shell: seq 1000000, metrics: {t: {pattern: ^(\d+)$, take: all}, a: {pattern: (\d+), take: first}}}'
    expect_status 0 varscope run c.yaml --json
    expect_series t '.n == 1000000 and .processes == 1 and .min == 1 and .max == 1000000 and (.mean - 500000.5 | fabs) < 0.01'
    expect_series t '.ci_low == null and .verdict == "pending"'
    expect_series a '.max == 1'
}

test_samples_come_from_standard_error_too() {
    campaign 'runs: 2' '{shell: printf "\377\n" >&2; seq 5000 >&2, metrics: {t: {pattern: ^(\d+)$, take: all}}}'
    expect_status 0 varscope run c.yaml --json
    expect_series t '.n == 10000 and .min == 1'
}

test_runs_and_not_samples_are_independent() {
    write_emitter
    campaign "runs: 8\nwarmup: 0\n$SAMPLED" '{name: a, command: sh emit.sh a 1000 100 10 1 0}' '{name: b, command: sh emit.sh b 1000 102 -10 1 0}'
    expect_status 0 varscope run c.yaml --json
    expect_series t '.n == 8000 and .ci_high - .ci_low > 10 and .verdict == "unstable" and .runs_needed < 2000'
    expect_status 0 varscope compare a b --json
    expect_json out '.comparisons[0] | .metric == "t" and .verdict == "undecided" and .ci_low < 1'
}

test_two_runs_decide_nothing() {
    write_emitter
    campaign "runs: 2\n$SAMPLED" '{name: a, command: sh emit.sh a 500 100 1 1 0}' '{name: b, command: sh emit.sh b 500 110 1 3 0}'
    expect_status 0 varscope run c.yaml
    expect_text out P99
    expect_status 0 varscope compare a b --json
    expect_json out '.comparisons[0] | .verdict == "undecided" and .ci_low == null'
}

test_stopping_goes_by_the_samples() {
    write_emitter
    campaign "runs: {min: 5, max: 100000}\n$SAMPLED" '{shell: sh emit.sh a 50 100 0.1 1 0; sleep 0.0$(($$ % 10))}'
    expect_status 0 varscope run c.yaml --json
    expect_series t '.stop_reason == "stable" and .verdict == "stable" and .n == 50 * .processes'
}

test_the_gate_sees_a_slower_p99() {
    write_emitter
    campaign "runs: 8\n$SAMPLED" '{name: a, command: sh emit.sh a 800 100 0.5 2 0}' \
        '{name: same, command: sh emit.sh s 800 100 -0.5 2 0}' '{name: b, command: sh emit.sh b 800 100 0.5 3 0}'
    expect_status 0 varscope run c.yaml
    expect_status 0 varscope compare a same --fail-on-regression
    expect_status 1 varscope compare a b --fail-on-regression
    expect_text out p99
}

test_warm_up_is_cut_from_each_run_and_survives_an_export() {
    write_emitter
    campaign "runs: 5\nwarmup: auto\n$SAMPLED" '{command: sh emit.sh a 200 100 0.1 1 60}'
    expect_status 0 varscope run c.yaml --json
    expect_series t '.n >= 665 and .max < 102 and .n + .warmup.left_out == 1000 and .warmup.no_steady_state == 0'
    jq '.series[] | select(.metric == "t")' out >before
    varscope export --output c.json
    varscope import --store other.db c.json >/dev/null
    varscope report --store other.db --json | jq '.series[] | select(.metric == "t")' | cmp before
    expect_status 0 varscope report --warmup none --json
    expect_series t '.n == 1000 and .warmup == null'
    varscope delete c --yes >/dev/null
    expect_equal "$(query 'SELECT count(*) FROM samples')" 0
}

test_warm_up_applies_afterwards_and_every_output_agrees() {
    awk 'BEGIN { print "benchmark,time_s"; for (i = 0; i < 100; i++) print "a," (i < 60 ? 0.5 : 0.1) + i % 3 / 10000 "\nb," 0.2 + i % 3 / 10000 }' >runs.csv
    varscope import runs.csv >/dev/null
    expect_status 0 varscope report --warmup auto --json
    expect_json out '[.series[] | .n] == [40, 100] and (.series[0].median - 0.1001 | fabs) < 1e-4'
    expect_status 0 varscope compare a b --warmup auto --json
    expect_json out '.comparisons[0].ratio - 2 | fabs < 0.01'
    expect_status 0 varscope report --json
    expect_series time '.n == 100'
    varscope import --warmup auto runs.csv >/dev/null
    expect_status 0 varscope report --benchmark a --details
    tr -s '\n ' ' ' <out >flat
    expect_text flat 'The first 60 runs are left out as warm-up.'
    expect_status 0 varscope export --format markdown
    expect_text out '| 40 |'
    expect_equal "$(varscope export --format csv | grep -c ,a,)" 100
    expect_status 2 varscope report --warmup 3
}

test_change_leaves_warm_up_out_and_brings_it_back() {
    seq 100 | awk '{ print NR <= 20 ? 3 : 1 }' >times.txt
    varscope import --unit s times.txt >/dev/null
    varscope change times --warmup auto >/dev/null
    expect_json <(varscope report --json) '.series[0] | .n == 80 and .max == 1'
    varscope change times --warmup none >/dev/null
    expect_json <(varscope report --json) '.series[0].n == 100'
}

test_imported_forks_warm_up_each_by_itself() {
    awk 'BEGIN { print "benchmark,process_number,time_s"
        for (i = 0; i < 100; i++) for (p = 1; p <= 4; p++) print "a," p "," (i < 10 * p ? 0.5 : 0.1) + i % 3 / 10000 }' >forks.csv
    varscope import --warmup auto forks.csv >/dev/null
    expect_status 0 varscope report --json
    expect_series time '.n >= 285 and .max < 0.11 and .processes == 4 and .warmup.longest >= 40'
}

test_a_series_that_never_settles_says_so() {
    awk 'BEGIN { print "time_s"; for (i = 0; i < 200; i++) print 1 - i / 400 }' >runs.csv
    expect_status 1 varscope import --warmup auto --fail-on-unstable runs.csv
    expect_status 0 varscope report
    expect_text out 'no steady state'
    expect_status 0 varscope report --json
    expect_series time '.n == 200 and .warmup.no_steady_state == 1'
}

test_the_dashboard_leaves_warm_up_out() {
    awk 'BEGIN { print "time_s"; for (i = 0; i < 100; i++) print (i < 30 ? 0.5 : 0.1) + i % 3 / 10000 }' >runs.csv
    varscope import runs.csv >/dev/null
    in_tmux new-session -d -x 160 -y 48 varscope
    wait_for shows VERDICT
    in_tmux send-keys 2 w
    wait_for shows '30 left out'
    in_tmux kill-server
    expect_status 0 varscope report --json
    expect_series time '.n == 70'
}

test_metrics_from_files_and_commands_come_before_conclude() {
    campaign 'runs: 3\nconclude: rm "it is.out"; echo >>concluded' \
        '{shell: seq 100 >"it is.out", metrics: {size: {size_of: it is.out}, lines: {command: wc -l it*}, gone: {size_of: none}}}'
    expect_status 0 varscope run c.yaml --json
    expect_series size '.n == 3 and .min == 292 and .max == 292 and .unit == "B"'
    expect_series lines '.n == 3 and .min == 100'
    expect_json out 'all(.series[]; .metric != "gone")'
    expect_text out 'could not be read after a run'
    expect_equal "$(wc -l <concluded)" 4
}

test_conclude_follows_failed_runs_and_can_fail() {
    expect_status 3 varscope run --conclude 'echo >>concluded' false
    expect_equal "$(wc -l <concluded)" 3
    expect_status 3 varscope run --conclude 'echo oh no; exit 4' true
    expect_text out 'conclude: exit 4'
}

test_runs_wait_until_the_setup_is_ready() {
    expect_status 0 varscope run --json --runs 3 --setup '(sleep 0.5; touch up) &' --ready 'test -e up' 'test -e up'
    expect_series time '.n == 3 and .failed == 0'
    expect_status 3 varscope run --setup true --ready no-such-program true
    expect_text out 'setup: exit 127'
}

run_tests
