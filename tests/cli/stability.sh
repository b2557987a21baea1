#!/usr/bin/env bash
# Predictions of instability, in scan, report, run and train.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

unset GOFLAGS GOPATH GOMODCACHE GOWORK GOOS GOARCH CGO_ENABLED
export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build

# A module in ./m with two pairs of like benchmarks. Its "testing" is left unresolved, which is quicker to scan.
make_module() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
    mkdir m
    echo 'module example.org/m' >m/go.mod
    cat >m/m_test.go <<'END'
package m
func spawn() { c := make(chan int); for i := 0; i < 9; i++ { go func() { c <- 1 }() }; <-c }
func BenchmarkSpawnSmall(b *testing.B) { for i := 0; i < b.N; i++ { spawn() } }
func BenchmarkSpawnLarge(b *testing.B) { for i := 0; i < b.N; i++ { spawn() } }
func BenchmarkAddOne(b *testing.B) { for i := 0; i < b.N; i++ { _ = 1 } }
func BenchmarkAddTwo(b *testing.B) { for i := 0; i < b.N; i++ { _ = 2 } }
END
}

# import_runs RUNS NAME=SPREAD...: times of about 1 s that scatter by that share.
import_runs() {
    printf '%s\n' "${@:2}" | awk -F= -v runs="$1" 'BEGIN { print "benchmark,time_s" }
        { for (i = 0; i < runs; i++) print $1 "," 1 + $2 * (i * i * 17 % 31 + i % 2 * 3) / 31 }' >runs.csv
    expect_status 0 varscope import runs.csv
}

test_scan_from_source_alone() {
    make_module
    expect_status 0 varscope scan m --json
    [ ! -e store.db ] || fail "scan made a store"
    expect_json out '[.benchmarks[].p_unstable] | . == (sort | reverse) and all(. > 0 and . < 1)'
    expect_json out '.benchmarks | all(.prediction.level == "source" and .prediction.held_out.auc < 0.75 and .measured == null)'
    expect_json out '[.benchmarks[].reasons[].places[]] | length > 0 and all(.file == "m_test.go" and .line > 1)'
    mv out at-3
    expect_status 0 varscope scan m --json --threshold 7%
    expect_json out ".benchmarks[0].p_unstable < $(jq '.benchmarks[0].p_unstable' at-3)"
    expect_status 0 varscope scan m
    expect_text out 'weak hint'
    expect_text out 'a prediction, not a measurement'
}

test_scan_learns_from_the_store() {
    make_module
    import_runs 30 example.org/m.BenchmarkSpawnSmall/a-2=0.001 example.org/m.BenchmarkSpawnSmall/b-2=0.5 \
        example.org/m.BenchmarkAddOne-2=0.001 other.org/m.BenchmarkAddTwo=0.5
    expect_status 0 varscope scan m --json
    jq 'INDEX(.benchmarks[]; .name[9:])' out >by-name
    expect_status 0 varscope scan m
    expect_text out 'Most like it: BenchmarkSpawn'
    expect_json by-name '.SpawnLarge.p_unstable > 3 * .AddTwo.p_unstable and .AddTwo.measured == null'
    expect_json by-name '.SpawnLarge.prediction | .level == "project" and .peers == 3 and .held_out.auc > 0.9'
    expect_json by-name '.SpawnSmall | .prediction.peers == 1 and (.measured.benchmark | endswith("/b-2"))'
    expect_json by-name '.AddOne.measured.verdict == "stable"'
    expect_status 0 varscope scan m --json --match SpawnLarge
    expect_json out ".benchmarks[0].p_unstable == $(jq .SpawnLarge.p_unstable by-name)"
}

test_the_measurement_leads() {
    make_module
    import_runs 30 example.org/m.BenchmarkSpawnSmall=0.001 example.org/m.BenchmarkAddOne=0.5
    expect_status 1 varscope scan m --json --max-risk 99%
    expect_text err 'above 99%: BenchmarkAddOne'
    expect_json out '.benchmarks | .[0].name == "BenchmarkAddOne" and .[3].name == "BenchmarkSpawnSmall"'
    expect_status 0 varscope scan m --max-risk 0 --match SpawnSmall
    grep -qE 'stable, [0-9.]+% +[-–] +SpawnSmall' out || fail "$(cat out)"
}

# with_waits SHARE: the exported runs, of which those that took longer spent that share of it waiting for a CPU.
with_waits() {
    jq --argjson share "$1" '.runs |= map(. + {probes: {on_cpu: (1 - $share * (1 - 1 / .time)), waited: ($share * (1 - 1 / .time))}})' runs.json
}

test_a_noisy_machine_raises_no_risk() {
    make_module
    varscope scan m --json >unmeasured
    import_runs 30 example.org/m.BenchmarkSpawnSmall=0.5 example.org/m.BenchmarkAddOne=0.5
    varscope export --format json >runs.json
    local risk='.benchmarks[] | select(.name == "BenchmarkAddTwo") | .p_unstable'
    with_waits 0 | varscope import --store quiet.db -
    expect_status 1 varscope scan m --store quiet.db --json --max-risk 99%
    expect_json out "($risk) > 2 * $(jq "$risk" unmeasured)"
    with_waits 1 | varscope import --store noisy.db -
    expect_status 0 varscope scan m --store noisy.db --json --max-risk 99%
    expect_equal "$(jq "$risk" out)" "$(jq "$risk" unmeasured)"
    expect_json out '[.benchmarks[].measured | values | .noisy_machine] == [true, true]'
}

test_the_papers_layout() {
    make_module
    import_runs 12 example.org/m.BenchmarkAddOne=0.5
    expect_status 0 varscope scan m --format csv
    local published=$VARSCOPE_SHARED/data/go-stability/variabilities_30_iterations.csv
    [ ! -e "$published" ] || expect_equal "$(head -n 1 out)" "$(head -n 1 "$published" | tr -d '\r')"
    expect_equal "$(awk -F, '{ print NF }' out | uniq -c | xargs)" '5 128'
    expect_text out 'example.org/m,/m_test.go/BenchmarkAddTwo,30,,,,,,,,'
    local mean
    mean=$(awk -F, 'NR > 1 && NR < 12 { sum += $2 } END { printf "%.0f", sum / 10 * 1e6 }' runs.csv)
    expect_equal "$(awk -F, '/AddOne/ { printf "%d %.0f", $3, $4 / 1e3 }' out)" "10 $mean"
}

test_editor_lines_and_gate() {
    make_module
    expect_status 0 varscope scan m --format editor
    expect_equal "$(grep -cE '^m/m_test.go:[3-6]: Benchmark.* chance .* AUC' out)" 4
    expect_status 0 varscope scan m --format editor --max-risk 99%
    expect_equal "$(cat out)" ""
    expect_status 1 varscope scan m --max-risk 0
    expect_text err '4 benchmarks have a risk above 0%'
}

test_bad_flags_and_models() {
    expect_status 2 varscope scan --threshold 20
    expect_text err 'from 1% to 10%'
    expect_status 2 varscope scan --max-risk 0.5
    expect_text err '50%'
    expect_status 2 varscope scan --format xml
    local model=$VARSCOPE_SOURCE/data/models/stability.model
    head -c 9000 "$model" >short
    expect_status 2 varscope scan --model short
    expect_text err 'short: the model is damaged'
    { head -n 1 "$model" && printf '\2' && tail -c 99 "$model"; } >newer
    expect_status 2 varscope scan --model newer
    expect_text err 'newer: a newer varscope'
    expect_status 2 varscope scan --model "$VARSCOPE_SOURCE/data/models/distribution.model"
    expect_text err 'not a stability model'
    expect_status 2 varscope run --predicted-unstable skip --threshold 0.5% true
    expect_text err 'from 1% to 10%'
}

test_report_predicts_only_from_few_runs() {
    import_runs 8 steady=0.001 noisy=0.6
    import_runs 30 long=0.6
    expect_status 0 varscope report --json
    expect_json out 'INDEX(.series[]; .benchmark) | .steady.p_unstable < 0.05 and .noisy.p_unstable > 0.7
        and .noisy.prediction.level == "first_runs" and .long.p_unstable == null'
    expect_status 0 varscope report runs-1
    expect_text out 'RISK is a prediction'
    expect_status 0 varscope report runs-2
    expect_no_text out RISK
    query 'UPDATE benchmarks SET stop_reason = NULL'
    expect_status 0 varscope report runs-2 --json
    expect_json out '.series[0] | .stop_reason == null and .p_unstable == null'
}

test_train_from_the_store() {
    import_runs 30 one=0.1
    expect_status 2 varscope train stability --output model
    expect_text err 'training needs 20 benchmarks'
    import_runs 30 calm{1..15}=0.001 wild{1..15}=0.5
    expect_status 2 varscope train stability --output runs.csv
    expect_status 0 varscope train stability --output model --json
    expect_json out '.benchmarks == 31 and (.held_out | all(.level == "first_runs"))'
    expect_status 2 varscope scan --model model
    expect_text err 'no source features'
    expect_status 2 varscope train stability --method rf --output model
    expect_text err 'leave out --method'
    expect_status 2 varscope train stability runs.csv --output model
    expect_text err 'the table needs project_name'
    expect_status 0 varscope train stability --output model
    expect_text out make-default
    expect_status 0 varscope study stability --split random --models first_runs --make-default first_runs
}

test_train_from_published_layout() {
    local table=$VARSCOPE_SHARED/data/go-stability/variabilities_30_iterations.csv
    [ -r "$table" ] || skip "the published data is absent"
    make_module
    head -n 150 "$table" >table.csv
    expect_status 0 varscope train stability table.csv --output model
    expect_text out 'Trained on 149 benchmarks'
    expect_status 0 varscope scan m --model model --json
    expect_json out '.model == "model" and .benchmarks[0].p_unstable > 0'

    # A tree is right about all that it has seen, so a high score would not be a held-out one.
    expect_status 0 varscope train stability table.csv --method dt --output model --json
    expect_json out '.classifier == "dt" and .classifier_auc > 0 and .classifier_auc < 0.8'
    expect_status 0 varscope scan m --model model --json
    expect_json out '.classifier == "dt"'
    expect_status 2 varscope train stability table.csv --method prior --output model
    expect_text err 'choose one of: own, nb'
}

# Its runs take 10, 40, 70... ms longer in turn.
# shellcheck disable=SC2016
NOISY='echo >>count; sleep 0.0$(($(wc -l <count) % 3 * 3 + 1))'

test_campaign_skips_after_five_runs() {
    expect_status 0 varscope run --json --shell --predicted-unstable skip "$NOISY"
    expect_json out '.series[0] | .n == 5 and .verdict == "pending" and .stop_reason == "predicted_unstable"'
    expect_json out '.campaigns[0].notices | any(.topic == "prediction" and (.text | test("first five runs")))'
    expect_status 0 varscope resume --more 2 --batch --json
    expect_json out '.series[0] | .n == 7 and .verdict != "pending"'
}

test_campaign_gives_more_runs() {
    expect_status 0 varscope run --json --shell --runs 5 --predicted-unstable more "$NOISY"
    expect_json out '.series[0].n == 15'
    expect_status 0 varscope run --json --shell --runs 5 --predicted-unstable more --max-risk 100% "$NOISY"
    expect_json out '.series[0].n == 5'
}

test_go_campaign_keeps_source_and_skips_by_it() {
    make_module
    printf '%s\n' 'package m' 'import "testing"' 'func BenchmarkIdle(b *testing.B) { for i := 0; i < b.N; i++ {} }' >m/m_test.go
    cd m
    expect_status 0 varscope run --json --predicted-unstable skip --max-risk 0 ./...
    expect_json out '.series[0] | .n == 0 and .verdict == "pending" and .stop_reason == "predicted_unstable"'
    expect_equal "$(query 'SELECT project, function, file FROM sources')" 'example.org/m|BenchmarkIdle|m_test.go'
}

run_tests
