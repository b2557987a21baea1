#!/usr/bin/env bash
# Parameters, kinds and settings as data: where they come from, what they select, and that they come back from a file.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# What the exported JSON says of each benchmark.
identities() {
    varscope export --format json "$@" | jq -c '[.campaigns[].benchmarks[] | [.name, .base_name, .parameters]]'
}

settings() {
    varscope export --format json "$@" | jq -c '.campaigns[0] | [.margin, .seed, .sequential, .by, .against_first]'
}

run_sweep() {
    cat >sweep.yaml <<'END'
parameters: {level: [1, 9]}
runs: {min: 2, max: 3}
counters: none
benchmarks:
  - true {level}
  - {name: echo, command: 'echo {level} {word}', parameters: {word: '=a, b'}}
  - {name: plain, command: 'true'}
END
    expect_status 0 varscope run sweep.yaml "$@"
}

SWEEP='[["true 1","true {level}",{"level":"1"}],["true 9","true {level}",{"level":"9"}],'\
'["echo (level=1)","echo",{"level":"1","word":"=a, b"}],["echo (level=9)","echo",{"level":"9","word":"=a, b"}],["plain",null,{}]]'

test_a_campaigns_parameters_survive_reruns_and_exports() {
    local format
    run_sweep --by level --margin 7.5% --seed 42 --until-decided
    expect_equal "$(identities sweep)" "$SWEEP"
    for format in json csv; do
        varscope export --format $format >sweep.$format
        expect_status 0 varscope import sweep.$format --store $format.db
        expect_equal "$(identities --store $format.db)" "$SWEEP"
    done
    sed '1s/_/ /g; 1s/\b./\U&/g' sweep.csv >restyled.csv
    expect_status 0 varscope import restyled.csv --store restyled.db
    expect_equal "$(identities --store restyled.db)" "$SWEEP"
    expect_text sweep.csv "system,benchmark,benchmark_base_name,parameter_level,parameter_word,run,time_s"
    expect_json sweep.json '.campaigns[0].benchmarks | all(.kind == "command")'
    expect_equal "$(settings --store json.db)" '[7.5,42,true,"level",false]'
    expect_status 0 varscope rerun sweep --batch
    expect_equal "$(identities sweep-2)" "$SWEEP"
    expect_equal "$(settings sweep-2)" '[7.5,42,true,"level",false]'
}

test_a_value_selects() {
    run_sweep
    expect_status 0 varscope compare level=1 level=9 --json
    expect_json out '[.comparisons[] | [.a.benchmark, .b.benchmark]] == [["true 1", "true 9"], ["echo (level=1)", "echo (level=9)"]]'
    expect_status 2 varscope compare level=1 level=8
    expect_text err '"level=8"'
}

test_only_commands_are_rivals_unasked() {
    run_sweep
    expect_equal "$(settings sweep)" '[2,1,false,null,false]'
    run_sweep --against-first
    expect_equal "$(settings sweep)" '[2,1,false,null,true]'
    expect_status 0 varscope run --runs 2 --name typed true 'true 2'
    expect_equal "$(settings typed)" '[2,1,false,null,true]'
}

test_by_needs_a_parameter_with_two_values() {
    expect_status 2 varscope run --parameter level=1,2 --by levl 'true {level}'
    expect_text err '--by: no benchmark has the parameter "levl"; did you mean "level"?'
    expect_status 2 varscope run --parameter level=1 --by level 'true {level}'
    expect_text err 'only one value'
    expect_status 2 varscope run --parameter level=1,2 --by level --against-first 'true {level}'
}

test_go_names_give_parameters() {
    printf 'pkg: a/b\n' >go.txt
    printf '%s\t10\t5 ns/op\n' BenchmarkSort/size=10/fast/by=-1-8 BenchmarkPlain-8 >>go.txt
    expect_status 0 varscope import go.txt
    expect_equal "$(identities)" \
        '[["a/b.BenchmarkSort/size=10/fast/by=-1-8","a/b.BenchmarkSort/fast-8",{"size":"10","by":"-1"}],["a/b.BenchmarkPlain-8",null,{}]]'
    expect_equal "$(varscope export --format json | jq -c '[.campaigns[0].benchmarks[].kind]')" '["go","go"]'
}

test_a_measured_go_benchmark_has_its_own_and_the_campaigns() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=
    printf 'module m\n\ngo 1.19\n' >go.mod
    printf 'package m\nimport "testing"\nfunc BenchmarkA(b *testing.B) { b.Run("range=1-8", func(*testing.B) {}) }\n' >m_test.go
    echo 'benchmarks: [{go: ., env: {GOGC: "{gc}"}, parameters: {gc: [50, 100]}}]' >go.yaml
    expect_status 0 varscope run go.yaml --runs 1 --benchtime 1x --counters none
    expect_equal "$(identities)" '[["m.BenchmarkA/range=1-8 (gc=50)","m.BenchmarkA",{"gc":"50","range":"1-8"}],'\
'["m.BenchmarkA/range=1-8 (gc=100)","m.BenchmarkA",{"gc":"100","range":"1-8"}]]'
}

test_json_of_the_first_release() {
    jq -n '{format: "varscope-runs", version: 1,
        campaigns: [("pr", "pr-2") | {name: ., benchmarks: [{name: "sort (size=1)", system: "lab", command: "sort"}]}],
        runs: [{campaign: "pr", system: "lab", benchmark: "sort (size=1)", outcome: "good", time: 1}]}' >old.json
    expect_status 0 varscope import old.json
    expect_equal "$(identities pr-1)" '[["sort (size=1)","sort",{"size":"1"}]]'
    campaign_has pr '.name == "pr-2"'
}

test_a_counter_that_is_named_like_a_parameter_stays_a_counter() {
    printf 'benchmark,time_s,parameter_count\nm (size=1),1,70\n' >models.csv
    expect_status 0 varscope import models.csv
    varscope export --format csv >again.csv
    expect_status 0 varscope import again.csv --store again.db
    varscope export --format json --store again.db >out
    expect_json out '.runs[0].metrics.parameter_count == 70 and .campaigns[0].benchmarks[0].parameters == {"size": "1"}'
}

test_a_reused_name_means_its_newest_campaign() {
    local time
    for time in 1 2 3; do
        printf 'benchmark,time_s\nsort,%s\n' $time >times.csv
        expect_status 0 varscope import times.csv --name pr
    done
    expect_equal "$(varscope status --json | jq -c '[.campaigns[].name] | sort')" '["pr-1","pr-2","pr-3"]'
    expect_equal "$(varscope report pr --json | jq '.series[0].max')" 3
    expect_equal "$(varscope report pr-1 --json | jq '.series[0].max')" 1
    expect_status 0 varscope compare pr-1 pr --json
    expect_json out '.comparisons[0].b.campaign == "pr-3"'
    expect_status 0 varscope compare pr pr-3 --json
    expect_json out '.comparisons[0] | .a.campaign == "pr-2" and .b.campaign == "pr-3"'
    expect_status 2 varscope rename pr-1 pr

    varscope export --format json >all.json
    expect_status 0 varscope import all.json --store copy.db
    expect_equal "$(varscope report pr --json --store copy.db | jq -r '.campaigns[0].name')" pr-3
    expect_status 0 varscope delete pr --yes
    expect_equal "$(varscope report pr --json | jq '.series[0].max')" 2
}

test_two_files_are_compared_without_the_store() {
    printf 'time_s\n1\n2\n3\n' | tee a.csv >b.csv
    expect_status 0 varscope compare a.csv b.csv
    [ ! -e store.db ] || fail "the store was created"
}

run_tests
