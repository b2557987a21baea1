#!/usr/bin/env bash
# Setups that undo each other, and cleanups after a crash.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# campaign BENCHMARK...: writes c.yaml.
campaign() {
    printf 'name: c\nruns: 20\nwarmup: 0\ncounters: none\nbenchmarks:\n' >c.yaml
    printf '  - %s\n' "$@" >>c.yaml
}

expect_all_good() {
    expect_json out '[.series[] | select(.metric == "time")] | length > 1 and all(.n == 20 and .failed == 0)'
}

test_equal_commands_alternate_in_blocks() {
    echo 'cat state >>log' >show.sh
    campaign '{name: a, setup: echo a >state, command: sh show.sh}' '{name: b, setup: echo b >state, command: sh show.sh}'
    expect_status 0 varscope run c.yaml --json
    expect_all_good
    expect_equal "$(uniq -c log | xargs)" '3 b 6 a 6 b 6 a 6 b 6 a 5 b 2 a'
    expect_equal "$(query 'SELECT count(*) FROM (SELECT 1 FROM runs GROUP BY round HAVING count(DISTINCT benchmark) = 2)')" 7
}

test_each_build_gets_its_own_time() {
    expect_status 0 varscope run --json --runs 8 --parameter t=0.01,0.3 \
        --setup 'printf "#!/bin/sh\nsleep %s\n" {t} >prog; chmod +x prog' ./prog
    expect_json out '[.series[] | select(.metric == "time")] | .[0].median < 0.3 and .[1].min >= 0.3'
}

test_a_build_that_differs_each_time_is_still_one_program() {
    expect_status 0 varscope run --json --runs 20 --parameter v=a,b \
        --setup 'printf "#!/bin/sh\n# %s\n" {v} $$ >prog; chmod +x prog' ./prog
    expect_all_good
}

test_each_setup_gets_its_own_go_binary() {
    need_go
    export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache GOPROXY=off GOFLAGS=
    printf 'module example.com/m\n\ngo 1.19\n' >go.mod
    for v in 1 2; do
        printf 'package m\nimport "testing"\nfunc BenchmarkA(b *testing.B) { b.ReportMetric(%se9, "ns/op") }\n' $v >v$v
    done
    cp v1 m_test.go
    expect_status 0 varscope run --json --runs 2 --benchtime 1x --parameter v=1,2 --setup 'cp v{v} m_test.go' ./...
    expect_json out '[.series[] | select(.metric == "time") | .max] == [1, 2]'
}

test_a_setup_changes_a_file_that_another_command_names() {
    campaign '{name: a, setup: echo a >state, command: grep -q a state}' \
        '{name: b, setup: echo b >state, command: grep -q b state}' \
        '{name: other, setup: echo >>once, command: "true"}'
    expect_status 0 varscope run c.yaml --json
    expect_all_good
    expect_equal "$(wc -l <once)" 1
}

test_a_setup_installs_another_program_in_the_path() {
    mkdir bin
    printf '#!/bin/sh\n[ "$1" = a ]\n' >a
    printf '#!/bin/sh\n[ "$1" = b ]\n' >b
    campaign '{name: a, setup: install a bin/prog, command: prog a}' '{name: b, setup: install b bin/prog, command: prog b}'
    PATH=$PWD/bin:$PATH expect_status 0 varscope run c.yaml --json
    expect_all_good
}

test_setups_that_leave_each_other_alone_run_once() {
    campaign '{name: a, setup: echo >>a, command: cat a}' '{name: b, setup: echo >>b, command: cat b}'
    expect_status 0 varscope run c.yaml --json
    expect_equal "$(cat a b | wc -l)" 2
}

test_a_rival_is_cleaned_up_and_its_server_ended_first() {
    cat >start.sh <<'SCRIPT'
set -e
mkdir taken
[ ! -e server ] || ! kill -0 "$(cat server)"
sleep 99 &
echo $! >server
SCRIPT
    echo 'kill -0 "$(cat server)"' >client.sh
    campaign '{name: a, setup: sh start.sh a, cleanup: rmdir taken, command: sh client.sh}' \
        '{name: b, setup: sh start.sh b, cleanup: rmdir taken, command: sh client.sh}'
    expect_status 0 varscope run c.yaml --json
    expect_all_good
    expect_json out 'all(.campaigns[0].notices[]; .topic != "cleanup")'
    [ ! -e taken ] || fail "the last cleanup did not run"
}

test_each_block_warms_up() {
    echo 'cat state >>log' >show.sh
    campaign '{name: a, setup: echo a >state, command: sh show.sh}' '{name: b, setup: echo b >state, command: sh show.sh}'
    expect_status 0 varscope run c.yaml --warmup 1
    expect_equal "$(uniq -c log | xargs)" '4 b 7 a 7 b 7 a 7 b 7 a 6 b 3 a'
}

test_with_and_without_a_setup() {
    echo 'cat state >>log' >show.sh
    echo off >state
    campaign '{name: plain, command: sh show.sh}' '{name: tuned, setup: echo on >state, command: sh show.sh}'
    expect_status 2 varscope run c.yaml
    expect_text err '"tuned" differs from "plain" only by its setup'
    campaign '{name: plain, command: sh show.sh}' '{name: tuned, setup: echo on >state, cleanup: echo off >state, command: sh show.sh}'
    expect_status 0 varscope run c.yaml
    expect_equal "$(sort log | uniq -c | xargs)" '20 off 20 on'
}

test_a_shared_setup_fails_once() {
    expect_status 3 varscope run --setup 'echo >>tries; exit 4' true 'sleep 0'
    expect_text err '2 benchmarks failed: "true" (setup: exit 4); "sleep 0" (setup: exit 4)'
    expect_equal "$(wc -l <tries)" 1
}

# The cleanup needs what the setup left in the scratch folder.
interrupt_a_campaign() {
    varscope run --detach --name c --runs 100000 --setup 'echo "$VARSCOPE_SCRATCH" >where; echo kept >"$VARSCOPE_SCRATCH/note"' \
        --cleanup 'cat "$VARSCOPE_SCRATCH/note" >>cleaned' 'sleep 0.01' >/dev/null
    wait_for campaign_has c '.runs > 0'
    kill -9 "$(varscope status --json | jq '.campaigns[0].pid')"
    wait_for campaign_has c '.state == "interrupted"'
}

expect_cleaned_up() {
    expect_equal "$(cat cleaned)" kept
    [ ! -e "$(cat where)" ] || fail "the scratch folder is still there"
}

test_stopping_an_interrupted_campaign_cleans_up() {
    interrupt_a_campaign
    expect_status 0 varscope stop
    expect_cleaned_up
    expect_status 0 varscope delete --yes c
    expect_cleaned_up
}

test_deleting_an_interrupted_campaign_cleans_up() {
    interrupt_a_campaign
    expect_status 0 varscope delete --yes c
    expect_cleaned_up
    expect_equal "$(query 'SELECT count(*) FROM campaigns')" 0
}

test_the_dashboard_cleans_up_too() {
    command -v tmux >/dev/null || skip "needs tmux"
    interrupt_a_campaign
    in_tmux new-session -d -x 80 -y 24 varscope
    wait_for shows interrupted
    in_tmux send-keys c
    wait_for shows rename
    in_tmux send-keys d
    wait_for shows 'Delete the campaign'
    in_tmux send-keys y
    wait_for shows 'Nothing has been measured yet'
    in_tmux kill-server
    expect_cleaned_up
}

run_tests
