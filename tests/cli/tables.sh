#!/usr/bin/env bash
# What the columns and rows of people's tables mean, and the questions where that is open.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# expect_read TABLE 'NAME GOOD FAILED LONGEST_MS;...' [FLAG...]
expect_read() {
    rm -f store.db*
    printf '%b' "$1" >t.csv
    expect_status 0 varscope import t.csv "${@:3}"
    varscope report --json >out
    expect_equal "$(jq -r '[.series[] | select(.metric == "time") |
        "\(.benchmark) \(.n) \(.failed) \((.max // 0) * 1e9 | round / 1e6)"] | join(";")' out)" "$2"
}

# expect_answers TABLE RESULT CHOICE...: takes, for each question, the choice on that line of its list.
expect_answers() {
    local flags=() choice words
    printf '%b' "$1" >t.csv
    for choice in "${@:3}"; do
        expect_status 2 varscope import t.csv "${flags[@]}"
        eval "words=($(grep '^  --' err | sed -n "${choice}p")
        )"
        flags+=("${words[@]}")
    done
    expect_read "$1" "$2" "${flags[@]}"
}

test_settings_make_series() {
    expect_read 'name,size,time_ms\na,10,1\na,10.0,2\na,20,3\n' 'a (size=10) 2 0 2;a (size=20) 1 0 3'
    expect_json out '.series[0].parameters == {size: "10"}'
    expect_read 'Compiler,Threads,Time (ms)\ngcc,2,1\nclang,2,2\ngcc,2,3\nclang,2,4\n' \
        'run (compiler=gcc, threads=2) 2 0 3;run (compiler=clang, threads=2) 2 0 4'
    expect_read 'commit,time_ms\n1ab,1\n1ab,1\nf00,2\nf00,2\n' 'run (commit=1ab) 2 0 1;run (commit=f00) 2 0 2'
    expect_read 'name,time_ms\nquick sort,1\nquick\xc2\xa0sort\xc2\xa0,2\n' 'quick sort 2 0 2'
}

test_counters_dates_and_ids_split_nothing() {
    expect_read 'id,job_id,iteration,day,os,page_faults,time_ms\na1,x,1,Mon,linux,5,1\na2,x,1,Mon,linux,5,1\nb3,y,2,Tue,linux,9,7\nb4,y,2,Tue,linux,9,7\n' 't 4 0 7'
    expect_read 'at,lane,time_ms\n2026-01-01,1,1\n2026-01-01,2,1\n2026-01-02,1,7\n2026-01-02,2,7\n' 't 4 0 7'
}

test_a_column_that_could_be_either_is_a_question() {
    local table='the knob,time_ms\n1,1\n1,1.1\n1,1.2\n2,5\n2,5.1\n2,5.2\n'
    expect_answers "$table" 'run (the_knob=1) 3 0 1.2;run (the_knob=2) 3 0 5.2' 1
    expect_answers "${table/the knob/delay_ms}" 'run (delay_ms=1) 3 0 1.2;run (delay_ms=2) 3 0 5.2' 1
    expect_answers "$table" 't 6 0 5.2' 2
    varscope export >own.csv
    expect_status 0 varscope import own.csv
}

test_statuses() {
    local column
    for column in 'exit_code 0 1' 'Status OK timeout' 'success true false' 'ok 1 0' 'result pass FAIL' 'status 200 503' \
        'error - refused' 'returncode 0 -9'; do
        read -r header good bad <<<"$column"
        expect_read "time_ms,$header\n120,$good\n2,$bad\n121,$good\n" 't 2 1 121'
    done
    expect_read 'time_ms,status\n5,ok\n0,skipped\nn/a!,failed\n6,ok\n' 't 2 1 6'
    expect_text err '1 run was skipped'
    expect_read 'time_ms,result\n5,42\n6,42\n' 't 2 0 6'
}

test_units_come_from_the_file() {
    expect_read 'name,real_time,cpu_time,time_unit\na,2,1,us\nb,3,1,s\nb_mean,3,1,s\n' 'a 1 0 0.002;b 1 0 3000' --unit ns
    expect_json out '[.series[] | select(.metric == "cpu_time") | .max] == [1e-6, 1]'
    expect_read 'name,what,value,unit\na,time,2,ms\n' 'a 1 0 2'
    expect_read 'name,value,unit\na,2,ms/op\n' 'a 1 0 2'
    expect_read 'real_ms,user,system\n9,5,1\n8,5,2\n' 't 2 0 9'
    expect_json out '[.series[] | select(.metric == "system_time") | .max] == [0.002]'
    expect_answers 'time\n5\n' 't 1 0 5' 2
}

test_a_time_stamp_is_no_duration() {
    local stamps
    for stamps in 'time 1700000000 1700000001' 'time_ms 1700000000000 1700000001000' 'Time 10:00:01 10:00:02'; do
        read -r header first second <<<"$stamps"
        expect_read "$header,latency_ms\n$first,12\n$second,13\n" 't 2 0 13' --unit ms
    done
    expect_answers 'time,latency_ms\n0,12\n1,13\n' 't 2 0 13' 2
    expect_read 'time\n1700000000\n1600000000\n1800000000\n' 't 3 0 1800' --unit ns
    seq 1700000000 1700000003 >stamps
    expect_status 2 varscope import stamps
    expect_text err 'time stamp'
}

test_summary_rows_are_not_runs() {
    expect_read 'run,time_ms\n1,5\nMean,5\n2,6\nTotal:,11\n' 't 2 0 6'
    expect_text err 'left out: Mean, Total:'
    expect_read 'name,time_ms\na,5\na,6\nTOTAL,11\nStd Dev,1\n' 'a 2 0 6'
    expect_read 'name,time_ms\nsum,5\nmax,6\nsum,7\nmax,8\n' 'sum 2 0 7;max 2 0 8'
}

test_other_shapes() {
    expect_read 'run,quick (ms),merge_us\n1,5,7000\n2,6,\n3,timeout,8000\n' 'quick 2 1 6;merge 2 0 8'
    expect_answers 'before,after\n5,7\n6,8\n' 'before 2 0 6;after 2 0 8' 4
    # shellcheck disable=SC2016 # Markdown
    expect_read '# Results\n\n| Name | Time |\n|:--|--:|\n| `a` | 5 ms |\n| **a** | 6 ms |\n\nThat is all.\n' 'a 2 0 6'
    expect_answers '1,100\n2,102\n3,98\n' 't 3 0 102' 1 2
    expect_answers '1,100\n2,102\n3,98\n' 't 3 0 3980' 2
}

test_the_dashboard_asks_too() {
    mkdir work
    printf 'knob,time\n1,1\n1,1\n1,1\n2,5\n2,5\n2,5\n' >work/t.csv
    trap 'in_tmux kill-server' EXIT
    in_tmux new-session -d -x 80 -y 24 -c work varscope
    wait_for shows "Nothing has been measured"
    in_tmux send-keys n
    wait_for shows "results to open"
    in_tmux send-keys t.csv
    wait_for shows "▸ t.csv"
    in_tmux send-keys Enter
    wait_for shows '--unit us'
    in_tmux send-keys Down Enter
    wait_for shows 'a series for each of its values'
    in_tmux send-keys Enter
    wait_for shows 'run (knob=2)'
    shows '5.00 ms'
}

run_tests
