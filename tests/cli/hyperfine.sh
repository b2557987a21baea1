#!/usr/bin/env bash
# hyperfine's flags mean here what they mean there.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# names ARGUMENT...: runs them once, and prints the benchmarks' names with "|" between.
names() {
    varscope run -r1 -w0 --counters none --json "$@" | jq -r '[.series[] | select(.metric == "time").benchmark] | join("|")'
}

test_runs_and_hooks() {
    expect_status 0 varscope run -m 2 -M=2 -w0 --counters none -s 'printf s >>log' -p 'printf p >>log' \
        --conclude 'printf e >>log' -c 'printf c >>log' -N "sh -c 'printf r >>log'"
    expect_equal "$(cat log)" spreprec
}

test_hooks_for_each_command() {
    local log=("sh -c 'printf A >>a'" "sh -c 'printf B >>b'")
    names -s 'printf s >>a' -s 'printf S >>b' -p 'printf p >>a' -p 'printf P >>b' -C 'printf e >>a' -C 'printf E >>b' \
        -c 'printf c >>a' -c 'printf C >>b' "${log[@]}" >/dev/null
    expect_equal "$(cat a) $(cat b)" 'spAec SPBEC'
    names -S bash -p '[[ 1 ]] && echo 0 >flag' -p '[[ 1 ]] && echo 1 >flag' --output zero --output one \
        --reference 'cat flag' 'cat ./flag' >/dev/null
    expect_equal "$(cat zero one | xargs)" '0 1'
    expect_status 2 varscope run -p 'true 1' -p 'true 2' true true true
    expect_text err '--prepare is given 2 times for 3 commands'
    echo 'benchmarks: [a: 1]' >c.yaml
    expect_status 2 varscope run -p 'true 1' -p 'true 2' c.yaml
    expect_text err '--prepare is given more than once'
    expect_status 2 varscope run --output out --output store.db true true
}

test_variables_and_input() {
    names --input null -L n 1,2 --env 'A={n}' --env B=x=y -S 'echo "$A$B$(cat)" >>seen' >/dev/null
    expect_equal "$(sort seen | xargs)" '1x=y 2x=y'
    expect_status 2 varscope run --env A true
}

test_failures_can_be_ignored() {
    expect_status 0 varscope run -Ni -r 3 --json "sh -c 'exit 200'"
    expect_json out '.series[0] | .n == 3 and .failed == 0'
    expect_status 0 varscope run --ignore-failure=1,2 -r 3 false
    expect_status 3 varscope run --ignore-failure=2 -r 3 false
}

test_parameters() {
    expect_equal "$(names -L a 1,2 --parameter-list b x,y 'true {a}{b}')" 'true 1x|true 1y|true 2x|true 2y'
    expect_equal "$(names -P n 1 3 'true {n}')" 'true 1|true 2|true 3'
    expect_equal "$(names -D 0.2 --parameter-scan n 0.3 0.7 --command-name 'd{n}' 'true {n}')" 'd0.3|d0.5|d0.7'
    names -L flags ',-a -b' --shell 'set -- {flags}; echo $# >>counts' >/dev/null
    expect_equal "$(sort counts | xargs)" '0 2'
    expect_status 2 varscope run -P n 1
    expect_text err '-P NAME MIN MAX'
    expect_status 2 varscope run -D 2 true
}

test_shells() {
    local line='echo "${BASH_VERSION:+bash}" >>used'
    expect_equal "$(names -S bash "$line")" "$line"
    names --shell='bash --norc' --setup '[[ -e used ]]' "$line" >/dev/null
    names --shell bash "$line" >/dev/null
    varscope rerun --batch "$(query 'SELECT name FROM campaigns LIMIT 1')" >/dev/null
    expect_equal "$(xargs <used)" 'bash bash bash bash'
    expect_equal "$(names --shell 'bash --norc -o pipefail' '[[ 1 ]]')" '[[ 1 ]]'
    expect_equal "$(names -S 'true | true' true)" 'true | true|true'
    expect_equal "$(names --shell=default 'true | true')" 'true | true'
    expect_equal "$(names --shell 'true | true' true)" 'true | true|true'
    expect_status 2 varscope run --shell=none 'true | true'
}

test_a_reference_comes_first() {
    expect_equal "$(names --reference 'true 0' -n one 'true 1')" 'true 0|one'
    expect_status 0 varscope run -r 5 --json --reference 'true 0' --reference-name base -L n 1,2 'true {n}'
    expect_json out '[.comparisons[] | [.a.benchmark, .b.benchmark]] == [["base", "true 1"], ["base", "true 2"]]'
}

test_exports() {
    expect_status 3 varscope run -r 5 --export-json runs.dat --export-csv runs.csv --export-markdown table.md true false
    expect_text table.md '| true'
    local file
    for file in runs.dat runs.csv; do
        varscope import --store "$file.db" "$file" >/dev/null
        expect_json <(varscope report --store "$file.db" --json) '.series[0] | .benchmark == "true" and .n == 5'
    done
    expect_status 2 varscope run --export-json absent/runs.json 'touch ran'
    expect_status 2 varscope run --export-csv store.db 'touch ran'
    expect_status 2 varscope run --export-csv runs.csv --detach 'touch ran'
    [ ! -e ran ] || fail "it measured what it could not export"
}

test_the_others_name_their_equivalent() {
    local flag advice
    while read -r flag advice; do
        expect_status 2 varscope run "$flag" x true
        expect_text err "$advice"
    done <<<$'--show-output --output\n--style --batch\n-u --json\n--metrics --counters\n--export-orgmode --export-markdown'
}

run_tests
