#!/bin/bash
# history and note.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
export TZ=UTC

# nights FIRST LAST RUNS FACTOR: four benchmarks with 1% of noise. FACTOR is an awk expression of the night n, the
# benchmark b and the run r. The noise is a fixed sequence, the same in every awk.
nights() {
    awk -v first="$1" -v last="$2" -v runs="$3" 'BEGIN {
        print "campaign,benchmark,revision,date,time_s"
        for (n = first; n <= last; n++) for (b = 1; b <= 4; b++) for (r = 0; r < runs; r++) {
            x = n * 1009 + b * 9176 + r * 131; noise = (x * x % 10007) / 10007 - .5
            printf "n%02d,b%d,c%02d,2026-%02d-%02d,%.6f\n", n, b, n, 3 + n / 28, 1 + n % 28, b * (1 + .02 * noise) * ('"$4"')
        }
    }'
}

test_a_step_has_its_size_and_commits() {
    nights 1 40 1 '(b == 2 && n >= 25 ? 1.1 : 1) * (b == 3 && n >= 12 ? 1.3 : 1) * (b == 1 && n >= 30 ? .5 : 1)' >h.csv
    varscope import h.csv
    expect_status 0 varscope history --json
    expect_json out '[.histories[] | [.benchmark, .changes[].campaign]] == [["b3", "n12"], ["b2", "n25"], ["b1", "n30"], ["b4"]]'
    expect_json out '.histories[1] | .system == "imported" and .metric == "time" and (.points | length) == 40'
    expect_json out '.histories[1].changes[0] | .ci_low < 1.1 and .ci_high > 1.1 and .ci_high < 1.11 and (.ratio - 1.1 | fabs) < .006'
    expect_json out '.histories[1].changes[0] | .old_revision == "c24" and .new_revision == "c25" and .date == "2026-03-26T00:00:00Z"'
    expect_json out '.together == [] and .histories[0].points[0].ci_low == null'
    mv out first
    expect_status 0 varscope history --json
    cmp first out || fail "the cached answer differs"
    expect_status 0 varscope history
    expect_text out '3 of 4 benchmarks changed, 2 for the worse.'
    expect_text out 'c24..c25'
    expect_status 0 varscope history --markdown -o page.html
    expect_text out '| b3'
    expect_text page.html '<svg'
    expect_status 2 varscope history --benchmark b22
    expect_text err 'did you mean "b2"'
}

test_the_cache_follows_the_store() {
    nights 1 20 1 1 >old.csv
    nights 21 30 1 '(b == 2 ? 1.2 : 1)' >new.csv
    varscope import old.csv
    expect_status 0 varscope history --json
    expect_json out '[.histories[].changes[]] == []'
    varscope import new.csv
    varscope history >/dev/null
    varscope delete --yes n21
    expect_status 0 varscope history --json
    expect_json out '[.histories[].changes[].campaign] == ["n22"]'
}

test_points_agree_with_the_report() {
    nights 1 2 12 1 >h.csv
    varscope import h.csv
    varscope report n02 --json | jq '.series[0] | [.median, .ci_low, .ci_high]' >wanted
    expect_status 0 varscope history --json
    expect_json out ".histories[0].points[1] | [[.median, .ci_low, .ci_high], $(cat wanted)] | transpose | all(.[0] - .[1] | fabs < 1e-12)"
    expect_status 0 varscope history
    expect_text out 'Too short a history'
}

# expect_newest_as_reported CAMPAIGN METRIC MEDIAN: the first history ends on the report's figures, near that median.
expect_newest_as_reported() {
    varscope report "$1" --json | jq "[.series[] | select(.metric == \"$2\")][0] | [.median, .ci_low, .ci_high]" >wanted
    expect_json wanted ".[0] / $3 - 1 | fabs < .02"
    expect_status 0 varscope history --metric "$2" --json
    expect_json out ".histories[0].points[-1] | [[.median, .ci_low, .ci_high], $(cat wanted)] | transpose | all(.[0] - .[1] | fabs < 1e-12)"
}

test_points_follow_what_is_left_out() {
    seq 100 | awk 'BEGIN { print "round,time_s" } { print NR "," (NR <= 60 ? 5 : 1) + NR % 3 / 1000 }' >cold.csv
    varscope import cold.csv
    expect_newest_as_reported cold time 5
    varscope leave-out cold --rounds 1-55
    expect_newest_as_reported cold time 1
    varscope leave-out cold --undo
    expect_newest_as_reported cold time 5
    varscope change cold --warmup auto
    expect_newest_as_reported cold time 1
    varscope change cold --warmup none
    expect_newest_as_reported cold time 5
}

test_points_of_samples_agree_with_the_report() {
    cat >c.yaml <<'YAML'
runs: 5
warmup: 0
counters: none
benchmarks:
  - shell: echo >>count; seq "$((5 + 175 * ($(wc -l <count) == 5)))"
    metrics: {t: {pattern: (\d+), take: all}}
YAML
    varscope run c.yaml --name c
    expect_newest_as_reported c t 80.5
}

test_variability_and_modes() {
    nights 1 30 20 '(b == 4 && n >= 16 ? (r % 2 ? 1.1 : .9) : 1)' >h.csv
    expect_status 0 varscope history h.csv --json
    expect_json out '.histories[0] | .benchmark == "b4" and ([.changes[] | [.kind, .campaign, .worse]] == [["spread", "n16", true]])'
    expect_json out '.histories[0].points | .[0].modes == [] and (.[20].modes | length) == 2'
    nights 1 80 1 '(b == 4 && n >= 41 ? 1 + .4 * noise : 1)' >h.csv
    expect_status 0 varscope history h.csv --json
    expect_json out '.histories[0] | .benchmark == "b4" and [.changes[].kind] == ["scatter"]'
}

test_many_move_together_with_the_machine() {
    nights 1 30 1 '(n >= 16 ? 1.2 : 1)' >h.csv
    varscope import h.csv
    query "INSERT INTO machines (campaign, system, node, recorded_us, record) SELECT id, 'imported', 'lab', 0,
           json_object('kernel', iif(name < 'n16', '5.10', '6.1')) FROM campaigns"
    expect_status 0 varscope note n16 'moved <b>racks</b>'
    expect_status 0 varscope history --json
    expect_json out '[.together[] | [.campaign, .moved, .among]] == [["n16", 4, 4]]'
    expect_json out '.histories[0].changes[0] | .note == "moved <b>racks</b>" and (.differences[0].b | contains("6.1"))'
    expect_status 0 varscope history --html
    expect_text out '4 of 4 benchmarks moved together'
    expect_no_text out '<b>racks'
    expect_status 0 varscope note n16 ''
    expect_status 0 varscope note n16
    expect_text out 'n16 has no note.'
}

test_the_gate_allows_each_its_own_spread() {
    local noisy='(b == 1 ? 1 + (n % 2 ? .06 : -.06) : 1)'
    nights 1 21 1 "$noisy" >clean.csv
    expect_status 0 varscope history clean.csv --fail-on-regression
    nights 1 21 1 "$noisy * (b == 2 && n == 21 ? 1.06 : 1)" >bad.csv
    expect_status 1 varscope history bad.csv --fail-on-regression
    expect_text err 'b2 is slower in n21'
    expect_no_text err b1
    expect_status 0 varscope history bad.csv --fail-on-regression --margin 10%
    nights 1 21 1 '(n == 21 ? 1.1 : 1)' >all.csv
    expect_status 1 varscope history all.csv --fail-on-regression
    nights 1 22 1 '(b == 2 && n >= 21 ? 1.1 : 1)' >second.csv
    expect_status 1 varscope history second.csv --fail-on-regression
    nights 1 30 1 '(b == 2 && n >= 21 ? 1.1 : 1)' >settled.csv
    expect_status 0 varscope history settled.csv --fail-on-regression
    grep -v '^n21,b3' clean.csv >gone.csv
    expect_status 1 varscope history gone.csv --fail-on-regression
    expect_text err 'b3 is missing from n21'
    nights 1 3 1 1 >short.csv
    expect_status 1 varscope history short.csv --fail-on-regression
    expect_text err 'too short a history'
    expect_status 0 varscope history short.csv --fail-on-regression --allow-undecided
}

test_a_benchmark_that_never_ran_fails_the_gate() {
    varscope run --name nightly --runs 2 true >/dev/null
    expect_status 3 varscope run --name nightly --runs 2 true false
    expect_status 1 varscope history nightly --fail-on-regression --allow-undecided
    expect_text err 'false failed'
    expect_status 0 varscope history nightly --json
    expect_json out '.histories[] | select(.benchmark == "false") | .points | length == 1'
    expect_status 2 varscope history nightly --metric absent
}

test_revisions_and_dates_make_campaigns() {
    printf 'Benchmark;Revision;Date;time_s\nx;bbb;13/04/2026;2\nx;aaa;12/04/2026;1\nx;bbb;14/04/2026;3\n' >nightly.csv
    printf 'campaign,time_s\nother,1\n' >other.csv
    varscope import nightly.csv other.csv
    expect_status 0 varscope history nightly --json
    expect_json out '[.histories[].points[] | [.campaign, .date[:10], .median]] ==
        [["nightly-aaa", "2026-04-12", 1], ["nightly-bbb", "2026-04-13", 2], ["nightly-bbb.2", "2026-04-14", 3]]'
    printf 'revision,date,time_s\na,03/04/2026,1\n' >either.csv
    expect_status 2 varscope import either.csv
    expect_text err 'could start with the day or the month'
    printf 'revision,date,time_s\na,soon,1\n' >none.csv
    expect_status 2 varscope import none.csv
    expect_text err '"soon" in column "date" is not a date'
}

test_a_note_from_the_start_is_not_repeated() {
    varscope run --batch --runs 3 --name nightly --note 'new rack' true >/dev/null
    varscope rerun --batch nightly >/dev/null
    expect_status 0 varscope history nightly --json
    expect_json out '[.histories[0].points[].note] == ["new rack", null]'
}

# shellcheck disable=SC2016 # the benchmark expands these
test_an_anchor_cancels_the_machine() {
    git init -q .
    echo 'echo "took $(($1 * 100)) s"' >bench
    git add bench
    git -c user.name=a -c user.email=a@example.org commit -qm first
    git tag v1
    echo 'echo "took $(($1 * 150)) s"' >bench
    for speed in 1 2; do
        printf '%s\n' 'name: nightly' 'runs: 5' 'benchmarks:' '  - name: b' "    command: sh bench $speed" \
            "    metrics: {took: {pattern: 'took (\S+)', unit: s}}" >suite.yaml
        varscope run --batch --anchor v1 suite.yaml >/dev/null
    done
    expect_status 0 varscope history nightly --metric took --json
    expect_json out '[.histories[] | .benchmark, .anchor, (.points[] | .median, (.ratio * 100 | round))] == ["b", "v1", 150, 150, 300, 150]'
}

test_nothing_to_show() {
    expect_status 2 varscope history
    expect_text err 'there is no campaign yet'
}

run_tests
