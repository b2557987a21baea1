#!/usr/bin/env bash
# Other tools' results: small files of each kind, and real ones where they are at hand.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# read_file [FILE] [FLAG...]: leaves the JSON report of a fresh store in the file out.
read_file() {
    rm -f store.db*
    local status=0
    varscope --json "$@" >out 2>err || status=$?
    # As after `run`, 3 stands for a benchmark that failed.
    expect_equal "$status $(cat err)" "$(jq 'if any(.series[]; .verdict == "failed") then 3 else 0 end' out) $(cat err)"
}

# expect_times FILTER JSON: on the list of time series.
expect_times() {
    # jq 1.7 keeps the spelling of a number that it has not computed with.
    local plain='(.. | numbers) |= . + 0'
    expect_equal "$(jq -c "[.series[] | select(.metric == \"time\")] | $1 | $plain" out)" "$(jq -c "$plain" <<<"$2")"
}

# expect_metric NAME CONDITION: on the first series of that metric.
expect_metric() {
    expect_json out "[.series[] | select(.metric == \"$1\")][0] | $2"
}

# expect_refused TEXT: of standard input, with nothing stored.
expect_refused() {
    rm -f store.db*
    cat >in
    expect_status 2 varscope import in
    expect_text err "$1"
    expect_equal "$(varscope status --json | jq -c .campaigns)" '[]'
}

go_output() {
    printf '%s\n' 'goos: linux' 'pkg: example.com/a' \
        $'BenchmarkSum/sha-256-4   \t    100\t      2000 ns/op\t  50.5 MB/s\t  16 B/op' \
        $'BenchmarkSum/sha-256-4   \tdebug: 5' 'BenchmarkFake 1 5 ns/op' $'     100\t      4000 ns/op\t  16 B/op' \
        '--- BENCH: BenchmarkSum/sha-256-4' $'    a_test.go:9: BenchmarkFake\t1\t5 ns/op' \
        $'BenchmarkSum/sha-256-4   \t--- FAIL: BenchmarkSum/sha-256' '--- FAIL: BenchmarkSum/sha-256-4' \
        '--- FAIL: BenchmarkSum' '--- FAIL: BenchmarkBroken' 'PASS' 'pkg: example.com/b' \
        'BenchmarkSum/sha-256-4 100 8000 ns/op'
}

GO_EXPECTED='[["example.com/a.BenchmarkSum/sha-256-4", 2, 1, 3e-6, "pending"], ["example.com/a.BenchmarkBroken", 0, 1, null, "failed"],
    ["example.com/b.BenchmarkSum/sha-256-4", 1, 0, 8e-6, "pending"]]'
GO_FILTER='map([.benchmark, .n, .failed, (.mean | if . then (. * 1e9 | round) / 1e9 else . end), .verdict])'

test_go() {
    go_output | sed 's/$/\r/' | read_file
    expect_times "$GO_FILTER" "$GO_EXPECTED"
    expect_metric MB/s '.n == 1 and .max == 50.5 and .better == "higher"'
    # The same as events, cut in the middle of lines.
    go_output | jq -cRs '. as $text | range(0; length; 7) | {Action: "output", Package: "example.com/a", Output: $text[.:. + 7]}' |
        read_file
    expect_times "$GO_FILTER" "$GO_EXPECTED"
}

test_go_streams_in() {
    mkfifo pipe
    varscope --json --warmup auto <pipe >out &
    exec 3>pipe
    go_output | head -n 3 >&3
    wait_for campaign_has go-test '.state == "running" and .runs == 1'
    expect_status 2 varscope stop go-test
    go_output | tail -n +4 >&3
    exec 3>&-
    wait $! || expect_equal $? 3
    varscope report --json >out
    expect_times "$GO_FILTER" "$GO_EXPECTED"
    expect_json out 'all(.series[] | select(.metric == "time" and .n > 0); .warmup != null)'
    go_output | varscope import --json >out
    expect_json out '.imports[0].already_imported'
}

test_the_dashboard_opens_on_a_stream_and_on_files() {
    go_output >go.txt
    tmux() { command tmux -S tmux.socket "$@"; }
    # shellcheck disable=SC2317 # wait_for calls it
    screen_shows() { tmux capture-pane -p | grep -qF "$1"; }
    trap 'command tmux -S tmux.socket kill-server' EXIT
    tmux new-session -d -x 120 -y 30 \
        '{ head -n 3 go.txt; until [ -e more ]; do sleep 0.05; done; tail -n +4 go.txt; } | varscope; varscope old.txt times.txt; sleep 99'
    wait_for screen_shows '2.00 µs'
    screen_shows '  running  '
    touch more
    wait_for screen_shows Broken
    wait_for screen_shows '  imported  '
    echo 0.25 >times.txt
    echo 0.5 >old.txt
    tmux send-keys q
    wait_for screen_shows '250 ms'
    tmux send-keys 3
    wait_for screen_shows 'A 500 ms'
}

test_hyperfine_2() {
    jq -n 'def run($s; $exit): {time_wall_clock: {value: $s, unit: "second"}, time_user: {value: 0.5, unit: "second"},
            memory_peak_resident: {value: 4096, unit: "byte"}, exit_code: $exit};
        {schema_version: 2, primary_metric: "time_wall_clock", results: [
            {command: "sleep 1", name: "one", measurements: [run(1; 0), run(2; 0), run(3; 0), run(9; 1)]},
            {command: "sleep 2", parameters: {n: {value: "2"}}, measurements: [run(4; 0)]}]}' >new.json
    varscope import new.json >/dev/null
    expect_status 0 varscope report --json
    expect_json out '[.series[] | select(.metric == "time") | [.benchmark, .n, .failed, .max, .parameters]] ==
        [["one", 3, 1, 3, {}], ["sleep 2", 1, 0, 4, {n: "2"}]]'
    expect_json out '[.series[] | select(.metric == "max_rss").max] == [4096, 4096]'
}

test_hyperfine() {
    read_file <<<'{"results": [{"command": "a", "times": [0, 1, 9], "exit_codes": [0, 0, 3]}, {"command": "a", "times": [2]},
        {"command": "b", "times": [1], "exit_codes": [null]}]}'
    expect_times 'map([.benchmark, .n, .failed, .max, .verdict])' \
        '[["a", 2, 1, 1, "pending"], ["a #2", 1, 0, 2, "pending"], ["b", 0, 1, null, "failed"]]'
    expect_refused 'the benchmark "a" has a time that is not a number' <<<'{"results": [{"command": "a", "times": [1, "x"]}]}'
    expect_refused 'in:2: this is not valid JSON' <<<$'{"results": [\n{"command": "a", "times": [1 2]}]}'
}

test_google_benchmark() {
    read_file <<<'{"context": {"host_name": "lab"}, "benchmarks": [
        {"name": "BM_a/8", "run_type": "iteration", "iterations": 9, "real_time": 2, "cpu_time": 1, "time_unit": "ms", "odd": NaN},
        {"name": "BM_a/8", "run_type": "iteration", "error_occurred": true},
        {"name": "BM_a/8_mean", "run_type": "aggregate", "real_time": 2, "time_unit": "ms"}]}'
    expect_json out '[.series[] | [.system, .benchmark, .metric, .n, .failed, .max]]
        == [["lab", "BM_a/8", "time", 1, 1, 0.002], ["lab", "BM_a/8", "cpu_time", 1, 1, 0.001]]'
    expect_refused 'only means' <<<'{"context": {}, "benchmarks": [{"name": "a_mean", "run_type": "aggregate"}]}'
    read_file <<<'{"context": {}, "benchmarks": [{"name": "odd", "run_type": "Iteration ", "real_time": 3, "time_unit": "s"},
        {"name": "odd_cv", "run_type": "AGGREGATE", "real_time": 1, "time_unit": "s"}]}'
    expect_times 'map([.benchmark, .n, .max])' '[["odd", 1, 3]]'
}

test_jmh() {
    read_file <<<'[{"benchmark": "A.m", "mode": "thrpt", "params": {"n": "2", "k": "x"},
          "primaryMetric": {"scoreUnit": "ops/s", "rawData": [[2, 4], [8]]},
          "secondaryMetrics": {"gc": {"scoreUnit": "B/op", "rawData": [[1, 2], [3]]}}},
        {"benchmark": "A.m", "mode": "sample", "primaryMetric": {"scoreUnit": "s/op", "rawDataHistogram": [[[[1, 3], [5, 1]]]]}}]'
    expect_times 'map([.benchmark, .n, .min, .max])' '[["A.m (k=x, n=2, thrpt)", 3, 0.125, 0.5], ["A.m (sample)", 1, 2, 2]]'
    expect_metric throughput '.max == 8 and .better == "higher"'
    expect_metric gc '.mean == 2'
    expect_equal "$(query 'SELECT group_concat(process) FROM runs')" 1,1,2,1
}

test_pyperf() {
    read_file <<<'{"metadata": {"name": "a"}, "benchmarks": [{"runs": [{"warmups": [[1, 9]]}, {"values": [1, 2]}, {"values": [3]}]},
        {"metadata": {"name": "b", "unit": "byte"}, "runs": [{"values": [4096]}]}]}'
    expect_times 'map([.benchmark, .n, .max])' '[["a", 3, 3], ["b", 0, null]]'
    expect_metric memory '.max == 4096 and .unit == "B"'
    expect_equal "$(query 'SELECT group_concat(process) FROM runs WHERE time_s')" 2,2,3
}

test_perf_stat() {
    local run
    for run in 1 3; do
        printf '%s\n' "${run}000000,ns,duration_time,5,100.00,," '14.48,msec,task-clock,7,100.00,0.9,CPUs utilized' \
            '<not supported>,,cycles,0,100.00,,' '900,,cpu/event=1,umask=2/u,7,25.00,,' ',,,,,1.2,per cycle'
    done >perf.csv
    for run in '' 's/\([0-9]\)\.\([0-9]\)/\1,\2/g' 's/,/;/g; s/1;umask/1,umask/; s/\([0-9]\)\.\([0-9]\)/\1,\2/g'; do
        sed "$run" perf.csv | read_file
        expect_json out '[.series[] | [.metric, .n, (.max * 1e6 | round) / 1e6, .coverage]]
            == [["time", 2, 0.003, 1], ["task-clock", 2, 0.01448, 1], ["cpu/event=1,umask=2/u", 2, 900, 0.25]]'
    done
    read_file <<<'{"counter-value" : "7.000000", "unit" : "", "event" : "page-faults", "pcnt-running" : 100.00}'
    expect_json out '.series[0].n == 0 and .series[1].max == 7 and (.campaigns[0].notices[0].text | test("duration_time"))'
    expect_refused 'perf stat -r' <<<'5,,page-faults,0.17%,7,100.00,,'
    expect_refused 'perf stat -I' <<<'     0.100180842,5,,page-faults,7,100.00,,'
    expect_refused 'in:2: this is not' <<<$'# started on Monday\nCPU0,5,,page-faults,7,100.00,,'
}

test_sharp() {
    read_file <<<$'launch_id,repeat,rank,outer_time,inner_time\n12e4,1,0,0.5,0.25\n12e4,1,1,0.5,NA\n12e4,2,0,0.75,0.25'
    expect_json out '[.series[] | [.metric, .unit, .n, .max]] == [["time", "s", 3, 0.75], ["inner_time", "s", 2, 0.25]]'
    read_file <<<$'launch_id,repeat,outer_time,size\na,1,1,10.0\na,2,1,10.0\nb,1,2,20.0\nb,2,2,20.0\nTotal,,6,'
    expect_times 'map([.parameters, .n])' '[[{"size": "10"}, 2], [{"size": "20"}, 2]]'
    read_file <<<$'launch_id,repeat,outer_time\na,1,1\nb,1,2'
    expect_times 'map(.parameters.launch_id)' '["a", "b"]'
}

test_what_tells_results_apart() {
    local row='"name": "a/n:8", "run_type": "iteration", "time_unit": "s", "gain": -inf'
    read_file <<<'{"context": {}, "benchmarks": [{'"$row"', "family_index": 4, "real_time": 1}, {'"$row"', "family_index": 7, "real_time": 2},
        {"name": "b", "run_type": "iteration", "skipped": true}, {"name": "c_mean", "run_name": "c", "run_type": "aggregate"}]}'
    expect_json out '[.series[] | [.parameters, .max]] == [[{n: "8", family: "1"}, 1], [{n: "8", family: "2"}, 2]]'
    expect_text out 'skipped: b.'
    expect_text out 'only aggregates: c.'
    jq -n '{results: [1, 2 | {command: "sha2 -1", times: [.], memory_usage_byte: [5], parameters: {n: tostring}}]}' >old.json
    jq '.results |= .[1:]' old.json >new.json
    varscope compare old.json new.json --json >out
    expect_json out '[.comparisons[] | [.parameters.n, .ratio]] == [["2", 1]]'
    read_file old.json
    expect_json out '[.series[].metric] == ["time", "time"]'
    jq -n '[1, 4 | {benchmark: "m", mode: "thrpt", threads: ., primaryMetric: {scoreUnit: "ops/s", rawData: [[2 * ., 2 * .]]},
        secondaryMetrics: {pause: {scoreUnit: "ms", rawData: [[3]]}}}]' | read_file
    expect_times 'map([.benchmark, .parameters.threads, .max])' '[["m", "1", 0.5], ["m (threads=4)", "4", 0.5]]'
    expect_metric pause '. == null'
    expect_text out 'some iteration: pause.'
}

test_perf_amid_other_output() {
    printf '[ci] %s\n' 'warming, 1,2' '{"own": 1}' 1,,cs,5,100.00,, 7,,faults,5,100.00,, 1,,cs,5,100.00,, 2000,ns,duration_time,5,100.00,, >once
    cat once once once | read_file
    expect_json out '[.series[] | [.metric, .n, .max]] == [["time", 3, 2e-6], ["cs", 3, 1], ["faults", 3, 7]]'
    expect_refused 'in:2: this is not' <<<$'1,,cs,5,100.00,,\n1.0e3,,cs,5.0e0,1.0e2,,'
    expect_refused 'record each run with' <<<$'\n Performance counter stats for \'true\':\n\n  5  faults'
}

test_more_tools() {
    local samples=$VARSCOPE_SOURCE/tests/fuzz/inputs/import file expected
    while read -r file expected; do
        read_file "$samples/$file"
        expect_times 'map([.benchmark, .n, .failed, .max])' "$expected"
    done <<'TABLE'
time.txt [["time", 2, 1, 2.5], ["sleep 3", 1, 0, 3], ["make", 1, 0, 3602]]
pytest-benchmark.json [["t.py::test_a[5]", 2, 0, 0.5]]
criterion.json [["criterion", 2, 0, 0.5]]
criterion.csv [["g/f (value=8)", 2, 0, 0.5]]
benchmarkdotnet.json [["S.T.A (N=5)", 1, 0, 0.5], ["S.T.B", 0, 1, null]]
rebench.data [["A (executor=x)", 2, 0, 0.5], ["A (executor=y)", 1, 0, 1]]
TABLE
    expect_metric max_rss '.n == 1 and .max == 4096'
}

test_json_after_other_text() {
    { echo '[INFO] building' && seq -f 'step %g' 20000 && cat "$VARSCOPE_SOURCE/tests/fuzz/inputs/import/pytest-benchmark.json"; } | read_file
    expect_times 'map([.n, .max])' '[[2, 0.5]]'
}

test_summaries_are_named() {
    expect_refused --export-json <"$VARSCOPE_SOURCE/tests/fuzz/inputs/import/summaries.csv"
    expect_refused --export-json <<<$'| Command | Mean [ms] | Min [ms] | Max [ms] |\n|:--|--:|--:|--:|\n| a | 2.0 ± 0.1 | 1.9 | 2.1 |'
    expect_refused '-rf json' <<<$'"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit"\n"m","avgt",1,5,2,0.1,"ms/op"'
    expect_refused fulljson <<<$'Method;Job;Runtime;IterationTime;Mean;Error;StdDev\nA;Default;.NET 8.0;Default;2.1 ns;0.1 ns;0.1 ns'
    expect_refused fulljson <<<'{"Benchmarks": [{"FullName": "A", "Statistics": {"Mean": 1}}]}'
    expect_refused --benchmark-json <<<'{"machine_info": {}, "benchmarks": [{"fullname": "a", "stats": {"mean": 1}}]}'
    expect_refused 'summaries such as means' <<<$'name,mean_ms,stddev_ms\na,2,0.1'
    read_file in --time-column mean_ms
    expect_times 'map(.max)' '[0.002]'
}

test_numbers() {
    local text
    for text in '0.5\n\n1.5\n' '0.5\r1.5\r' '\xef\xbb\xbf0,5\r\n1,5' '0.5 1.5' '0.5,1.5' '[0.5, 1.5]' '0,5;1,5' '500 ms\n1.5s' \
        '# note\nMy times\n 0.5\n 1.500\n' 'latency (ms)\n500\n1500' '0m0.500s\n0m1.500s' '0m0,500s\n0m1,500s' \
        'elapsed\n0:00.50\n0:01.50' '0:00.50 0:01.50' '0.5s 1.5s'; do
        printf '%b' "$text" | read_file
        expect_times 'map([.n, .min, .max])' '[[2, 0.5, 1.5]]'
    done
    echo 1,500 >numbers
    read_file --unit ms numbers --decimal point
    expect_times 'map(.max)' '[1.5]'
    expect_refused 'in:1: "1,500" may have decimals or thousands' <numbers
    expect_refused 'in:2: "oops" is not a time' <<<$'1\noops'
    expect_refused 'in:1: this line holds more than one time' <<<$'4\t0.5\n2\t0.7'
    expect_refused 'in:1: "12:30" is not a time' <<<$'12:30\n12:31'
    expect_refused 'in:2: "-1" is not a time' <<<$'1\n-1'
}

test_what_would_exhaust_memory() {
    { echo 1 && head -c 17M /dev/zero | tr '\0' 1; } | expect_refused 'a line is longer than 16 MiB'
    { echo '{"results": [{"command": "a", "times": [' && printf '{},%.0s' $(seq 400000); } | expect_refused 'too many values'
}

test_what_is_not_results() {
    echo 'benchmarks: [true]' >c.yaml
    expect_status 2 varscope c.yaml
    expect_text err 'varscope run c.yaml'
    expect_status 2 varscope absent.json
    expect_text err 'absent.json: cannot read it'
    expect_refused 'these formats can be read' <<<'{"some": "thing"}'
}

test_real_files() {
    local folder=$VARSCOPE_SHARED/formats file counts
    [ -d "$folder" ] || skip "no sample files"
    # The file, then how many time series it has, their good runs and their failed runs.
    while read -r file counts; do
        read_file "$folder/$file"
        expect_times "[\"$file\", length, (map(.n) | add), (map(.failed) | add)]" "[\"$file\", $counts]"
    done <<'TABLE'
hyperfine-params.json 3, 90, 0
hyperfine-zero-times.json 1, 30, 0
hyperfine-failed-run.json 1, 9, 1
hyperfine-single-run.json 1, 1, 0
go-stdlib.txt 12, 120, 0
go-custom-metrics.txt 12, 110, 0
go-custom-metrics.jsonl 10, 100, 0
go-logs-and-failure.txt 3, 11, 1
perf-stat-single.csv 1, 0, 0
perf-stat.jsonl 1, 0, 0
perf-stat-append.csv 1, 10, 0
perf-stat-comma-in-event.csv 1, 0, 0
gbench-repetitions.json 2, 6, 0
pyperf-telco.json 1, 120, 0
pyperf-suite-py36.json 3, 180, 0
sharp-sleep_fast.csv 1, 10, 0
TABLE
    read_file "$folder/jmh-params.json"
    expect_times length 37
    read_file "$folder/perf-stat-hw-multiplexed.csv"
    expect_metric instructions '.max == 11651954 and (.coverage * 100 | round) == 11'
    for file in repeat interval de_DE; do
        expect_refused 'not runs' <"$folder/perf-stat-$file.csv"
    done
}

test_go_output_can_state_a_direction() {
    printf 'Unit hits better=higher\nUnit misses/s better=lower\nBenchmarkA\t1\t5 ns/op\t1 hits\t2 misses/s\t3 MB/s\n' | varscope import -
    expect_status 0 varscope report --json
    expect_json out '[.series[] | {(.metric): .better}] | add == {time: "lower", hits: "higher", "misses/s": "lower", "MB/s": "higher", iterations: "unknown"}'
}

run_tests
