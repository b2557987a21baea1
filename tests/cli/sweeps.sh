#!/usr/bin/env bash
# Ranges and lists of words, and what reports make of parameters.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

values() {
    varscope run --runs 1 --warmup 0 --counters none --json --parameter "n=$1" 'true {n}' |
        jq -r '[.series[] | select(.metric == "time") | .parameters.n] | join(" ")'
}

test_ranges() {
    expect_equal "$(values '1..3,8')" '1 2 3 8'
    expect_equal "$(values '0.1..0.3 step 0.1')" '0.1 0.2 0.3'
    expect_equal "$(values '1..1000 factor 10')" '1 10 100 1000'
    expect_equal "$(values '1..4 x1.5')" '1 2 3'
    expect_equal "$(values '1..-1')" '1 0 -1'
    expect_equal "$(values '08..10,v1..v2,1.2.3..1.2.4')" '08 09 10 v1..v2 1.2.3..1.2.4'
    local wrong
    for wrong in '1..9 step 0' '0..8 factor 2' '1..8 factor 1' '1..99999999' '1..9 setp 2'; do
        expect_status 2 varscope run --parameter "n=$wrong" 'true {n}'
        expect_text err '--parameter: '
    done
}

test_lists_of_words() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nto=$1; shift; printf "<%%s>" $# "$@" >>"$to"\n' >show
    chmod +x show
    cat >words.yaml <<'END'
runs: 1
warmup: 0
counters: none
parameters: {flags: [[-a, "b c; d"]]}
benchmarks:
  - ./show line {flags}
  - command: [./show, list, "{flags}"]
  - shell: ./show shell {flags} "{flags}"
  - {command: "./show none {nothing}", parameters: {nothing: [[]]}}
END
    expect_status 0 varscope run words.yaml
    expect_status 0 varscope run --runs 1 --warmup 0 --counters none --parameter 'f[]=-a "b c"' './show flag {f}'
    expect_equal "$(cat line list shell none flag)" '<2><-a><b c; d><2><-a><b c; d><3><-a><b c; d><-a b c; d><0><2><-a><b c>'
}

# Go's output, in which level 2 is as fast as level 1 and larger, and level 10 is beaten by level 3 in both.
import_levels() {
    awk 'BEGIN { split("1 2 3 10", level); split("100 100.2 200 400", ns); split("900 950 500 600", size)
        for (run = 0; run < 20; run++) for (i = 1; i <= 4; i++) for (f = 1; f <= 2; f++)
            printf "BenchmarkPack/file=%s/level=%d 100 %.2f ns/op %d B/op\n", f == 1 ? "a" : "b", level[i],
                ns[i] * f * 1.5 ^ (f - 1) + run * (3 + 4 * (i % 2)) % 20 / 5, size[i] * f }' >levels.txt
    varscope import levels.txt >/dev/null
}

order() {
    varscope report --json "$@" | jq -r '[.series[] | select(.metric == "time") | .parameters | .file + .level] | join(" ")'
}

test_sorting_grouping_and_filtering() {
    import_levels
    expect_equal "$(order --sort=-level)" 'a10 b10 a3 b3 a2 b2 a1 b1'
    expect_equal "$(order --sort time)" 'a1 a2 a3 b1 b2 a10 b3 b10'
    expect_equal "$(order --group file --sort B/op)" 'a3 a10 a1 a2 b3 b10 b1 b2'
    expect_equal "$(order --filter 'level>2 file=b')" 'b3 b10'
    expect_equal "$(order --filter 'pack level=1,2 file=a')" 'a1 a2'
    expect_status 0 varscope report --filter file=a --columns B/op --output table.csv
    expect_equal "$(head -5 table.csv | cut -d, -f2 | tail -4 | xargs)" '900 950 500 600'
    expect_status 2 varscope report --sort levle
    expect_text err 'did you mean "level"?'
    expect_status 2 varscope report --group levle
    expect_text err 'did you mean "level"?'
    expect_status 2 varscope report --columns size
    expect_text err 'no run has the metric "size"'
    expect_status 2 varscope report --filter level=7
    expect_text err 'no benchmark matches'
}

test_the_best_its_ties_and_the_front() {
    import_levels
    expect_status 0 varscope report --group file --pareto B/op --json
    expect_json out '[.sweeps[].group] == ["file=a", "file=b"]'
    expect_json out '.sweeps[0] | (.best | endswith("file=a/level=1")) and (.tied | length == 1) and
        [.settings[].standing] == ["best", "tied", "worse", "worse"] and
        [.settings[].pareto.front] == ["on", "near", "on", "behind"] and
        (.settings[2].to_best | .ci_low < 1.982 and 1.982 < .ci_high and .ci_high < 2.05)'
    expect_status 0 varscope report --filter file=a --pareto B/op
    expect_text out 'Best time: level=1, at 102 ns. Cannot be told from it: level=2.'
    expect_text out 'Not beaten in both time and B/op: level=1; level=3.'
    expect_status 0 varscope report --pareto B/op --output plots.svg
    expect_text plots.svg 'Pareto front'
    expect_text plots.svg 'time against level'
    expect_text plots.svg '* may be best'
}

test_speed_up_of_imported_threads() {
    awk 'BEGIN { print "benchmark,benchmark_base_name,parameter_threads,time_s"
        for (run = 0; run < 20; run++) for (t = 1; t <= 4; t *= 2)
            printf "sort %d,sort,%d,%.4f\n", t, t, (0.2 + 0.8 / t) * (1 + run * 7 % 20 / 2000) }' >threads.csv
    varscope import threads.csv >/dev/null
    expect_status 0 varscope report --json
    expect_json out '[.sweeps[0].settings[].speedup.ratio * 100 | round] == [100, 167, 250]'
    expect_status 0 varscope report
    expect_text out 'The greatest speed-up is 2.50×'
    expect_text out 'Speed-up over threads=1'
}

test_a_metric_without_a_direction_has_no_best() {
    awk 'BEGIN { print "benchmark,level,time_s,score"
        for (run = 0; run < 20; run++) for (l = 1; l <= 4; l++) print "z," l "," 1 + run % 3 / 100 "," (l % 4 + 1) * 100 }' >s.csv
    varscope import s.csv --counter-column score >/dev/null
    expect_status 0 varscope report --metric score --json
    expect_json out '.sweeps[0] | .best == null and .tied == [] and all(.settings[]; .standing == null)'
    expect_status 0 varscope report --metric score
    expect_text out 'The score goes from 100 at level=4 to 400 at level=3.'
    expect_status 0 varscope report --pareto score --json
    expect_json out '.sweeps[0].settings | length == 4 and all(.pareto.front == null)'
    expect_status 0 varscope report --pareto score
    expect_text out 'There is no front'
}

# Twelve equal settings in each of 100 sweeps. At 1%, more than four false alarms have a chance of 0.3%.
test_equal_settings_are_seldom_told_apart() {
    awk 'function random() { return (seed = seed * 16807 % 2147483647) / 2147483647 }
        BEGIN { seed = 1; for (s = 0; s < 100; s++) for (n = 0; n < 12; n++) for (run = 0; run < 20; run++)
            printf "BenchmarkS%d/level=%d 1 %.3f ns/op\n", s, n, 100 - 5 * log(random() * random()) }' >equal.txt
    varscope import equal.txt >/dev/null
    expect_status 0 varscope report --json
    expect_json out '(.sweeps | length) == 100 and ([.sweeps[] | select(.tied | length < 11)] | length) <= 4'
}

run_tests
