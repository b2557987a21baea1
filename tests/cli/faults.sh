#!/usr/bin/env bash
# Killed processes and closed terminals.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Five quick runs, then one that hangs with a child in a session of its own, then quick ones again.
start_hanging_campaign() {
    cat >hang.sh <<'SCRIPT'
echo >>count
[ "$(wc -l <count)" = 6 ] || exit 0
setsid sleep 99 &
echo "$$ $!" >pids
wait
SCRIPT
    varscope run --detach --name c --runs 12 --warmup 0 --counters none 'sh hang.sh' >/dev/null
    wait_for test -s pids
    SUPERVISOR=$(varscope status --json | jq '.campaigns[0].pid')
    GUARD=$(pgrep -P "$SUPERVISOR")
    RUNNER=$(pgrep -P "$GUARD")
}

expect_recovery() {
    local pid started
    read -ra started <pids
    for pid in "${started[@]}"; do
        wait_for is_gone "$pid"
    done
    expect_status 0 varscope resume c --batch --json
    expect_json out '.series[0] | .n == 12 and .failed == 0'
    expect_equal "$(wc -l <count)" 13
    expect_equal "$(query 'SELECT count(DISTINCT round), count(DISTINCT started_us) FROM runs; PRAGMA integrity_check')" $'12|12\nok'
}

test_supervisor_killed() {
    start_hanging_campaign
    kill -9 "$SUPERVISOR"
    wait_for campaign_has c '.state == "interrupted" and .pid == null and .runs == 5'
    expect_status 0 varscope status
    expect_text out 'varscope resume c'
    expect_recovery
}

test_runner_killed() {
    start_hanging_campaign
    kill -9 "$RUNNER"
    expect_recovery
}

test_guard_killed() {
    start_hanging_campaign
    kill -9 "$GUARD"
    expect_recovery
}

test_an_interrupted_campaign_can_be_stopped() {
    start_hanging_campaign
    kill -9 "$SUPERVISOR"
    wait_for campaign_has c '.state == "interrupted"'
    expect_status 0 varscope stop
    campaign_has c '.state == "stopped" and .runs == 5'
}

test_kills_at_random_moments() {
    varscope run --detach --name c --runs 400 -n a 'sleep 0.001' -n b true >/dev/null
    local delay pid
    for delay in 0.003 0.04 0.011 0.07 0.023; do
        sleep "$delay"
        pid=$(varscope status --json | jq '.campaigns[0].pid // empty')
        [ -z "$pid" ] || kill -9 "$pid" || true
        wait_for campaign_has c '.pid == null'
        varscope resume c >/dev/null
    done
    expect_status 0 varscope resume c --batch --json
    expect_json out '[.series[] | select(.metric == "time").n] == [400, 400]'
    expect_equal "$(query 'SELECT count(*) FROM (SELECT DISTINCT benchmark, round FROM runs WHERE outcome = 0)')" 800
}

test_a_benchmark_that_kills_its_runner_fails_alone() {
    expect_status 3 varscope run --runs 5 --shell --json -n killer 'kill -9 $PPID' -n good true
    expect_json out '[.series[] | select(.metric == "time") | [.verdict == "failed", .n]] == [[true, 0], [false, 5]]'
}

test_the_campaign_outlives_its_terminal() {
    tmux -S tmux.socket new-session -d "varscope run --batch --name c --runs 3 --shell 'until [ -e go ]; do sleep 0.02; done'"
    wait_for campaign_has c '.state == "running"'
    tmux -S tmux.socket kill-server
    sleep 0.1
    touch go
    wait_for campaign_has c '.state == "done" and .runs == 3'
}

test_a_signal_to_a_batch_stops_its_campaign() {
    varscope run --batch --name c --runs 100000 'sleep 0.01' >out 2>err &
    local batch=$! status=0
    wait_for campaign_has c '.runs > 2'
    kill -TERM "$batch"
    wait "$batch" || status=$?
    expect_equal "$status" 3
    expect_text err 'varscope resume c'
    campaign_has c '.state == "stopped"'
}

test_a_supervisor_that_cannot_start_says_why() {
    TMPDIR=$SCRATCH/absent expect_status 3 varscope run --name c --runs 1 true
    expect_text err 'set TMPDIR'
    expect_status 0 varscope resume c --batch
}

test_every_process_killed_at_once() {
    varscope run --detach --name c --shell --setup 'sleep 99 & echo $! $PPID >kept' \
        'sh -c "sleep 99 & echo \$! \$\$ $$ $PPID >pids; wait"; true' >/dev/null
    wait_for test -s pids
    local server subreaper grandchild child command runner guard supervisor pid
    read -r server subreaper <kept
    read -r grandchild child command runner <pids
    supervisor=$(varscope status --json | jq '.campaigns[0].pid')
    guard=$(pgrep -P "$supervisor")
    kill -STOP "$supervisor" "$guard" "$runner" "$subreaper" # so that none sees another die
    kill -9 "$subreaper" "$runner" "$guard" "$supervisor"
    for pid in "$server" "$grandchild" "$child" "$command"; do
        wait_for is_gone "$pid"
    done
}

run_tests
