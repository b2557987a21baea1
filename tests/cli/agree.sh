#!/bin/bash
# Every output gives the same figures and verdicts: text, JSON, Markdown, HTML, the dashboard, the gates, and
# an export that is imported again.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

export LC_ALL=C.UTF-8

# The campaign "all": on each of two systems, a benchmark for each thing that can go wrong with a figure.
import_all() {
    awk 'function uniform() { state = state * 16807 % 2147483647; return state / 2147483647 }
    function row(name, ms, process, failure) {
        printf "%s,%s,%s,%d,%s,%s,%s\n", place, name, failure ? "" : sprintf("%.4f", ms * scale), i,
            failure ? "" : (uniform() < 0.55 ? 100 : 200), process, failure
    }
    BEGIN {
        state = 12345
        print "system,benchmark,time_ms,round,misses,process_number,run_failure"
        for (scale = 1; scale <= 2; scale++) {
            place = scale == 1 ? "near" : "far"
            for (i = 1; i <= 100; i++) {
                row("steady", 20 + uniform() / 5)
                row("noisy", 20 + 15 * uniform())
                row("step", (i <= 70 ? 20 : 24) + uniform() / 5)
                row("modes", (uniform() < 0.8 ? 20 : 40) + uniform() / 5)
                row("forks", 20 + (int((i + 9) / 10) * 7 % 10) / 2 + uniform() / 50, int((i + 9) / 10))
                row("flaky", 20 + uniform() / 5, "", i % 10 < 3 ? "exit 1" : "")
                row("killed", 20 + uniform() / 5, "", i % 10 < 2 ? "timeout " 0.045 * scale : "")
            }
        }
    }' | varscope import - --name all >/dev/null
}

# A line for each series of `time`: its name and system, its verdict, and the figures of its row in a table.
expected_rows() {
    varscope report --json "$@" | jq -r '.series[] | select(.metric == "time") |
        [.benchmark, .system, .verdict, .n, .failed, (.median, .ci_low, .ci_high, .p95,
            (select(.n + .timed_out >= 100) | .p99) | . * 1000), .rciw] |
        join(" ")'
}

# expect_rows FILE: it has each row of the file `expected`, right to the last digit that it shows.
expect_rows() {
    awk 'NR == FNR { wanted[$1 " " $2] = $0; next }
    {
        gsub(/[|*▸]/, " ")
        if (!(($1 " " $2) in wanted) || $3 !~ /^[0-9]+$/)
            next
        count = split(wanted[$1 " " $2], figures, " ")
        at = 4
        for (i = 3; i <= NF && at <= count; i++) {
            if ($i !~ /^[0-9.]+%?$/)
                continue
            digits = match($i, /\.[0-9]+/) ? RLENGTH - 1 : 0
            if (($i - figures[at++]) ^ 2 > (0.5001 / 10 ^ digits) ^ 2)
                next
        }
        if (at > count && $0 ~ " " figures[3] "([ ,]|$)")
            delete wanted[$1 " " $2]
    }
    END {
        for (name in wanted) { print "no row for: " wanted[name]; missing = 1 }
        exit missing
    }' expected "$1" || fail "$1 disagrees with JSON:"$'\n'"$(cat "$1")"
}

html_rows() {
    tr -d '\n' | sed 's/<tr/\n&/g' | sed -E 's/<\/tr>.*//; s/<[^>]*>/ /g'
}

open_dashboard() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    in_tmux new-session -d -x 200 -y 60 'TERM=screen-256color varscope'
    wait_for shows "q quit"
}

screen_has_rows() {
    in_tmux capture-pane -p >screen && (expect_rows screen)
}

test_the_campaign_has_every_case() {
    import_all
    varscope report --json | jq '[.series[] | select(.metric == "time" and .system == "near")] | INDEX(.benchmark)' >near
    expect_json near 'map_values(.verdict) == {steady: "stable", noisy: "unstable", step: "drifting", modes: "stable",
        forks: "unstable", flaky: "unstable", killed: "unstable"}'
    expect_json near '(.modes.modes | length) == 2 and .flaky.n == 70 and .flaky.failed == 30'
    expect_json near '.killed | .timed_out == 20 and (.p95 - 0.045 | fabs) < 1e-5 and .lower_bounds == ["mean", "sd", "p95", "p99", "max"]'
}

test_failures_are_not_put_down_to_the_machine() {
    import_all
    expect_status 0 varscope report
    expect_text out 'are not stable: 2 change by themselves.'
}

test_a_broken_go_benchmark() {
    printf 'BenchmarkEmpty-2\t1000000000\t0.250%d ns/op\n' 1 2 3 1 2 3 1 2 3 1 | varscope import - --name empty >/dev/null
    expect_status 1 varscope report --json --fail-on-unstable
    expect_json out '.series[0] | .verdict == "broken" and .rciw < 1 and .problems[0].kind == "too_fast"'
    varscope report >text
    varscope export --format markdown >table.md
    varscope export --format html | sed 's/<[^>]*>/ /g' >page
    varscope export --format json | varscope import --store again.db - >/dev/null
    varscope report --store again.db >again
    open_dashboard
    wait_for shows 'too fast to be real'
    local output
    for output in text table.md page again screen; do
        expect_text "$output" 'too fast to be real'
        expect_text "$output" 'empty loop'
        expect_no_text "$output" '✓'
    done
}

test_tables() {
    import_all
    expected_rows >expected
    expect_equal "$(wc -l <expected)" 14
    script -qec 'stty cols 200; varscope report' /dev/null </dev/null | tr -d '\r' >text
    expect_rows text
    varscope export --format markdown >table.md
    expect_rows table.md
    varscope export --format html | html_rows >page
    expect_rows page
    local output
    for output in text table.md page; do
        grep -qE '^[| ]*killed[| ]*near .*≥ 45.0 ms' "$output" || fail "$output shows a bound as a measurement"
    done
    sed -i 's/^step near drifting 100 0 20/step near drifting 100 0 21/' expected
    ! (expect_rows text) 2>/dev/null || fail "a wrong figure would pass"
}

test_the_dashboard() {
    import_all
    expected_rows >expected
    open_dashboard
    wait_for screen_has_rows
}

test_the_stability_gate() {
    import_all
    local name verdicts
    for name in steady noisy step modes forks flaky killed; do
        verdicts=$(expected_rows --benchmark "$name" | cut -d ' ' -f 3 | sort -u)
        expect_status "$([ "$verdicts" = stable ] && echo 0 || echo 1)" \
            varscope report --benchmark "$name" --fail-on-unstable
    done
}

test_exports_imported_again() {
    import_all
    local format figures='[.series[] | del(.last_failure)]'
    for format in json csv; do
        varscope export --format "$format" | varscope import --store "$format.db" --name all - >/dev/null
        diff <(varscope report --json | jq "$figures") <(varscope report --store "$format.db" --json | jq "$figures")
    done
}

test_the_interval_allows_for_drift() {
    import_all
    varscope report --json --benchmark step | jq '.series[0]' >step.json
    expect_json step.json '.ci_low < 0.0202 and .ci_high > 0.024 and .ci_high == .drift.ci_high'
    expect_json step.json '(100 * (.ci_high - .ci_low) / .median - .rciw | fabs) < 1e-9 and .rciw > 10 * .rciw_mj'
}

# The bootstrap's width is so near the limit that the seed decides.
test_every_output_takes_the_seed_of_the_campaign() {
    echo 11 15 4 19 6 8 9 14 1 10 13 2 7 18 12 5 3 17 16 20 | varscope import - --measure rciw_boot --threshold 62
    local seed verdict format
    for seed in 1 2 3 4 5 6 7 8; do
        verdict=$(varscope report --json --seed "$seed" | jq -r '.series[0].verdict' | tee -a verdicts)
        varscope export --json | jq ".campaigns[0].seed = $seed" | varscope import --store "$seed.db" - >/dev/null
        expect_equal "$(varscope report --store "$seed.db" --json | jq -r '.series[0].verdict')" "$verdict"
        expect_status "$([ "$verdict" = stable ] && echo 0 || echo 1)" varscope report --store "$seed.db" --fail-on-unstable
        grep -qE "[✓!] $verdict" out || fail "the text is not $verdict"
        for format in markdown html; do
            varscope export --store "$seed.db" --format "$format" >page
            grep -qE "[✓!] $verdict" page || fail "the $format is not $verdict"
        done
    done
    expect_equal "$(sort -u verdicts | xargs)" 'stable unstable'
}

test_one_estimator() {
    import_all
    varscope report --json --benchmark noisy >report.json
    local median
    median=$(jq '.series[] | select(.metric == "misses" and .system == "near").median | round' report.json)
    [[ $median != 100 && $median != 200 ]] || fail "every estimator would give $median"
    varscope report --benchmark noisy --details >details
    grep -qE "misses +100 +$median " details || fail "$(cat details)"
    varscope report --benchmark noisy --metric misses >metric
    grep -qE "noisy +near +100 +(0 +)?$median " metric || fail "$(cat metric)"

    varscope compare system:near system:far --json | jq '.comparisons[] | select(.benchmark == "noisy")' >compared.json
    jq -s '[(.[0].series[] | select(.metric == "time") | .median, .p95)] ==
        (.[1] | (.quantiles[] | select(.quantile == 0.95)) as $p95 | [.a.median, $p95.a, .b.median, $p95.b])' \
        report.json compared.json >same
    expect_json same .
}

test_run_and_report_answer_alike() {
    varscope run --batch --runs 10 'sleep 0.001' 'sleep 0.2' >run.txt
    expect_text run.txt slower
    varscope report >report.txt
    diff <(head -n 3 run.txt) <(head -n 3 report.txt)
    expect_json <(varscope report --json) '[.comparisons[].verdict] == ["slower"]'
    varscope export --format markdown >table.md
    expect_text table.md slower
    open_dashboard
    in_tmux send-keys 3
    wait_for shows slower
}

# A campaign of one command has no pair of its own, and whatever is said of an earlier one is said everywhere.
test_the_default_pair() {
    varscope run --batch --runs 10 --name before 'sleep 0.001' >/dev/null
    varscope run --batch --runs 10 --name after 'sleep 0.001' --json >run.json
    expect_equal "$(jq -c .comparisons run.json)" "$(varscope report after --json | jq -c .comparisons)"
    open_dashboard
    in_tmux send-keys 3
    if [ "$(jq '.comparisons | length' run.json)" = 0 ]; then
        wait_for shows "othing to compare"
    else
        wait_for shows "A before"
    fi
}

has_two_campaigns() {
    [ "$(query 'SELECT count(*) FROM definitions')" = 2 ]
}

test_a_typed_command_is_split_as_on_the_command_line() {
    echo a >f
    varscope run --batch --runs 5 --name given "grep 'a\\|b' f" >/dev/null
    open_dashboard
    in_tmux send-keys n
    in_tmux send-keys -l "grep 'a\\|b' f"
    in_tmux send-keys Enter
    wait_for has_two_campaigns
    query 'SELECT yaml FROM definitions' | grep -oE '\b(shell|command)"?:' | uniq -c >ways
    expect_equal "$(wc -l <ways)" 1
    expect_text ways command
}

test_more_runs_reach_every_system() {
    printf '%s\n' 'runs: 5' 'systems: [{name: one}, {name: two}]' 'benchmarks: [{name: a, command: "true"}, {name: b, command: "true"}]' >two.yaml
    varscope run --batch two.yaml >/dev/null
    varscope resume two --more 3 --benchmark a --batch --json >out
    expect_json out '[.series[] | select(.metric == "time") | [.benchmark, .n]] | sort == [["a", 8], ["a", 8], ["b", 5], ["b", 5]]'
}

test_more_runs_resume_a_paused_campaign() {
    varscope run --detach --name long --runs 100000 'sleep 0.05' >/dev/null
    wait_for campaign_has long '.runs > 0'
    varscope pause long >/dev/null
    wait_for campaign_has long '.state == "paused"'
    varscope resume long --more 5 >/dev/null
    wait_for campaign_has long '.state == "running"'
    varscope pause long >/dev/null
    open_dashboard
    wait_for shows paused
    in_tmux send-keys + Enter
    wait_for campaign_has long '.state == "running"'
}

# Sixteen benchmarks of 100 runs, each with an exponential tail.
import_tails() {
    awk 'BEGIN {
        state = 12345
        print "benchmark,time_s"
        for (i = 0; i < 1600; i++) {
            state = state * 16807 % 2147483647
            printf "b%d,%.7f\n", 1 + i / 100, (1 + int(i / 100)) * 0.01 * (1 - 0.02 * log(state / 2147483647))
        }
    }' | varscope import - --name tails >/dev/null
}

screen_matches() {
    in_tmux capture-pane -p >screen && grep -qE -- "$1" screen
}

test_a_prediction_has_one_error_everywhere() {
    import_tails
    local ks expected seconds typical off
    read -r ks expected seconds < <(varscope predict --runs 10 --json |
        jq -r '.predictions[0] | "\(.ks) \(.expected_ks) \(.ks_seconds)"' | xargs printf '%.2f %.2f %.2f\n')
    [ "$ks" != "$seconds" ] || fail "the two errors cannot be told apart"
    varscope predict b1 --runs 10 >text
    typical=$(sed -n 's/^p95 is typically within \([0-9.]*\)%\. .*/\1/p' text)
    off=$(sed -n 's/^ *measured .* [-+]\([0-9.]*\)%$/\1/p' text)
    expect_status 0 varscope predict b1 --runs 10 --json
    expect_json out ".predictions[0] | [.p95.typical_error / $typical, (.p95_error | fabs) / $off] | all(. - 1 | fabs < 0.05)"
    open_dashboard
    in_tmux send-keys 4
    wait_for screen_matches "typically within $typical%. Here it is $off%"
    in_tmux send-keys Enter
    wait_for screen_matches "of the shape +$expected +$ks"
    screen_matches "in seconds +[0-9.]+ +$seconds"
}

# With other folds or another seed, the command would find none of the dashboard's work to resume.
test_screen_6_plans_the_study_of_the_command_line() {
    import_tails
    open_dashboard
    in_tmux send-keys 6 Enter
    wait_for shows "16 benchmarks"
    in_tmux send-keys Enter
    wait_for shows knn+pearson
    in_tmux send-keys a
    wait_for shows "Select at least one model"
    in_tmux send-keys j Space
    wait_for shows "this takes"
    in_tmux send-keys Enter
    wait_for shows Recommendation
    expect_status 0 varscope study distribution --models knn+pearson --estimate --json
    expect_json out '.folds_kept > 0 and .folds_left == 0'
}

# Its runs are replaced by ones that are a tenth apart, whatever the machine is doing.
test_the_margin_survives_an_export() {
    printf '%s\n' 'margin: 15%' 'runs: 30' 'benchmarks: [{name: a, command: "true"}, {name: b, command: "true"}]' >margin.yaml
    varscope run --batch margin.yaml >/dev/null
    query 'UPDATE runs SET time_s = 0.018 + 0.002 * benchmark + (sequence * 7 * benchmark % 11) / 1e5'
    varscope export --output runs.json
    varscope import --store other.db runs.json >/dev/null
    local store
    for store in store.db other.db; do
        expect_status 0 varscope compare margin --store "$store" --json --fail-on-regression
        expect_json out '.comparisons[0] | .verdict == "equivalent" and .margin == 15'
    done
}

run_tests
