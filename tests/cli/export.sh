#!/bin/bash
# export in every format, the way back through import, and what explains slow runs.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Two modes with a planted cause, names that could be taken for markup, and a failed run.
import_awkward() {
    awk 'BEGIN {
        srand(1)
        print "benchmark,time_ms,round,nivcsw,noise,\"rate (ops/s, higher is better)\",process_number,run_failure"
        split("=1+1;<b>;a|b;\"two\nlines\";a b;a_b", names, ";")
        for (n = 1; n <= 6; n++)
            for (i = 1; i <= 60; i++) {
                slow = n == 1 && rand() < 0.3
                printf "%s,%.4f,%d,%d,%d,%.2f,%s,\n", names[n], (slow ? 20 : 10) + rand() / 2, i, slow ? 28 : 2,
                    1000 * rand(), 100 + rand(), n == 3 ? int((i + 9) / 10) : ""
            }
        print "<b>,,61,,,,,exit 2"
    }' >awkward.csv
    varscope import awkward.csv >/dev/null
}

# A command that fails on its third run, and one that never starts.
measure() {
    cat >mixed.yaml <<'END'
runs: 12
stability: {measure: rmad, threshold: 7%}
benchmarks:
  - name: flaky
    shell: 'echo x >>count; [ "$(wc -l <count)" != 4 ] || { echo "<oops>" >&2; exit 7; }'
  - {name: fine, command: "true"}
  - {name: absent, command: ./no-such-program}
END
    expect_status 3 varscope run --batch mixed.yaml
}

# series_of STORE JQ_FILTER
series_of() {
    varscope report --store "$1" --json | jq -S "[.series[] | $2] | sort_by(.benchmark, .metric)"
}

test_json_comes_back_unchanged() {
    measure
    import_awkward
    varscope export --with-output --output runs.json
    expect_json runs.json '(keys_unsorted[:2] == ["format", "version"]) and (.runs | length) > 380'
    expect_json runs.json 'any(.runs[]; .status == 7 and .output == "<oops>\n" and .started_us > 0 and .machine == 1)'
    varscope import --store other.db runs.json
    diff <(series_of store.db .) <(series_of other.db .)
    varscope export --store other.db --with-output --format json | diff runs.json -
    jq -S . runs.json | varscope import --store sorted.db -
    diff <(series_of store.db '{benchmark, metric, n, failed, mean}') <(series_of sorted.db '{benchmark, metric, n, failed, mean}')
    varscope export --format json mixed | varscope import --name copy -
    campaign_has copy '.runs == 23'
}

test_csv_keeps_failed_runs_and_processes() {
    measure
    import_awkward
    varscope export --output runs.csv
    expect_text runs.csv "'=1+1"
    varscope import --store other.db runs.csv
    local statistics='{campaign, benchmark, system, metric, unit, better, n, failed, mean, median, ci_low, rciw_mj, modes, status: .last_failure.status}'
    diff <(series_of store.db "$statistics") <(series_of other.db "$statistics")
    varscope export --store other.db | diff runs.csv -
    printf 'time_s,run_failure\n1,\n,oops\n' >bad.csv
    expect_status 2 varscope import bad.csv
    expect_text err 'bad.csv:3: "oops"'
}

test_bad_json_stores_nothing() {
    import_awkward
    varscope export --output runs.json
    local edit
    for edit in '.version = 2' '.runs[9].time = "x"' '.runs[9].metrics.other = 1' '.runs[9].machine = 4' \
        '.runs[9].outcome = "odd"' '.runs[9].campaign = "x"' '.runs[9] = 1' '.campaigns += .campaigns' '.runs = 3'; do
        jq "$edit" runs.json >bad.json
        expect_status 2 varscope import --store other.db bad.json
        grep -q '^varscope: bad.json:[0-9]*: ' err || fail "$edit: $(cat err)"
    done
    head -n 100 runs.json >bad.json
    expect_status 2 varscope import --store other.db bad.json
    expect_equal "$(sqlite3 other.db 'SELECT count(*) FROM campaigns')" 0
}

test_go_text() {
    import_awkward
    varscope export --format go >bench.txt
    # The format's grammar: a name whose next letter is a capital, a count, and pairs of a value and a unit.
    expect_equal "$(grep -cP '^Benchmark[A-Z]\S*\t1(\t[-+.e0-9]+ \S+)+$' bench.txt)" 360
    expect_equal "$(grep -v ^Benchmark bench.txt)" 'Unit rate-ops/s better=higher'
    varscope import --store other.db bench.txt
    local times='[.series[] | select(.metric == "time") | [.n, (.mean * 1e12 | round)]]'
    expect_equal "$(varscope report --store other.db --json | jq -c "$times")" "$(varscope report --json | jq -c "$times")"
    expect_equal "$(sqlite3 other.db 'SELECT group_concat(substr(name, 14), " ") FROM (SELECT name FROM benchmarks ORDER BY id)')" '=1+1 <b> a|b two\nlines a_b a_b#01'

    printf 'pkg: example.org/a.b\nBenchmarkX/n=1.5-8\t4711\t12.5 ns/op\t16 B/op\t2 allocs/op\n' >one.txt
    varscope import one.txt
    varscope export --format go one | diff one.txt -
    varscope export --format go one awkward >two.txt
    expect_text two.txt $'BenchmarkX/n=1.5/campaign=one-8\t'
}

test_markdown() {
    import_awkward
    varscope export --output table.md
    expect_text table.md '| \<b\> | 60 |'
    expect_text table.md '| a\|b | 60 |'
    expect_text table.md '| two\\nlines | 60 |'
    expect_text table.md '14 times the involuntary switches'
    expect_no_text table.md Comparison # of unrelated benchmarks
    awk -F, -v OFS=, 'NR > 1 && $2 > 1 && NF == 8 { $2 *= 2 } 1' awkward.csv | varscope import --name slower -
    varscope export --format markdown awkward slower >both.md
    expect_equal "$(grep -c '^### ' both.md)" 3
    grep -q '^| a\\|b .* ×2\.0.* slower' both.md || fail "$(cat both.md)"
}

test_html_in_a_browser() {
    measure
    import_awkward
    varscope export --with-output --output report.html
    expect_equal "$(grep -o '<svg viewBox' report.html | wc -l)" 34
    ! grep -Eiq '<script|<link|src=|url\(|@import|https?:|\b-?(nan|inf)\b' report.html || fail "it is not self-contained, or has no number"

    local browser flags=()
    browser=$(command -v chromium || command -v chromium-browser) || skip "Chromium is not installed"
    [ "$(id -u)" != 0 ] || flags=(--no-sandbox)
    "$browser" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --user-data-dir="$SCRATCH/profile" --enable-logging=stderr \
        "${flags[@]}" --dump-dom "file://$SCRATCH/report.html" >page 2>browser.log || {
        grep -qi sandbox browser.log && skip "Chromium's sandbox cannot start here"
        fail "$(cat browser.log)"
    }
    expect_no_text browser.log CONSOLE # a bad path in an SVG, or a blocked request, is logged there
    expect_equal "$(grep -o '<article' page | wc -l)" 10 # the benchmarks and the machine
    expect_text page '<h3>&lt;b&gt;</h3>'
    expect_text page '<h3>=1+1</h3>'
    expect_text page '<pre>&lt;oops&gt;</pre>'
    expect_text page '14 times the involuntary switches'
}

test_html_of_extremes() {
    printf 'benchmark,time_s,x\none,1,\nzero,0,\nzero,0,\nhuge,1e-9,\nhuge,1e9,\nuntimed,,3\n' >odd.csv
    seq 20000 | awk '{ print "many," 1 + $1 % 97 / 100 "," } $1 < 9 { print "same,2," }' >>odd.csv
    varscope import odd.csv
    varscope export --format html >report.html
    ! grep -Eiq '[^a-z](nan|inf)([^a-z]|[hv][0-9 ])' report.html || fail "a coordinate is no number"
    [ "$(wc -c <report.html)" -lt 80000 ] || fail "the page grows with the runs"
}

test_a_failed_export_leaves_the_file() {
    import_awkward
    mkdir folder
    echo precious >folder/runs.csv
    chmod 600 folder/runs.csv
    ln -s folder/runs.csv link.csv
    cp store.db damaged.db
    sqlite3 damaged.db 'DELETE FROM metrics'
    expect_status 3 varscope export --store damaged.db --output link.csv
    expect_equal "$(ls -A folder) $(cat folder/runs.csv)" 'runs.csv precious'
    varscope export --output link.csv
    expect_equal "$(stat -c %a folder/runs.csv) $(readlink link.csv)" '600 folder/runs.csv'
    expect_text folder/runs.csv time_s
    expect_status 2 varscope export --output nowhere/runs.csv
}

test_what_failed_runs_printed_stays_out() {
    printf 'BenchmarkA\npanic: made-up\n--- FAIL: BenchmarkB\n    b_test.go:9: made-up\nBenchmarkC\t1\t5 ns/op\n' >go.txt
    varscope import go.txt >/dev/null
    cat >secrets.yaml <<'END'
runs: 6
benchmarks:
  - {name: fine, command: "true", cleanup: 'echo "$SECRET" >&2; exit 1'}
  - {name: always, shell: 'echo "connect $SECRET failed" >&2; exit 1'}
  - {name: once, shell: '[ -e seen ] || { touch seen; echo "$SECRET"; echo "$SECRET" >&2; exit 1; }', warmup: 0}
  - {name: unprepared, command: "echo", setup: 'echo "$SECRET" >&2; exit 1'}
END
    SECRET=made-up expect_status 3 varscope run --batch secrets.yaml
    expect_text out made-up
    local format
    for format in html markdown csv json go; do
        varscope export --format "$format" >exported
        expect_no_text exported made-up
        varscope export --format "$format" go secrets >exported
        expect_no_text exported made-up
    done
    for format in html markdown json; do
        varscope export --format "$format" secrets >exported
        expect_text exported 'setup: exit 1'
        varscope export --format "$format" --with-output >exported
        expect_text exported 'connect made-up failed'
    done
}

test_an_extension_is_honoured_or_refused() {
    import_awkward
    expect_status 2 varscope export -o x.png
    expect_text err 'x.png: cannot write a ".png" file'
    expect_status 2 varscope export -o x.dat
    expect_status 2 varscope export --format csv -o x.csv.gz
    expect_status 2 varscope export --format csv -o x.html
    expect_equal "$(echo x.*)" 'x.*'
    mkdir a.b
    varscope export -o a.b/plain
    varscope export --format csv -o x.txt
    varscope export -o X.CSV
    cmp a.b/plain x.txt
    cmp a.b/plain X.CSV
}

test_an_interrupted_export_leaves_no_file() {
    seq 300000 | varscope import - >/dev/null
    mkdir folder
    local pid
    varscope export --output folder/runs.json &
    pid=$!
    until find "/proc/$pid/fd" -lname "$PWD/folder/*" | grep -q .; do
        ! is_gone "$pid" || skip "the export ended before it could be interrupted"
    done
    kill -KILL "$pid"
    wait "$pid" || true
    [ -z "$(ls -A folder)" ] || expect_json folder/runs.json '.runs | length == 300000'
}

test_slow_runs_are_explained() {
    import_awkward
    varscope report --json >report.json
    expect_json report.json '[.series[] | .explanation | values | .counters[] | [.metric, .ratio]] == [["involuntary_switches", 14]]'
    expect_status 0 varscope report
    expect_text out 'Slow runs have 14 times the involuntary switches (28 against 2).'
}

# Every third run fills a large buffer, and sleeps so that a busy machine cannot blur the two modes.
test_a_real_command_is_explained() {
    cat >uneven.sh <<'END'
echo >>count
[ $(($(wc -l <count) % 3)) != 0 ] || { dd if=/dev/zero of=/dev/null bs=32M count=1 && sleep 0.15; }
END
    varscope run --json --runs 36 'sh uneven.sh' >report.json
    expect_json report.json '.series[0].explanation | any(.counters[]; .metric == "max_rss" or .metric == "minor_faults")'
    expect_json report.json '.series[0].explanation | all(.counters[]; .metric | test("time|clock|cycles") | not)'
}

test_json_and_seed_flags() {
    echo 11 15 4 19 6 8 9 14 1 10 13 2 7 18 12 5 3 17 16 20 | varscope import - --measure rciw_boot --threshold 62
    expect_equal "$(varscope export --json)" "$(varscope export --format json)"
    expect_status 2 varscope export --json --format csv
    local seed verdict
    for seed in 1 2 3 4 5 6 7 8; do
        verdict=$(varscope report --json --seed "$seed" | jq -r '.series[0].verdict')
        varscope export --format markdown --seed "$seed" | tee -a all.md | grep " $verdict "
        expect_equal "$(varscope compare campaign:stdin campaign:stdin --json --seed "$seed" | jq -r '.comparisons[0].a.stability')" "$verdict"
    done
    expect_text all.md '✓ stable'
    expect_text all.md '! unstable'
}

test_the_comment_can_be_written_afterwards() {
    varscope run --runs 6 --counters none --markdown true 'sleep 0.01' >printed.md
    expect_text printed.md 'Machine'
    varscope export --output pr.comment.md
    varscope export --format comment --output pr.md
    cmp printed.md pr.comment.md
    cmp printed.md pr.md
}

run_tests
