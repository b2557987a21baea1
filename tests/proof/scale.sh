# Each job at a large size and at ten times that. Linear growth is 10 times, a sort about 12, and a quadratic loop 100.
# ONLY=job_name picks one.
# shellcheck disable=SC2317 # functions are called by name
# shellcheck shell=bash source=tests/proof/costs.sh
. "$VARSCOPE_SOURCE/tests/proof/costs.sh"

# Below this, a time is mostly the program's start.
FLOOR_S=0.05

table() {
    awk -v benchmarks="$1" -v runs="$2" -v slowness="${3:-1}" 'BEGIN {
        print "benchmark,time_s"
        for (i = 0; i < benchmarks * runs; i++) printf "b%d,%f\n", i % benchmarks, slowness + rand() }'
}

importing() {
    cat >in
    cost varscope import in
}

# with_table BENCHMARKS RUNS ARGUMENT...
with_table() {
    table "$1" "$2" | varscope import - --name a >/dev/null
    table "$1" "$2" 2 | varscope import - --name b >/dev/null
    cost varscope "${@:3}"
}

# Each job takes its size, which is 1000 or 10000.
job_import_csv_rows() { importing < <(table 10 $(($1 * 5))); }
job_import_csv_benchmarks() { importing < <(table $(($1 * 2)) 5); }
job_import_csv_campaigns() { importing < <(echo campaign,benchmark,time_s && repeat "$1" 'c%d,b,1\n'); }
job_import_csv_columns() { importing < <(echo "time_s$(repeat $(($1 / 2)) ',c%d')" && repeat 10 "1$(repeat $(($1 / 2)) ,1)\n"); }
job_import_go() { importing < <(repeat "$1" 'pkg: p\nBenchmarkA%d 1 5 ns/op\n--- FAIL: BenchmarkB%d\n'); }
job_import_perf() { importing < <(repeat $(($1 * 5)) '%d,ns,duration_time,5,100.00,,\n%d,,cycles,5,100.00,,\n'); }
job_import_hyperfine() { importing <<<"{\"results\": [$(repeat "$1" '{"command": "c%d", "times": [1, 2, 3]},')]}"; }
job_import_jmh() {
    importing <<<"[$(repeat "$1" '{"benchmark": "b%d", "mode": "avgt", "primaryMetric": {"scoreUnit": "s/op", "rawData": [[1]]}},')]"
}
job_report_runs() { with_table 1 $(($1 * 20)) report a; }
job_report_benchmarks() { with_table "$1" 10 report a; }
job_report_json() { with_table $(($1 / 5)) 10 report a --json; }
job_report_failures() {
    repeat "$1" 'BenchmarkA 1 5 ns/op\n--- FAIL: BenchmarkB%d\n' | varscope import - >/dev/null
    cost varscope report
}
job_compare_benchmarks() { with_table "$1" 5 compare a b; }
job_compare_runs() { with_table 1 $(($1 * 10)) compare a b; }
job_export() { with_table "$1" 10 export a --format csv; }
job_predict() { with_table $(($1 / 5)) 10 predict a; }

# The supervisor's own time, from the start until it has stored a run of a fifth of the benchmarks.
job_schedule() {
    { printf 'runs: 2\nwarmup: 0\ncounters: none\nbudget: 1h\nbenchmarks:\n' && repeat "$1" '- true %d\n'; } >many.yaml
    cost varscope run --detach many.yaml
    local pid
    pid=$(varscope status --json | jq '.campaigns[0].pid')
    until [ "$(query 'SELECT count(*) FROM runs')" -ge $(($1 / 5)) ]; do
        kill -0 "$pid" || fail "the supervisor has ended"
        sleep 0.1
    done
    CPU_S=$(awk -v start="$CPU_S" -v tick="$(getconf CLK_TCK)" '{ print start + ($14 + $15) / tick }' "/proc/$pid/stat")
    PEAK_MB=$(awk '/^VmHWM/ { print $2 / 1000 }' "/proc/$pid/status")
    varscope stop >/dev/null
}

for job in $(compgen -A function "${ONLY:-job_}"); do
    costs=()
    for size in 1000 10000; do
        rm -f store.db*
        "$job" "$size"
        [ "$STATUS" = 0 ] || fail "$job: $(head -c 300 err)"
        costs+=("$CPU_S" "$PEAK_MB")
    done
    target "${job#job_}: time, ${costs[0]} to ${costs[2]} s" \
        "$(awk "BEGIN { print ${costs[2]} / (${costs[0]} > $FLOOR_S ? ${costs[0]} : $FLOOR_S) }")" '<=' 20
    target "${job#job_}: memory, ${costs[1]%.*} to ${costs[3]%.*} MB" "$(awk "BEGIN { print ${costs[3]} / ${costs[1]} }")" '<=' 10
done
exit "$MISSED"
