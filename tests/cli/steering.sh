#!/usr/bin/env bash
# status, pause, resume, stop, and campaigns that share a machine.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# start NAME: a campaign that goes on until it is stopped.
start() {
    varscope run --detach --name "$1" --runs 100000 'sleep 0.01' >/dev/null
}

runs_of() {
    varscope status --json "$1" | jq '.campaigns[0].runs'
}

test_pause_resume_stop() {
    start one
    campaign_has one '.state == "running" and .pid > 0'
    wait_for campaign_has one '.runs > 5'
    expect_status 0 varscope report --json
    expect_json out '.series[0] | .verdict == "pending" and .stop_reason == null'

    expect_status 0 varscope pause
    local runs
    runs=$(runs_of one)
    sleep 0.2
    campaign_has one ".state == \"paused\" and .runs == $runs"
    expect_status 0 varscope resume
    wait_for campaign_has one ".state == \"running\" and .runs > $runs"

    expect_status 0 varscope stop
    campaign_has one '.state == "stopped" and .pid == null'
    expect_status 0 varscope report
    expect_text out '   stopped   '
    expect_status 2 varscope stop
    expect_status 2 varscope pause one

    runs=$(runs_of one)
    expect_status 0 varscope resume campaign:one
    wait_for campaign_has one ".runs > $runs"
}

test_stop_ends_a_long_run_and_cleans_up() {
    varscope run --detach --shell --cleanup 'touch cleaned' 'echo $$ >pid; exec sleep 99' >/dev/null
    wait_for test -s pid
    expect_status 0 varscope stop --json
    expect_json out '.campaigns[0] | .state == "stopped" and .runs == 0'
    test -e cleaned
    ! kill -0 "$(cat pid)" 2>/dev/null || fail "the benchmark outlived the campaign"
}

test_campaigns_take_turns() {
    start first
    start second
    varscope run --detach --name third --runs 2 true >/dev/null
    sleep 0.3
    campaign_has second '.state == "waiting" and .runs == 0'
    expect_status 2 varscope stop
    expect_text err '"first", "second", "third"'

    expect_status 0 varscope pause first
    wait_for campaign_has second '.runs > 0'
    expect_status 0 varscope resume first
    wait_for campaign_has first '.state == "waiting"'
    campaign_has third '.state == "waiting"'
    expect_status 0 varscope stop first
    expect_status 0 varscope stop second
    wait_for campaign_has third '.state == "done"'
    expect_equal "$(query 'SELECT count(*) FROM runs a JOIN runs b ON a.benchmark != b.benchmark
        AND b.started_us BETWEEN a.started_us AND a.started_us + a.time_s * 1e6')" 0
}

test_turns_hold_across_stores() {
    start first
    export VARSCOPE_STORE=$SCRATCH/other.db
    varscope run --detach --name second --runs 2 true >/dev/null
    wait_for campaign_has second '.state == "waiting" and .runs == 0'
    expect_status 0 varscope status
    expect_text out "waiting for the campaign \"first\" of $(id -un)"
    expect_status 0 varscope run --name hasty --no-wait --runs 2 true
    kill -9 "$(varscope status --store store.db --json | jq '.campaigns[0].pid')"
    wait_for campaign_has second '.state == "done" and .runs == 2'
}

test_campaigns_of_one_age_in_two_stores_have_their_own_scratch_folders() {
    # shellcheck disable=SC2016 # the benchmark's own shell expands it
    expect_status 0 varscope run --name c --runs 1 --shell 'echo $VARSCOPE_SCRATCH >>folders'
    query "VACUUM INTO 'twin.db'"
    expect_status 0 varscope resume c --more 1 --batch
    expect_equal "$(sort -u folders | wc -l)" 1
    expect_status 0 varscope resume c --more 1 --batch --store twin.db
    expect_equal "$(sort -u folders | wc -l)" 2
}

test_disjoint_cpus_need_no_turn() {
    taskset --cpu-list 0 taskset --cpu-list 1 true || skip "it takes CPUs 0 and 1"
    varscope run --detach --name zero --cpus 0 --runs 1 --shell 'touch started; sleep 99' >/dev/null
    wait_for test -e started
    expect_status 0 varscope run --name one --cpus 1 --runs 2 true
    varscope run --detach --name both --runs 2 true >/dev/null
    wait_for campaign_has both '.state == "waiting" and .runs == 0'
}

test_a_paused_campaign_with_a_server_gives_up_its_turn() {
    varscope run --detach --name first --setup 'sleep 99 &' --runs 9999 'sleep 0.01' >/dev/null
    wait_for campaign_has first '.runs > 0'
    expect_status 0 varscope pause first
    expect_status 0 varscope run --name second --runs 2 true
}

test_a_benchmark_may_run_varscope() {
    expect_status 0 varscope run --name outer --runs 1 --warmup 0 'varscope run --store inner.db --runs 1 true'
    campaign_has outer '.runs == 1'
}

test_the_record_has_the_cpus_that_the_runner_may_use() {
    taskset --cpu-list 0 true || skip "it takes CPU 0"
    expect_status 0 taskset --cpu-list 0 varscope run --runs 1 true
    expect_equal "$(query "SELECT json_extract(record, '$.cpus'), json_extract(record, '$.machine_cpus') FROM machines")" \
        "1|$(getconf _NPROCESSORS_ONLN)"
}

test_more_runs_end_a_pause() {
    start c
    expect_status 0 varscope pause
    wait_for campaign_has c '.state == "paused"'
    expect_status 0 varscope resume --more 1
    wait_for campaign_has c '.state == "running"'
}

test_more_runs_outlast_the_budget() {
    expect_status 0 varscope run --name c --budget 1s -n a 'sleep 0.02' -n b 'sleep 0.02'
    local runs
    runs=$(runs_of c)
    expect_status 0 varscope resume --more 3 --benchmark a --batch
    campaign_has c ".state == \"done\" and .runs == $runs + 3"
    expect_status 0 varscope resume c --more 2 --batch
    campaign_has c ".runs == $runs + 7"
    expect_status 0 varscope resume c --batch
    expect_status 0 varscope resume --batch
    campaign_has c ".runs == $runs + 7"
    expect_status 2 varscope resume c --more 2 --benchmark z
}

test_names() {
    expect_status 0 varscope status --json
    expect_json out '.campaigns == []'
    varscope run --runs 1 --name trial true >/dev/null
    varscope run --runs 1 --name trial true >/dev/null
    expect_status 0 varscope status --json
    expect_json out '[.campaigns[].name] == ["trial-1", "trial-2"]'
    expect_status 2 varscope report trail
    expect_text err 'did you mean "trial"'
}

run_tests
