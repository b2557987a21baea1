#!/usr/bin/env bash
# Reports on known data.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Evenly spread times in a scrambled order: around 10 ms, in two modes, and with a step halfway.
import_known_runs() {
    awk 'BEGIN {
        print "benchmark,time_ms,cycles"
        for (i = 0; i < 100; i++) {
            noise = (i * 37 % 100) / 1000
            print "steady," 10 + noise "," (i % 2 ? 1000 : "")
            print "two\033[2Jmodes," (i * 61 % 100 < 80 ? 10 : 20) + noise ","
            print "step," (i < 50 ? 10 : 12) + noise ","
        }
    }' | varscope import - --name known >/dev/null
}

test_a_tail_needs_a_run_beyond_it() {
    local case runs
    for case in '19 ' '20 p95' '99 p95' '100 p95 p99'; do
        runs=${case%% *}
        { echo benchmark,time_ms && seq -f 'b,%g' "$runs"; } | varscope import - --name "of$runs" >/dev/null
        for file in out.txt out.md out.html; do
            varscope report "of$runs" --details -o "$file"
            expect_equal "$runs $(grep -oiE '\bp9[59]\b' "$file" | tr P p | sort -u | xargs)" "$case"
        done
    done
    expect_status 0 varscope report of19 --json
    expect_json out '.series[0].p99 - 0.01882 | fabs < 1e-9'
    varscope report of19 -o table.csv
    expect_text table.csv 0.01882
}

test_a_table_is_not_named_after_the_section_before_it() {
    for name in first second; do
        { echo benchmark,time_ms && seq -f "$name,%g" 10; } | varscope import - --name "$name" >/dev/null
    done
    expect_status 0 varscope report -o paper/
    expect_equal "$(cd paper && echo tables/*.md figures/*)" \
        'tables/results-2.md tables/results.md figures/first.svg figures/second.svg'
}

test_json() {
    import_known_runs
    expect_status 0 varscope report --json
    expect_json out '[.series[] | select(.metric == "time").verdict] == ["stable", "stable", "drifting"]'
    expect_json out '.series[0] | (.median - 0.0100495 | fabs) < 1e-9 and (.mean - 0.0100495 | fabs) < 1e-9'
    expect_json out '.series[1] | .metric == "cycles" and .n == 50 and .median == 1000 and .rciw_boot == null'
    expect_json out '[.series[2].modes[].share * 100 | round] == [80, 20]'
    expect_status 0 varscope report --json --metric cycles --threshold 0.01%
    expect_json out '.series[0].verdict == "unstable" and .series[1].rciw_boot == 0'
}

test_text_is_safe_and_fits() {
    import_known_runs
    expect_status 0 varscope report
    expect_text out 'two\x1b[2Jmodes'
    expect_no_text out $'\033'
    expect_text out 'stable, 2 modes'
    [ "$(wc -L <out)" -le 100 ] || fail "a line is too long"
    LC_ALL=C expect_status 0 varscope report
    ! grep -qP '[^\x00-\x7f]' out || fail "not ASCII in the C locale"
}

test_wrong_choices_are_named() {
    import_known_runs
    expect_status 2 varscope report --metric cycle
    expect_text err cycles
    expect_status 2 varscope report --benchmark nothing
    expect_status 2 varscope report --threshold high
}

test_decimal_commas_never_reach_json_or_the_store() {
    localedef -i de_DE -f UTF-8 ./de_DE.UTF-8 2>/dev/null || skip "no German locale source"
    # glibc leaks its copy of LOCPATH.
    german() { env ASAN_OPTIONS=detect_leaks=0 LOCPATH="$SCRATCH" LC_ALL=de_DE.UTF-8 "$@"; }
    expect_equal "$(german locale decimal_point)" ,
    expect_status 0 german varscope run --runs 5 --timeout 10.5s --threshold 2.5% --json 'sleep 0.01'
    expect_json out '.series[0] | .threshold == 2.5 and .min >= 0.01'
    expect_equal "$(german varscope report --json)" "$(varscope report --json)"
}

test_long_names_still_differ_on_a_terminal() {
    local method
    for method in insert remove; do
        seq -f "org.example.collections.CacheBenchmark.$method (concurrencyLevel=default),%g" 3
    done | sed '1i benchmark,time_s' >runs.csv
    varscope import runs.csv
    script -qec 'stty cols 80; varscope report' /dev/null </dev/null | tr -d '\r' | grep 'too few runs' >screen
    expect_equal "$(grep -oE 'insert|remove' screen | xargs)" 'insert remove'
    expect_equal "$(LC_ALL=C.UTF-8 grep -cE '^.{81}' screen)" 0
    varscope report | grep -q 'CacheBenchmark.insert (concurrencyLevel=default) .*too few runs'
}

test_counters_are_listed_if_asked_for_or_alone() {
    printf 'time_s,cycles\n1,7\n2,7\n' >timed.csv
    printf '7,,cycles,1000,12.00,,\n' >untimed.csv
    varscope import timed.csv untimed.csv
    expect_status 0 varscope report timed
    expect_no_text out cycles
    varscope report timed --details | grep -qE 'cycles +2 +7 +100%'
    varscope report untimed | grep -qE 'cycles +1 +7 +12%'
}

test_a_verdict_replaces_the_risk_and_brings_its_advice() {
    printf '%s\n' time_s 1 1 1 1 1.001 2 3 2 1 3 1 2 >runs.csv
    varscope import runs.csv
    expect_status 0 varscope report
    expect_no_text out RISK
    expect_equal "$(grep -c '^  ! A stable result would take about [0-9]* more runs' out)" 1
}

test_a_suite_has_a_summary_and_its_worst_rows_first() {
    awk 'BEGIN {
        print "benchmark,time_ms"
        for (b = 1; b <= 14; b++)
            for (i = 0; i < 20; i++)
                print "b" b "," 10 + (i * 7 % 20) * (b == 9 ? 0.5 : b == 4 ? 0.1 : 0.001)
    }' | varscope import - >/dev/null
    expect_status 0 varscope report
    expect_equal "$(sed -n 3p out)" '14 benchmarks: 2 unstable, 12 stable.'
    expect_equal "$(awk '$1 ~ /^b[0-9]+$/ { print $1 }' out | head -n 4 | xargs)" 'b9 b4 b1 b2'
}

test_a_fall_is_told_by_its_levels() {
    { echo time_ms; seq 36 | sed 's/.*/28.6/'; seq 60 | sed 's/.*/13.8/'; } | varscope import - >/dev/null
    expect_status 0 varscope report
    expect_text out 'fell from 28.6 ms to 13.8 ms at run 37'
    expect_text out 'drifting by 52%'
}

test_an_interval_starts_at_the_fastest_run_or_above() {
    printf '%s\n' time_ms 50.1 50.2 90 50.3 140 | varscope import - >/dev/null
    expect_status 0 varscope report --json
    expect_json out '.series[0] | .ci_low == .min and ((.ci_high - .ci_low) / .median * 100 - .rciw | fabs) < 1e-6'
}

test_a_median_has_the_digits_of_its_interval() {
    { echo time_s; seq 40 | awk '{ print 1.002 + $1 * 7 % 40 * 2e-5 }'; } | varscope import - >/dev/null
    expect_status 0 varscope report
    expect_text out '1.0024 s  1.0022 – 1.0026 s'
}

test_several_systems_are_told_apart() {
    printf 'system,benchmark,time_s\nnear,sort,1\nnear,sort,2\nfar,sort,3\nfar,sort,4\n' >runs.csv
    varscope import runs.csv >/dev/null
    expect_status 0 varscope report
    expect_equal "$(grep -c '^sort on \(near\|far\)$' out)" 2
}

test_every_run_of_a_long_numbered_series_is_read() {
    { echo run,time_s; seq 40001 | awk '{ print $1 "," $1 }'; } | varscope import - >/dev/null
    expect_status 0 varscope report --json
    expect_json out '.series[0] | .n == 40001 and .max == 40001 and (.mean - 20001 | fabs) < 1e-6'
}

test_the_manual_names_every_key() {
    import_known_runs
    varscope run --json --runs 6 true 'sleep 0.01' 'sh -c "exit 1"' >run.json || true
    expect_json run.json '(.comparisons | length) == 1 and (.left_out | length) == 1'
    local key
    for key in $(varscope report --json known | jq -rs 'map(del(.campaigns[].machines) | paths | .[] | strings) | unique[]' - run.json); do
        grep -qE "[\` ]$key(\[\])?[\` ]" "$VARSCOPE_SOURCE/doc/reference/json.md" || fail "json.md lacks $key"
    done
}

test_a_parameter_selects() {
    printf '%s\n' benchmark,time_s 'zip (level=1),1' 'zip (level=9),2' 'tar (level=9),3' | varscope import - >/dev/null
    expect_status 0 varscope report --json --benchmark level=9
    expect_json out '[.series[] | [.median, .parameters]] == [[2, {level: "9"}], [3, {level: "9"}]]'
}

test_figures_in_a_row_agree() {
    awk 'BEGIN {
        print "benchmark,time_ms,faults"
        for (i = 0; i < 100; i++) print "narrow," 250.2 + (i * 37 % 100) / 1000 "," (i % 20 < 9 ? 2 : 1)
        for (i = 0; i < 4; i++) print "few," 10 + i ",1"
    }' | varscope import - >/dev/null
    expect_status 0 varscope report --details
    grep -qE '^  narrow .* 250\.25 ms .* 250\.29 ms ' out || fail "other digits: $(cat out)"
    grep -qE '^  few .* ms +– ' out || fail "percentiles of 4 runs: $(cat out)"
    grep -qE 'mean +250\.25 ms' out || fail "the mean has other digits: $(cat out)"
    grep -qE 'faults +100 +1 ' out || fail "a count is not whole: $(cat out)"
}

run_tests
