#!/usr/bin/env bash
# import and export of the native CSV.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# rows_of TABLE [FLAG...]: imports the table, which printf expands, into a new store, and prints its export.
rows_of() {
    rm -f store.db*
    printf '%b' "$1" >in.csv
    varscope import in.csv "${@:2}" >/dev/null 2>err || fail "refused: $1"$'\n'"$(cat err)"
    varscope export --format csv
}

# expect_times TABLE 'TIME...' [FLAG...]
expect_times() {
    expect_equal "$(rows_of "$1" "${@:3}" | sed 1d | cut -d, -f4 | xargs)" "$2"
}

# expect_refused TABLE MESSAGE [FLAG...]
expect_refused() {
    printf '%b' "$1" >in.csv
    expect_status 2 varscope import in.csv "${@:3}"
    expect_text err "$2"
}

test_tables_as_people_save_them() {
    local table clean=$'system,benchmark,run,time_s,cache_misses\nlab,a,1,1.234,1200\nlab,a,2,0.5,'
    for table in "$clean" \
        '\xef\xbb\xbfsystem,benchmark,run,time_s,cache_misses\r\nlab,a,1,1.234,1200\r\nlab,a,2,0.5,\r\n' \
        'system;benchmark;run;time_s;cache_misses\rlab;a;1;1,234;1.200\rlab;a;2;0,5;\r' \
        'system\tbenchmark\trun\ttime_s\tcache_misses\nlab\ta\t1\t1.234\t1,200\n\t\t\nlab\ta\t2\t0.5\t\n' \
        'Time\nExported,today\n\n System ,BENCHMARK, Run,Time (ms),Cache Misses,\nlab, a ,1,1234,1200,\nlab,a,2.0,500,NA,' \
        'sep=;\n"time";run;system;benchmark;cache_misses\n"0,5 s";2;lab;a\n# slow\n1 234 ms;1;lab;a;1 200\n' \
        'system,benchmark,run,time_us,cache_misses\nlab,a,1,1.234e6,1200\nsystem,benchmark,run,time_us,cache_misses\nlab,a,2,500000,'; do
        expect_equal "$(rows_of "$table")" "$clean"
    done
}

test_a_system_can_be_renamed_but_not_merged() {
    expect_equal "$(rows_of 'system,time_s\na,1\n' --name x --system y | sed 1d)" y,x,1,1
    printf 'system,time_s\na,1\nb,2\n' >two.csv
    expect_status 2 varscope import two.csv --system y
    expect_text err '"a" and "b"'
}

test_only_times_are_needed() {
    expect_equal "$(rows_of 'time_ns\n141\n0\n')" $'system,benchmark,run,time_s\nimported,in,1,1.41e-07\nimported,in,2,0'
    expect_equal "$(rows_of 'time_s\n1\n' --name x --system y | sed 1d)" y,x,1,1
    expect_times 'time_s\n1,5\n2,25\n' '1.5 2.25'
    expect_times 'time\n1m30s\n2 min\n' '90 120'
    expect_times 'name;time\na;0m1,250s\na;1:01.50\n' '1.25 61.5'
}

test_flags_settle_what_is_ambiguous() {
    expect_refused 'time\n\n12\n' 'in.csv:3: "12" in column "time" has no unit; give one with --unit'
    expect_times 'time\n12\n' 0.012 --unit ms
    expect_refused 'time_s\n12\n' 'leave out --unit' --unit ms
    expect_refused 'run;time_s\n1;1.234\n' 'in.csv:2: "1.234" in column "time_s" may have decimals or thousands'
    expect_times 'run;time_s\n1;1.234\n' 1234 --decimal comma
    expect_times 'run;time_s\n1;1.234\n' 1.234 --decimal point
    expect_refused 'time_s,time_ms\n1,2\n' 'in.csv:1: the columns "time_s" and "time_ms" mean the same'
    expect_times 'time_s,time_ms\n1,2\n' 0.002 --ignore time_s
    # A name is no proof of the decimal sign.
    expect_times 'benchmark;time_s\n1.10;1,234\n' 1.234
}

test_mistakes_name_their_row() {
    expect_refused '' 'in.csv: it is empty'
    expect_refused 'a,b\n1,2\n' 'no column seems to hold times'
    expect_refused 'time_s\n' 'there are no runs'
    expect_refused 'benchmark,time_s\r\n"a\nb",1\r\nc,fast\r\n' 'in.csv:4: "fast" in column "time_s" is not a time'
    expect_refused 'time_s\n-1\n' 'in.csv:2: "-1"'
    expect_refused 'time_s\n1e999\n' 'is not a time'
    expect_refused 'benchmark,time_s\na,1,5\n' 'in.csv:2: this row has 3 cells'
    expect_refused 'benchmark,time_s\na,1\nb' 'in.csv:3: this row ends before'
    expect_refused 'benchmark,time_s\n"a,1\nb,2\n' 'in.csv:2: a quotation mark in this row is never closed'
    expect_refused 'benchmark,time_s\n,1\n' 'in.csv:2: this row names no benchmark'
    expect_refused 'benchmark,run,time_s\na,1,1\nb,,1\n' 'in.csv:3: "" in column "run"'
    expect_refused 'time_s,cycles\n1,#REF!\n1,5\n' 'in.csv:2: "#REF!" in column "cycles" is not a number'
    expect_refused 'benchmark,time_s\ncaf\xe9,1\n' 'in.csv:2: this is not UTF-8'
    expect_refused 'benchmark,time_s\na\0,1\n' 'not UTF-8 text'
    expect_refused 'time_s\n1\n' '--measure takes' --measure cv
    expect_status 2 varscope import missing.csv
    expect_status 2 varscope import .
    expect_status 2 varscope import /dev/zero
    expect_equal "$(sqlite3 store.db 'SELECT count(*) FROM campaigns')" 0
}

test_what_is_left_out_is_said() {
    expect_equal "$(rows_of 'time_s,cache,note\n1,warm,x\n,cold,x\n' | sed 1d)" imported,in,1,1
    expect_text err 'The column "cache" holds text'
    expect_text err 'label the runs were left out: note'
    expect_text err '1 row has no time'
}

test_known_counters_get_our_names_and_units() {
    rows_of 'time_s,User (ms),sys_s,maxrss_kb,nvcsw,L1-misses\n1,250,2,3,4,5\n' >/dev/null
    expect_status 0 varscope report --json
    expect_json out '[.series[] | {(.metric): .mean}] | add ==
        {time: 1, user_time: 0.25, system_time: 2, max_rss: 3072, voluntary_switches: 4, "L1-misses": 5}'
}

test_run_column_gives_the_order() {
    { echo benchmark,run,time_s && seq 200 | awk '{ r = $1 * 77 % 200 + 1; print "a," r "," r; print "b," $1 ",1" }'; } >in.csv
    expect_status 0 varscope import --json in.csv
    expect_json out '.imports[0] | .runs == 400 and .benchmarks == 2'
    expect_equal "$(varscope export | awk -F, '$2 == "a" { print $4 }')" "$(seq 200)"
}

test_a_file_is_not_doubled() {
    printf 'time_s\n1\n2\n' >a.csv
    expect_status 0 varscope import a.csv --threshold '5 %' --measure rmad
    varscope import --json - <a.csv >out
    expect_json out '.imports == [{file: "stdin", campaign: "a", benchmarks: 1, runs: 2, already_imported: true}]'
    expect_status 0 varscope report --json
    expect_json out '[.series[] | [.n, .threshold, .measure]] == [[2, 5, "rmad"]] and .campaigns[0].state == "done"'
}

test_all_or_nothing() {
    printf 'time_s\n1\n' >good.csv
    { echo time_s && seq 1000 && echo oops; } >bad.csv
    expect_status 2 varscope import good.csv bad.csv
    expect_text err bad.csv:1002
    expect_equal "$(sqlite3 store.db 'SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM campaigns)')" 0
    expect_status 0 varscope import good.csv
    expect_no_text out already
}

test_export_comes_back_unchanged() {
    cat >first.csv <<'END'
campaign,system,benchmark,run,time_s,round,user_s,"rate (ops/s, higher is better)",round (lower is better),'=x (ms)
one,lab,'=1+1,1,0.30000000000000004,4,1e-300,-2.5,1,2
one,lab,''@a,1,,,0.1,,,
one,lab," a, ""b""; c ",1,1.234,0,,,,
two,lab,'quoted,1,123456789.123,,,,,
END
    expect_status 0 varscope import first.csv
    expect_status 0 varscope export --format csv --output second.csv
    diff first.csv second.csv
    expect_equal "$(sqlite3 store.db 'SELECT name FROM benchmarks ORDER BY id LIMIT 2')" $'=1+1\n\'@a'
    expect_equal "$(varscope export campaign:two two)" $'system,benchmark,run,time_s\nlab,\'quoted,1,123456789.123'
}

test_measured_runs_come_back_unchanged() {
    varscope run --batch --json --runs 3 true 'sleep 0' >before.json
    varscope export >runs.csv
    varscope import --store other.db runs.csv
    varscope export --store other.db | diff runs.csv -
    local view='[.series[] | [.benchmark, .system, .metric, .unit, .n, .mean]] | sort'
    expect_equal "$(varscope report --store other.db --json | jq -c "$view")" "$(jq -c "$view" before.json)"
}

test_names_stay_text_on_a_terminal() {
    rows_of 'benchmark,time_s\n\033[2Jx,1\n' >file.csv
    expect_text file.csv $'\033[2Jx'
    script -qec 'varscope export' /dev/null </dev/null >screen
    expect_text screen '\x1b[2Jx'
}

test_export_mistakes() {
    expect_status 2 varscope export
    rows_of 'time_s\n1\n' >/dev/null
    expect_status 2 varscope export --format xls
    expect_status 2 varscope export nothing
    expect_status 2 varscope export --output store.db
    expect_status 3 varscope export --output /dev/full
    expect_status 0 varscope export
}

# The counts are those of wc and sort on the file.
test_sandmark() {
    local file=$VARSCOPE_SHARED/data/sandmark/stock-4.12.csv.xz
    [ -e "$file" ] || skip 'no public data'
    xz -dc "$file" | varscope import --json - >out
    expect_json out '.imports[0] | .runs == 14976 and .benchmarks == 104'
}

test_a_unit_does_not_change_the_digits() {
    expect_times 'time_ms\n967.18\n2.1\n4100 us\n' '0.96718 0.0021 0.0041'
    expect_times '2.1 ms\n967.18 ms\n' '0.0021 0.96718'
}

# Rows without quotation marks are split apart from the parser, unless they straddle two blocks of the file.
test_plain_and_quoted_rows_read_alike() {
    local ending
    for ending in '\n' '\r\n' '\r'; do
        awk -v e="$ending" 'BEGIN { printf "benchmark,time_s,n%s", e
            for (i = 1; i <= 20000; i++) printf " \tgröße %d\t , %d.5,%s%s", i % 7, i, i % 3 ? i : " ", i % 50 ? e : e e }' >plain.csv
        sed 's/größe [0-9]/"&"/g' plain.csv >quoted.csv
        rm -f store.db*
        varscope import plain.csv quoted.csv
        varscope export plain >plain.out
        varscope export quoted | cmp - plain.out
        expect_equal "$(grep -c '^imported,größe [0-6],' plain.out)" 20000
        printf 'x,oops' >>plain.csv
        expect_status 2 varscope import plain.csv
        expect_text err plain.csv:20402:
    done
}

test_a_run_with_many_counters_takes_no_page_of_its_own() {
    { echo "time_s,$(seq -s, -f c%g 71)" && seq -f "%g,$(seq -s, 71)" 1000; } >wide.csv
    varscope import wide.csv
    [ "$(stat -c %s store.db)" -lt 2000000 ] || fail "$(ls -l store.db)"
}

test_a_column_of_times_by_any_name() {
    local header
    for header in latency_ms exec_time_ms 'Response time [ms]' 'Zeit (ms)' ms ms/op 'ms per call'; do
        expect_times "id,$header,MB/s,items_per_second\n1,5,2,3\n2,7,2,3\n" '0.005 0.007'
        expect_text err "The times are from the column \"$header\""
    done
    expect_times 'start_time,sort_time_us\n17,5\n' 5e-06
    expect_times 'name,latency\na,5 ms\n' 0.005
    expect_times 'Latency, in ms\n5\n7\n' '0.005 0.007'
    expect_refused 'id,MB/s\n1,2\n' 'name one with --time-column'
    expect_refused 'name;gzip (ms);xz (ms)\na;1;2\n' 'in.csv:1: the times may be in "gzip (ms)" or in "xz (ms)"; name the column with --time-column'
    expect_times 'gzip (ms);xz (ms)\n1;2\n' 0.002 --time-column 'XZ ms'
    expect_status 0 varscope import in.csv --time-column 'gzip (ms)'
    expect_no_text out already
    expect_times 'Title\nid,value\n1,5\n' 0.005 --time-column value --unit ms
    expect_times 'time_s,inner_ms\n1,5\n' 0.005 --time-column inner_ms
    expect_refused 'time_s\n1\n' 'in.csv:1: --time-column names "x"' --time-column x
}

test_any_columns_can_name_the_benchmarks() {
    local table='kind,size,time_s\nquick,10,1\nmerge,10,2\nquick,20,3\nquick,10,4\n'
    expect_equal "$(rows_of "$table" --benchmark-column Kind --benchmark-column size | cut -d, -f2-)" \
        $'benchmark,benchmark_base_name,parameter_size,run,time_s\nquick (size=10),quick,10,1,1\nquick (size=10),quick,10,2,4\n'\
$'merge (size=10),merge,10,1,2\nquick (size=20),quick,20,1,3'
    expect_equal "$(rows_of 'algorithm,time_s\nquick,1\n' | sed 1d)" imported,quick,1,1
    expect_refused 'kind,time_s\n,1\n' 'in.csv:2: this row names no benchmark' --benchmark-column kind
}

test_flags_win_over_the_rule_in_our_json() {
    rows_of 'time_s\n1\n' --measure rmad --threshold 7 >/dev/null
    varscope export --output runs.json
    varscope import --store own.db runs.json
    expect_status 0 varscope report --store own.db --json
    expect_json out '.series[0] | .measure == "rmad" and .threshold == 7'
    varscope import --store given.db runs.json --measure rciw_mj --threshold 3%
    expect_status 0 varscope report --store given.db --json
    expect_json out '.series[0] | .measure == "rciw_mj" and .threshold == 3'
}

test_runs_out_of_order_are_all_counted() {
    expect_equal "$(rows_of 'run,time_s,run_failure\n4,4,\n1,1,\n2,,exit 1\n3,3,\n' | cut -d, -f4 | xargs)" 'time_s 1 3 4'
    expect_status 0 varscope report --json
    expect_json out '.campaigns[0].runs == 3 and (.series[0] | .n == 3 and .failed == 1)'
}

run_tests
