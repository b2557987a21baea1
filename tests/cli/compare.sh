#!/usr/bin/env bash
# Comparisons of known data, and of commands.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# table SYSTEM,BENCHMARK,LEVEL[,DRIFT]...: 30 rounds with noise of 1%, and a level that rises by DRIFT.
table() {
    echo system,benchmark,round,time_s,cycles
    printf '%s\n' "$@" | awk -F, 'BEGIN { state = 7 } {
        for (i = 1; i <= 30; i++) {
            state = (state * 75 + 74) % 65537
            printf "%s,%s,%d,%.6f,100\n", $1, $2, i, $3 * (1 + $4 * i / 30) * (0.99 + 0.02 * state / 65537)
        }
    }'
}

test_two_files() {
    table m,same,1 m,slow,1 m,quick,1 m,gone,1 >old.csv
    table m,same,1 m,slow,2 m,quick,0.8 m,added,1 >new.csv
    expect_status 0 varscope compare old.csv new.csv --json
    expect_json out '.comparisons | map([.benchmark, .verdict]) ==
        [["same", "equivalent"], ["slow", "slower"], ["quick", "faster"]]'
    expect_json out '.comparisons[1] | (.ratio - .b.median / .a.median | fabs) < 1e-9 and .ci_low < 2 and
        2 < .ci_high and .paired == false and .effect == "large" and (.confidence - 99.6667 | fabs) < 0.001'
    expect_json out '(.geometric_mean - pow(1.6; 1 / 3) | fabs) < 0.01'
    expect_status 0 varscope compare old.csv file:new.csv
    expect_text out 'Only in A: gone.'
    expect_text out 'Only in B: added.'
    expect_text out 'not measured together'
    [ ! -e store.db ] || fail "comparing files made a store"
    expect_status 0 varscope compare old.csv new.csv --json --margin '30 %' --benchmark quick
    expect_json out '.comparisons | map(.verdict) == ["equivalent"]'
    expect_status 0 varscope compare old.csv new.csv --json --metric cycles
    expect_json out '.comparisons | all(.verdict == "equivalent" and .metric == "cycles")'
}

test_rounds_cancel_drift() {
    table m,a,1,0.5 m,b,1.04,0.5 m,c,1,0.5 >runs.csv
    expect_status 0 varscope compare runs.csv --json
    expect_json out '.comparisons | map([.benchmark, .verdict, .paired]) ==
        [["b", "slower", true], ["c", "equivalent", true]]'
    cut -d, -f1,2,4 runs.csv >apart.csv
    expect_status 0 varscope compare --in apart.csv a b --json
    expect_json out '.comparisons[0] | .verdict == "undecided" and .drift_allowance > 20 and .runs_needed == null'
}

test_names() {
    table lab1,sort,1 lab1,grep,1 lab2,sort,2 lab2,grep,3 >both.csv
    table lab1,sort,1.5 >sort.csv
    varscope import both.csv sort.csv >/dev/null
    expect_status 0 varscope compare --in both lab1 lab2 --json
    expect_json out '(.comparisons | map(.ratio | round) == [2, 3]) and
        .differences == [{what: "System", a: "lab1", b: "lab2"}]'
    expect_status 0 varscope compare grep benchmark:sort --json
    expect_json out '.comparisons | map([.b.campaign, .b.system, .paired]) == [["both", "lab1", true], ["both", "lab2", true]]'
    expect_status 0 varscope compare both campaign:sort --json
    expect_json out '.comparisons | length == 1 and .[0].a.system == "lab1"'
    expect_status 0 varscope compare --json
    expect_json out '.comparisons | length == 2'
    expect_status 0 varscope compare both sort
    expect_text out 'Only in A: grep on lab1, sort on lab2, grep on lab2.'
    expect_status 2 varscope compare both system:lab3
    expect_text err 'no system is named "lab3"'
    expect_status 2 varscope compare boht lab1
    expect_text err 'did you mean "both"'
    expect_status 2 varscope compare campaign:sort
    expect_text err 'only one benchmark'
    expect_status 2 varscope compare both --metric cycle
    expect_text err 'there are: time, cycles'
    expect_status 2 varscope compare both --margin wide
    table m,x,1 m,y,1 >other.csv
    expect_status 2 varscope compare both other.csv
    expect_text err 'no benchmark in common'
    expect_equal "$(query 'SELECT count(*) FROM campaigns')" 2
}

test_go_names_and_single_benchmarks() {
    table m,x/p.BenchmarkSha-256,1 m,x/p.BenchmarkSort,1 >run.csv
    table m,BenchmarkSha-256-8,2 m,BenchmarkSort-8,1 >imported.csv
    expect_status 0 varscope compare run.csv imported.csv --json
    expect_json out '.comparisons | map(.verdict) == ["slower", "equivalent"]'
    table m,gzip,1 >one.csv
    printf 'time_s\n5\n' >single.csv
    expect_status 1 varscope compare one.csv single.csv --json --fail-on-regression
    expect_json out '.comparisons[0] | .verdict == "undecided" and .ci_low == null and .runs_needed == 5'
}

test_a_rise_from_nothing_shows_its_size() {
    printf 'BenchmarkX\t100\t%s ns/op\t0 B/op\t0 allocs/op\n' 1{0..9} >old.txt
    printf 'BenchmarkX\t100\t%s ns/op\t8 B/op\t1 allocs/op\n' 1{0..9} >new.txt
    expect_status 1 varscope compare old.txt new.txt --metric B/op,allocs/op --fail-on-regression --markdown
    expect_text out '| 0 → 8 B |'
    expect_text out '| 0 → 1 |'
}

test_benchmarks_without_runs_share_a_warning() {
    {
        printf 'name: cut\nby: side\nruns: 1\nwarmup: 0\nbenchmarks:\n'
        printf '  - {name: b%s, command: "true {side}", parameters: {side: [1, 2]}}\n' {1..12}
    } >cut.yaml
    expect_status 0 varscope run cut.yaml --batch
    varscope export --json | jq '.runs |= map(select(.benchmark | startswith("b1 ")))' >cut.json
    expect_status 0 varscope import --store other.db cut.json
    expect_status 0 varscope compare --store other.db --by side
    expect_text out 'Not compared, for lack of runs: b2 and 10 others.'
    expect_no_text out 'has no runs'
}

test_flags_settle_a_table() {
    printf 'time\n%s\n' 1000 >bare.csv
    printf 'time\n2000\n' >other.csv
    expect_status 0 varscope compare bare.csv other.csv --unit ms --json
    expect_json out '.comparisons[0] | [.a.median, .b.median] == [1, 2]'
}

test_gates() {
    table m,a,1 m,b,1.1 >steady.csv
    table m,a,1,0.5 m,b,1,0.5 >drifting.csv
    expect_status 1 varscope compare steady.csv --fail-on-regression
    expect_text err '% slower than a'
    expect_equal "$(head -n 1 out | grep -cE '^b is (9|10)[.][0-9]% slower than a [(][0-9.]+% to [0-9.]+%[)][.]$')" 1
    expect_status 0 varscope compare --in steady.csv b a --fail-on-regression --fail-on-unstable
    expect_status 1 varscope compare drifting.csv --fail-on-unstable
    varscope import steady.csv drifting.csv >/dev/null
    expect_status 0 varscope report steady --fail-on-unstable
    expect_status 1 varscope report steady --fail-on-unstable --threshold 0.01%
    expect_status 1 varscope report drifting --fail-on-unstable --json
    expect_text err 'is drifting'
}

# go_results NAME=NANOSECONDS...: ten results of each, or a failure for "fail".
go_results() {
    local each i
    echo 'goos: linux'
    for each in "$@"; do
        if [ "${each##*=}" = fail ]; then
            echo "--- FAIL: Benchmark${each%=*}"
            continue
        fi
        for i in 3 0 7 4 1 8 5 2 9 6; do
            echo "Benchmark${each%=*}-4 100 ${each##*=}.$i ns/op"
        done
    done
}

test_gates_need_evidence() {
    local gate
    go_results Cart=200 Price=300 >good.txt
    go_results Cart=200 Price=fail >failed.txt
    go_results Cart=200 >missing.txt
    go_results Cart=fail Price=fail >all-failed.txt
    for gate in --fail-on-regression --fail-on-unstable; do
        expect_status 0 varscope compare good.txt file:good.txt $gate
        expect_status 1 varscope compare good.txt failed.txt $gate --allow-undecided
        expect_text err 'BenchmarkPrice in failed'
        expect_equal "$(head -n 1 out)" 'Failed, and not compared: BenchmarkPrice.'
        expect_status 1 varscope compare good.txt all-failed.txt $gate --allow-undecided
        expect_status 1 varscope compare good.txt missing.txt $gate
        expect_text err 'cannot judge: BenchmarkPrice-4 is missing from B'
        expect_status 0 varscope compare good.txt missing.txt $gate --allow-undecided
        expect_status 0 varscope compare missing.txt good.txt $gate
        expect_status 1 varscope import failed.txt $gate
        expect_status 1 varscope report failed $gate
    done
    expect_status 2 varscope compare good.txt all-failed.txt
    expect_text err '"BenchmarkPrice" in all-failed failed'
    expect_status 1 varscope compare failed.txt good.txt --fail-on-regression --json
    expect_json out '.left_out | map([.benchmark, .a.failed, .a.stability, .b.failed]) == [["BenchmarkPrice-4", 1, "failed", 0]]'
    expect_status 0 varscope compare failed.txt good.txt --fail-on-regression --allow-undecided

    printf 'BenchmarkCart-4 100 2000 ns/op\n' >once.txt
    expect_status 1 varscope compare missing.txt once.txt --fail-on-regression
    expect_status 1 varscope import once.txt --fail-on-unstable
    expect_text err 'is pending'
    expect_status 0 varscope report once --fail-on-unstable --allow-undecided
    expect_status 2 varscope compare good.txt once.txt --allow-undecided
}

test_a_slower_tail_fails_the_gate() {
    awk 'BEGIN { print "time_ms"; for (i = 0; i < 200; i++) print 100 + i * 7 % 31 / 31 }' >old.csv
    awk 'NR > 1 && NR % 5 == 0 { $1 *= 20 } 1' old.csv >new.csv
    expect_status 1 varscope compare old.csv new.csv --fail-on-regression --allow-undecided
    expect_text err 'The tail of new.csv is slower'
    expect_status 0 varscope compare new.csv old.csv --fail-on-regression
}

test_a_gate_with_nothing_to_compare_is_refused() {
    expect_status 2 varscope run --fail-on-regression true
    expect_text err 'nothing to compare'
    printf 'parameters: {n: [1, 2]}\nbenchmarks: ["true {n}", "echo {n}"]\n' >suite.yaml
    expect_status 2 varscope run --fail-on-regression suite.yaml
    expect_text err 'give --by n'
    [ ! -e store.db ] || fail "a refused campaign was stored"
    go_results Cart=200 Price=900 >suite.txt
    expect_status 2 varscope import suite.txt --fail-on-regression
    expect_status 2 varscope report suite --fail-on-regression --allow-undecided
}

test_crashes_fail_the_gate() {
    cat >crash <<'SH'
#!/bin/sh
echo >>count
[ $(($(wc -l <count) % 3)) != 0 ]
SH
    chmod +x crash
    expect_status 1 varscope run --runs 40 --counters none --margin 99% --fail-on-regression --allow-undecided \
        --json 'sleep 0.05' ./crash
    expect_text err './crash fails more often than'
    expect_json out '.comparisons[0] | .fails_more and .a.failed == 0 and .b.failed >= 12'
}

test_the_gate_runs_until_decided() {
    printf 'counters: none\nbenchmarks: [{name: old, command: sleep 0.2}, {name: new, command: "true"}]\n' >two.yaml
    expect_status 0 varscope run two.yaml --fail-on-regression --json
    expect_json out '(.series | all(.stop_reason == "decided")) and (.comparisons[0] | .verdict == "faster" and .confidence > 99.9)'
    query "UPDATE campaigns SET state = 'stopped'"
    expect_status 1 varscope compare two --fail-on-regression
    expect_text err 'the campaign two is stopped'
    expect_status 0 varscope compare two --fail-on-regression --allow-undecided
}

# The sizes that the benchmarks print stand for their times, and do not depend on the machine's load.
test_by_a_parameter() {
    cat >suite.yaml <<'YAML'
runs: 6
counters: none
metrics: {size: {pattern: '(\d+)$'}}
parameters: {build: [1, 2]}
benchmarks: [{name: grows, command: 'echo {build}00'}, {name: stays, command: 'echo {build} 5'}]
YAML
    expect_status 0 varscope run suite.yaml --json --name plain
    expect_json out '.comparisons == []'
    expect_status 1 varscope compare plain --by build --metric size --json --fail-on-regression
    expect_json out '.comparisons | map([.a.parameters.build, .parameters.build, .ratio, .verdict, .method]) ==
        [["1", "2", 2, "slower", "paired"], ["1", "2", 1, "equivalent", "paired"]]'
    expect_text err 'build=2 is 2.00 times worse than build=1'
    expect_status 0 varscope compare build=2 build=1 --metric size --json
    expect_json out '.comparisons | map(.ratio) == [0.5, 1]'
    expect_status 0 varscope run suite.yaml --by build --json
    expect_json out '.comparisons | length == 2 and all(.a.parameters.build == "1" and .method == "paired")'
    expect_status 0 varscope export suite --format markdown
    expect_text out 'build=2 against build=1'
    expect_status 2 varscope compare plain --by biuld
    expect_text err 'there are: build'
    expect_status 2 varscope compare plain suite --by build

    # Against the first, two commands meet at each value.
    expect_status 0 varscope compare plain --metric size --json
    expect_json out '.comparisons | map([.a.median, .b.median]) == [[100, 5], [200, 5]]'
}

test_sides_match_by_parameters() {
    go_results Sort/size=1/kind=a=100 Sort/size=2/kind=a=200 Sort/size=4/kind=a=400 >old.txt
    go_results Sort/kind=a/size=4=400 Sort/kind=a/size=2=200 >new.txt
    expect_status 0 varscope compare old.txt new.txt --json
    expect_json out '(.comparisons | map([.parameters.size, .ratio]) == [["4", 1], ["2", 1]]) and
        (.left_out | map([.parameters.size, .b]) == [["1", null]])'
    jq -n '{results: [1, 2, 4 | {command: "pack", parameters: {size: "\(.)"}, times: [., ., ., ., .]}]}' >old.json
    jq '.results |= .[1:]' old.json >new.json
    expect_status 0 varscope compare old.json new.json --json
    expect_json out '.comparisons | map([.parameters.size, .ratio]) == [["2", 1], ["4", 1]]'
}

test_two_files_do_not_open_the_store() {
    table m,a,1 >old.csv
    table m,a,2 >new.csv
    echo 'not a store' >store.db
    expect_status 0 varscope compare old.csv new.csv
    expect_status 0 varscope compare --in old.csv a a
}

test_markdown_keeps_names_as_text() {
    table 'm,a,1' 'm,<b>|*x*,2' >runs.csv
    expect_status 0 varscope compare runs.csv --markdown
    expect_text out '| \<b\>\|\*x\* | '
    expect_equal "$(grep -c '^|' out)" 3
}

# The printed rate does not depend on the machine's load.
test_a_metric_where_higher_is_better() {
    cat >rates.yaml <<'YAML'
runs: 6
margin: 5%
against_first: true
metrics: {rate: {pattern: '(\d+)', unit: ops/s, better: higher}}
benchmarks: [{command: echo 100}, {command: echo 80}, {command: echo 97}]
YAML
    expect_status 0 varscope run rates.yaml
    expect_text out 'each of the others'
    expect_status 1 varscope compare rates --metric rate --json --fail-on-regression
    expect_json out '.comparisons | map(.verdict) == ["slower", "equivalent"] and .[0].ratio < 1'
    expect_status 0 varscope run --runs 5 --output discard --name quiet 'echo 100'
    expect_status 0 varscope compare --json campaign:rates quiet
    expect_json out '.differences | any(.what == "Output" and .a == "a pipe" and .b == "discarded")'
}

test_run_until_decided() {
    expect_status 1 varscope run --until-decided --fail-on-regression --json --counters none true 'sleep 0.1'
    expect_json out '.comparisons[0] | .verdict == "slower" and .paired and .confidence > 99.9'
    expect_json out '.series | all(.stop_reason == "decided")'
    expect_status 2 varscope run --until-decided true
    expect_text err 'only one benchmark'
    expect_status 2 varscope run --until-decided --runs 20 true false
    expect_status 2 varscope run --detach --fail-on-unstable true
    expect_status 1 varscope run --runs 8 --threshold 0.000001% --fail-on-unstable true
    expect_status 3 varscope run --until-decided --max-runs 12 --json false true
    expect_json out '.comparisons == []'
}

test_the_table_fits_a_terminal() {
    local name
    for name in short example.com/some/long/path.BenchmarkEncode; do
        awk -v n="$name" 'BEGIN { print "benchmark,time_ms"; for (i = 0; i < 36; i++) print n i % 3 "," 100 + i * 7 % 31 }' >runs.csv
        script -qec 'stty cols 80; varscope compare runs.csv' /dev/null </dev/null | tr -d '\r' >screen
        expect_text screen '? undecided, ~'
        expect_equal "$(LC_ALL=C.UTF-8 grep -cE '^  .{79}' screen)" 0
    done
    expect_text screen Encode2
    expect_status 0 varscope compare runs.csv
    expect_text out '99% INTERVAL'
}

test_a_campaign_named_after_its_benchmark_is_not_ambiguous() {
    printf '%s\n' 1 1 1 1 1 >old.txt
    printf '%s\n' 2 2 2 2 2 >new.txt
    varscope import old.txt new.txt
    expect_status 0 varscope compare old new --json
    expect_json out '.comparisons[0] | .ratio == 2 and .a.campaign == "old"'
    expect_equal "$(varscope compare old.txt new | grep -E '^ *[AB]  ' | xargs)" 'A old.txt B new'
    printf 'system,benchmark,time_s\nx,p,1\nx,q,1\ny,p,1\ny,q,1\n' >systems.csv
    expect_status 2 varscope compare systems.csv new
    expect_text err 'The first has p, q;'
    printf 'benchmark,time_s\nold,1\nother,1\n' >both.csv
    varscope import both.csv
    expect_status 2 varscope compare old new
    expect_text err 'write one of: campaign:old, benchmark:old'
}

run_tests
