#!/usr/bin/env bash
# Counting stays out of the times, and a series keeps to one program.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# write_script FILE LINE
write_script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1.new"
    chmod +x "$1.new"
    mv "$1.new" "$1"
}

has_runs() {
    [ "$(query 'SELECT count(*) FROM runs WHERE outcome = 0')" -ge "$1" ]
}

# The number of runs of each of these metrics, from a report.
RUN_COUNTS='[.series[] | select(.metric | IN("time", "task-clock", "cpu-migrations")) | [.metric, .n, .max]]'

test_counted_runs_stay_apart_and_survive_exports() {
    varscope doctor --quick --json | jq -e '.counters[] | select(.name == "cpu-migrations") | .state == "available"' ||
        skip "cpu-migrations cannot be counted here"
    # Many processes in little time.
    write_script forks 'for i in 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16; do (:) & done; wait; echo >>log'
    expect_status 0 varscope run --runs 25 --json ./forks
    local counted
    counted=$(query 'SELECT count(*) FROM runs WHERE outcome = -1')
    [ "$counted" -ge 1 ] || fail "no run was counted apart"
    expect_equal "$(wc -l <log)" $((25 + counted))
    expect_json out '[.series[] | select(.metric | IN("time", "task-clock", "page-faults")) | .n] == [25, 25, 25]'
    expect_json out 'any(.series[]; .metric == "cpu-migrations" and .n >= 1)'
    jq -c "$RUN_COUNTS | sort" out >measured
    for format in json csv; do
        expect_status 0 varscope export -o "runs.$format"
        expect_status 0 varscope import --store "$format.db" "runs.$format"
        expect_status 0 varscope report --store "$format.db" --json
        expect_equal "$(jq -c "$RUN_COUNTS | sort" out)" "$(cat measured)"
    done
    expect_json runs.json "(.runs | length) == 25 and (.runs_for_counters | length) == $counted"
}

test_what_wait4_gives_needs_no_run_of_its_own() {
    write_script prog 'echo >>log'
    expect_status 0 varscope run --runs 20 --counters task-clock,page-faults,context-switches --json ./prog
    expect_equal "$(wc -l <log)" 21
    expect_json out '.series | map({key: .metric, value: .mean}) | from_entries
        | (."task-clock" - .user_time - .system_time | fabs) < 1e-9
        and (."page-faults" - .minor_faults - .major_faults | fabs) < 1e-6'
}

test_resume_refuses_another_program() {
    write_script prog 'sleep 0.01'
    expect_status 0 varscope run --name old --runs 3 ./prog 'sh prog'
    touch prog
    expect_status 0 varscope resume --batch --more 1 old
    write_script prog 'sleep 0.02'
    for benchmark in ./prog 'sh prog'; do
        expect_status 3 varscope resume --more 1 --benchmark "$benchmark" old
        expect_text err './prog has changed'
        expect_text err 'varscope rerun old'
    done
    expect_equal "$(query 'SELECT state FROM campaigns')" 'done'
    expect_equal "$(query 'SELECT count(*) FROM runs WHERE outcome = 0')" 8
    expect_status 0 varscope rerun old
}

test_resume_refuses_what_a_setup_now_builds_differently() {
    write_script source true
    expect_status 0 varscope run --name old --runs 3 --setup 'cp source prog' ./prog
    expect_status 0 varscope resume --batch --more 1 old
    write_script source 'true again'
    expect_status 3 varscope resume --batch --more 1 old
    cat out err | tr -s ' \n' ' ' >flat
    expect_text flat 'varscope rerun old'
    expect_equal "$(query 'SELECT count(*) FROM runs WHERE outcome = 0')" 4
}

test_a_running_benchmark_stops_when_its_program_changes() {
    write_script prog 'sleep 0.01'
    varscope run --runs 100000 --budget 1h --prepare true --json ./prog >out 2>err &
    wait_for has_runs 3
    write_script prog 'sleep 5'
    local status=0
    wait $! || status=$?
    expect_equal "$status" 3
    expect_json out '.series[0] | .n >= 3 and .max < 5'
    expect_status 0 varscope report
    tr -s ' \n' ' ' <out >flat
    expect_text flat './prog changed'
}

test_a_prepare_may_rebuild_its_program() {
    # shellcheck disable=SC2016 # the line's own
    expect_status 0 varscope run --runs 4 --json --parameter side=a,b --prepare 'echo "# {side} $$" >prog' 'sh prog'
    expect_json out '[.series[] | select(.metric == "time") | .n] == [4, 4]'
}

test_equal_programs_have_equal_digests() {
    write_script a true
    write_script b true
    write_script c 'true '
    expect_status 0 varscope run --runs 1 ./a ./b ./c
    expect_equal "$(query 'SELECT group_concat(name) FROM benchmarks GROUP BY program ORDER BY min(id)' | xargs)" './a,./b ./c'
}

run_tests
