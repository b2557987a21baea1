#!/usr/bin/env bash
# A flag's value is honoured or refused, in every command.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Prints the flags of a command, each with its placeholder if it takes a value.
flags_of() {
    # shellcheck disable=SC2086 # one word or two
    varscope $1 --help | sed -nE '/Options:$/,/^$/s/^  (-., )?(--[a-z-]+(=[^ ]+)?).*/\2/p' | grep -vx -e --help
}

test_no_switch_takes_a_value() {
    local command flag
    for command in run compare report export predict scan 'study stability'; do
        for flag in $(flags_of "$command" | grep -v -e = -e '^--shell$' -e '^--ignore-failure$'); do
            # shellcheck disable=SC2086
            expect_status 2 varscope $command "$flag=bash" true
            expect_text err "$flag takes no value"
        done
    done
}

test_an_unknown_flag_gets_the_nearest() {
    local typed meant
    while read -r typed meant; do
        expect_status 2 varscope run "$typed" 3 true
        expect_text err "unknown flag $typed; did you mean $meant?"
    done <<<$'--warmpu --warmup\n--regression --fail-on-regression\n--num-runs --runs'
    expect_status 0 varscope run -runs 1 true # as in Go, one dash will do
    expect_status 2 varscope report --detail
    expect_text err 'did you mean --details?'
    expect_status 2 varscope status -z
    expect_text err 'unknown flag -z; "varscope status --help" lists them'
}

test_a_command_without_run() {
    expect_status 2 varscope 'sleep 1'
    expect_text err "use: varscope run 'sleep 1'"
    expect_status 2 varscope sleep 0.1
    expect_text err "use: varscope run 'sleep 0.1'"
    expect_status 2 varscope -w 3 'sleep 0.1' true
    expect_text err "use: varscope run -w 3 'sleep 0.1' true"
    printf '#!/bin/sh\n' >bench
    expect_status 2 varscope ./bench
    expect_text err 'use: varscope run ./bench'
}

test_a_value_may_look_like_a_flag() {
    expect_status 0 varscope run --runs 1 --setup '--shell=x 2>/dev/null || true' true --detach
}

test_two_values_for_one_flag() {
    expect_status 2 varscope report --metric time --metric max_rss
    expect_text err '--metric takes one value, and was given "time" and "max_rss"'
    expect_status 2 varscope run -r 3 --runs=4 true
    expect_status 2 varscope --store a.db status --store b.db
    expect_status 0 varscope run -r 2 --runs=2 -n a -n b true true
}

test_runs_have_no_terminal() {
    local where
    for where in inherit - /dev/stdout; do
        expect_status 2 varscope run --output $where true
        expect_text err "--output: \"$where\" cannot be used"
    done
    [ ! -e inherit ] || fail "a file was written"
    expect_status 0 varscope run --runs 1 --output ./inherit 'echo hello'
    expect_text inherit hello
}

test_flags_for_go_need_go() {
    echo 'benchmarks: [true]' >a.yaml
    expect_status 2 varscope run a.yaml --benchtime 1s
    expect_text err '--benchtime is for Go benchmarks'
}

test_output_is_never_a_store() {
    local file
    expect_status 2 varscope run --output store.db true
    expect_status 0 varscope run --runs 2 --name kept true
    expect_status 0 varscope run --runs 2 --store other.db true
    ln store.db hard.csv
    ln -s store.db-wal soft.csv
    for file in store.db ./store.db-wal store.db-shm hard.csv soft.csv other.db; do
        expect_status 2 varscope run --output $file 'echo x'
        expect_text err 'would destroy a store'
        expect_status 2 varscope export --format csv --output $file
        expect_text err 'would destroy a store'
        echo "benchmarks: [{command: echo x, output: $file}]" >a.yaml
        expect_status 2 varscope run a.yaml
        expect_text err 'would destroy a store'
    done
    expect_equal "$(query 'PRAGMA integrity_check; SELECT name FROM campaigns')" $'ok\nkept'
}

test_advice_names_the_store_that_was_given() {
    local store="my 100%s.db" line
    expect_status 2 varscope report --store "$store" absent
    expect_text err "\"varscope --store 'my 100%s.db' status\""
    # shellcheck disable=SC2016 # the benchmark's own shell expands these
    echo 'echo >>count; echo t=$(($(wc -l <count) * 7 % 5 + 40))' >bench.sh
    printf 'runs: 12\ncounters: none\nbenchmarks: [{command: sh bench.sh, metrics: {t: {pattern: "t=(.*)"}}}]\n' >c.yaml
    expect_status 0 varscope run --store "$store" c.yaml --metric t
    line=$(grep -o 'varscope .* resume c --more [0-9]*$' out)
    eval "${line% *} 1 --batch" >/dev/null
    expect_json <(varscope report --store "$store" --json) '.series[0].n == 13'
    expect_status 2 varscope report absent
    expect_text err '"varscope status"'
}

run_tests
