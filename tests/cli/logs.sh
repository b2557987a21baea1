#!/usr/bin/env bash
# Results amid logs and in compressed files, and the failures in Go's output.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# expect_series STATUS FILE 'NAME GOOD FAILED VERDICT'...: with "-" for any verdict but "failed".
expect_series() {
    rm -f store.db*
    expect_status "$1" varscope --json "$2"
    expect_equal "$(jq -r '.series[] | select(.metric == "time") |
        "\(.benchmark) \(.n) \(.failed) \(if .verdict == "failed" then .verdict else "-" end)"' out)" "$(printf '%s\n' "${@:3}")"
}

# results NAME NANOSECONDS
results() {
    printf "$1"'-4   \t    1000\t  %s ns/op\n' "$2" "$2.1" "$2.2" "$2.3" "$2.4"
}

header() {
    printf '%s\n' 'goos: linux' 'goarch: amd64' "pkg: $1"
}

good_log() {
    header x.org/a && results BenchmarkGet 100 && results BenchmarkPut 200
    printf 'PASS\nok  \tx.org/a\t1.0s\n'
}

# failing_log ENDING
failing_log() {
    header x.org/a && results BenchmarkGet 100
    printf '%b\nexit status 2\nFAIL\tx.org/a\t1.0s\nFAIL\n' "$1"
}

test_a_crash_belongs_to_its_benchmark() {
    local get='x.org/a.BenchmarkGet-4 5 0 -' ending gate
    good_log >good.txt
    for ending in 'BenchmarkPut-4   \tpanic: oh\n\ngoroutine 1 [running]:' 'BenchmarkPut-4   \tsignal: killed' \
        'BenchmarkPut-4   \tSIGQUIT: quit\n*** Test killed with quit: ran too long (11m0s).' 'BenchmarkPut-4   \tbye'; do
        failing_log "$ending" >bad.txt
        expect_series 3 bad.txt "$get" 'x.org/a.BenchmarkPut-4 0 1 failed'
    done
    # In its first run a benchmark has not been named yet.
    for ending in 'panic: oh\n\ngoroutine 1 [running]:\nx.org/a.BenchmarkPut.func1(0x1)' '--- FAIL: BenchmarkPut\nFAIL'; do
        failing_log "$ending" >bad.txt
        expect_series 3 bad.txt "$get" 'x.org/a.BenchmarkPut 0 1 failed'
        for gate in regression unstable; do
            expect_status 1 varscope compare good.txt bad.txt "--fail-on-$gate" --allow-undecided
            expect_text err 'BenchmarkPut in bad'
        done
    done
    for ending in 'BenchmarkGet-4   \tfatal error: out of memory' '--- FAIL: BenchmarkGet\nFAIL'; do
        failing_log "$ending" >bad.txt
        expect_series 3 bad.txt 'x.org/a.BenchmarkGet-4 5 1 failed'
    done
}

test_other_failures_belong_to_the_package() {
    { good_log && printf '# x.org/b\nb.go:1:1: oops\nFAIL\tx.org/b [build failed]\nFAIL\n'; } >log
    expect_series 3 log 'x.org/a.BenchmarkGet-4 5 0 -' 'x.org/a.BenchmarkPut-4 5 0 -' 'x.org/b 0 1 failed'
    expect_text err 'build failed'
    expect_status 1 varscope import log --fail-on-regression
    { results BenchmarkGet 100 && echo FAIL; } >log
    expect_series 3 log 'BenchmarkGet-4 5 0 -' 'go test 0 1 failed'
    { echo 'panic: only a print' && results BenchmarkGet 100 && printf -- '--- SKIP: BenchmarkPut\nPASS\n'; } >log
    expect_series 0 log 'BenchmarkGet-4 5 0 -'
    expect_text out 'skipped: BenchmarkPut'
}

test_configuration_tells_series_apart() {
    { echo 'commit: a' && echo 'date: 2026-01-01' && good_log; } >old.txt
    { echo 'commit: b' && echo 'date: 2026-01-02' && good_log; } >new.txt
    cat old.txt new.txt | grep -v Put >both.txt
    expect_series 0 both.txt 'x.org/a.BenchmarkGet-4 (commit=a) 5 0 -' 'x.org/a.BenchmarkGet-4 (commit=b) 5 0 -'
    expect_json out '[.series[] | select(.metric == "time")][1].parameters == {commit: "b"}'
    expect_status 0 varscope compare old.txt new.txt --json
    expect_json out '[.comparisons[].ratio] == [1, 1]'
    { cat old.txt && echo 'go: downloading x' && sed 's/01-01/01-02/' old.txt; } | grep -v Put >again.txt
    expect_series 0 again.txt 'x.org/a.BenchmarkGet-4 10 0 -'
    printf 'BenchmarkA 1 %s ns/op\nok  \t%s\t1s\n' 1 one 9 two 1 one >bare.txt
    expect_series 0 bare.txt 'one.BenchmarkA 2 0 -' 'two.BenchmarkA 1 0 -'
}

test_results_are_found_in_any_log() {
    local edit
    # shellcheck disable=SC2016 # sed's own $
    for edit in 's/^/2026-01-02T03:04:05.678Z /' 's/^/    /' 's/^/bench-1  | /' 's/^/[job 7]\t/' 's/\t/ /g' \
        's/.*/\x1b[31m&\x1b[0m/' 's/ /\xc2\xa0/g' 's/^Bench/  &/' '1e seq -f "step %g took its time" 9000' \
        '1e echo name,time_s; seq -f a,%g 20000'; do
        failing_log 'BenchmarkPut-4   \tpanic: oh' | sed "$edit" >log
        expect_series 3 log 'x.org/a.BenchmarkGet-4 5 0 -' 'x.org/a.BenchmarkPut-4 0 1 failed'
    done
    printf 'BenchmarkA\t100 0.5 sec/op\nBenchmarkB 100\t2 ns/op\n' >log
    expect_series 0 log 'BenchmarkA 1 0 -' 'BenchmarkB 1 0 -'
    expect_json out '[.series[] | select(.metric == "time").max] == [0.5, 2e-9]'
    expect_status 2 varscope import log --unit ms
    expect_text err 'no use for --unit'
}

test_compressed_files() {
    local tool
    good_log >runs.txt
    for tool in gzip xz zstd bzip2; do
        command -v "$tool" >/dev/null || continue
        "$tool" -c runs.txt >packed
        expect_series 0 packed 'x.org/a.BenchmarkGet-4 5 0 -' 'x.org/a.BenchmarkPut-4 5 0 -'
        varscope import --json <runs.txt >out
        expect_json out '.imports[0].already_imported'
        varscope compare runs.txt - <packed >out
        head -c -30 packed >short
        expect_status 2 varscope import short
        expect_text err 'cannot unpack it'
    done
    echo 'benchmarks: [true]' | gzip >plan.yaml.gz
    expect_status 0 varscope run plan.yaml.gz --runs 1 --batch
    campaign_has plan '.runs == 1'
    { echo '#' && head -c 2M /dev/zero; } | gzip >plan.yaml.gz
    expect_status 2 varscope run plan.yaml.gz
    head -c 65M /dev/zero | tr '\0' 1 | gzip -1 >long.gz
    expect_status 2 varscope import long.gz
    expect_text err 'a line is longer than'
}

test_a_rate_is_better_when_higher_and_a_gate_asks_about_the_rest() {
    local unit
    results BenchmarkGet 100 | awk '{ print $0, 120 + NR / 10, "UNIT" }' >old
    for unit in fps qps Mbps GFLOPS rows/ms MB/s hits; do
        sed "s|UNIT|$unit|" old >old.txt
        sed 's/ 120\./ 60./' old.txt >new.txt
        expect_status 1 varscope compare old.txt new.txt --metric "$unit" --fail-on-regression --json
        [ "$unit" = hits ] || expect_json out '.comparisons[0] | .better == "higher" and .verdict == "slower"'
    done
    expect_json out '.comparisons[0] | .better == "unknown" and .verdict == "changed"'
    expect_text err '--better higher or --better lower'
    expect_status 0 varscope compare old.txt new.txt --metric hits --fail-on-regression --better lower
    expect_status 1 varscope compare old.txt new.txt --metric hits --fail-on-regression --better higher
    expect_text err worse
    varscope import old.txt
    for unit in csv json; do
        varscope export --format "$unit" | varscope import --store "$unit.db"
        expect_status 0 varscope export --format csv --store "$unit.db"
        expect_text out 'neither is better'
    done
}

run_tests
