#!/usr/bin/env bash
# Changing a campaign that has started.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# start FLAG...: a campaign that goes on until it is changed.
start() {
    varscope run --detach --name one --counters none --runs 100000 "$@" 'sleep 0.01' >/dev/null
    wait_for campaign_has one '.runs > 2'
}

# series NAME JQ: on the times of that campaign.
series() {
    varscope report "$1" --json | jq -c "[.series[] | select(.metric == \"time\") | $2]"
}

test_a_smaller_budget_ends_it_and_a_larger_one_goes_on() {
    start
    expect_status 0 varscope change --budget 10ms --batch
    expect_equal "$(series one .stop_reason)" '["budget"]'
    expect_status 2 varscope change --add true
    expect_text err 'has used up its budget'
    expect_status 0 varscope change --budget 1h
    local runs
    runs=$(series one .n | jq '.[0]')
    wait_for campaign_has one ".state == \"running\" and .runs > $runs + 2"
    varscope stop >/dev/null
}

test_limits_and_the_threshold_hold_in_a_rerun() {
    start
    expect_status 0 varscope pause
    expect_status 0 varscope change --threshold 40% --timeout 20s
    campaign_has one '.state == "paused"'
    expect_equal "$(series one .threshold)" '[40]'
    expect_status 0 varscope change --runs 2
    wait_for campaign_has one '.state == "done"'
    expect_status 0 varscope rerun one --name two --batch
    expect_equal "$(series two '.n, .threshold')" '[2,40]'
    expect_status 0 varscope change two --runs 7 --batch
    expect_equal "$(series two '.n, .stop_reason')" '[7,"runs"]'
}

rounds_of_three() {
    [ "$(query 'SELECT count(*) FROM (SELECT 1 FROM runs WHERE outcome = 0 GROUP BY round HAVING count(*) = 3)')" -ge "$1" ]
}

test_an_added_benchmark_takes_turns_and_survives() {
    start --setup 'echo up >>log' --cleanup 'echo down >>log' --timeout 30s
    local pid
    pid=$(varscope status --json one | jq '.campaigns[0].pid')
    expect_status 0 varscope change --add 'true {n}' --parameter n=1..2
    campaign_has one ".pid == $pid"
    wait_for rounds_of_three 3
    expect_status 0 varscope stop
    expect_equal "$(xargs <log)" 'up down up down'
    expect_status 0 varscope resume
    wait_for rounds_of_three "$(($(query 'SELECT max(round) FROM runs') + 1))"
    expect_status 0 varscope change --runs 2 --batch
    expect_status 0 varscope rerun one --name two --batch
    expect_equal "$(series two '.benchmark, .n')" '["sleep 0.01",2,"true 1",2,"true 2",2]'
    expect_equal "$(query 'SELECT yaml FROM definitions WHERE campaign = 2' | grep -c 'timeout: .*30')" 3
}

test_a_file_adds_its_benchmarks_to_a_finished_campaign() {
    varscope run --name one --runs 2 true >/dev/null
    echo 'benchmarks: [{name: piped, shell: "echo | cat", runs: 3}]' >more.yaml
    expect_status 0 varscope change --add more.yaml --batch
    expect_equal "$(series one '.benchmark, .n')" '["true",2,"piped",3]'
}

test_a_bad_change_changes_nothing() {
    varscope run --name one --runs 2 true >/dev/null
    local before
    before=$(query 'SELECT yaml FROM definitions')
    expect_status 2 varscope change
    expect_text err 'say what to change'
    expect_status 2 varscope change --budget soon
    expect_text err '--budget'
    expect_status 2 varscope change --runs 9 --add true
    expect_text err 'named "true" already'
    expect_status 2 varscope change --add 'a | b'
    expect_text err 'needs a shell'
    expect_equal "$(query 'SELECT yaml FROM definitions')" "$before"
    printf 'benchmark,time_s\na,1\n' >old.csv
    varscope import old.csv >/dev/null
    expect_status 2 varscope change old --runs 3
    expect_text err 'was imported'
}

run_tests
