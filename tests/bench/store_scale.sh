#!/usr/bin/env bash
# What a command about one campaign costs in a store of 2,000 campaigns of 200 benchmarks, beside a store of 20.
# The figures are CPU time, the least of several tries, so that other work on the machine matters little.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

MANY=${VARSCOPE_CAMPAIGNS:-2000}

# make_store FILE CAMPAIGNS: nightly campaigns n1, n2 and so on. Those of the same number are the same in each store.
make_store() {
    local first
    for first in $(seq 1 500 "$2"); do # a file may have 200,000 benchmarks
        awk -v first="$first" -v last="$2" 'BEGIN {
            srand(first)
            print "campaign,benchmark,time_ms"
            for (c = first; c <= last && c < first + 500; c++) for (b = 1; b <= 200; b++) for (r = 0; r < 10; r++)
                printf "n%d,b%d (size=%d),%.4f\n", c, b / 2 + .5, b % 2 + 1, b * (1 + .02 * (rand() + rand() + rand()))
        }' >nightly.csv
        varscope import nightly.csv --store "$1" >/dev/null || fail "the import failed"
    done
}

# The supervisor is no child of `run`, so that command is timed by the clock.
least_seconds() {
    local TIMEFORMAT='%3U %3S' _
    [ "$1" != run ] || TIMEFORMAT='%3R 0'
    varscope "$@" >/dev/null 2>err || fail "varscope $*: $(cat err)"
    for _ in 1 2 3 4 5; do
        { time varscope "$@" >/dev/null 2>&1; } 2>&1
    done | awk '{ s = $1 + $2 } NR == 1 || s < least { least = s } END { print least }'
}

hold_cost() {
    local few many
    few=$(least_seconds "$@" --store few.db)
    many=$(least_seconds "$@" --store many.db)
    echo "$*: $few s with 20 campaigns, $many s with $MANY"
    target "  The ratio" "$(awk "BEGIN { print $many / $few }")" '<=' 1.5
}

peak_mebibytes() {
    /usr/bin/time -f %M -o peak varscope "$@" >/dev/null && awk '{ print $1 / 1024 }' peak
}

make_store few.db 20
make_store many.db "$MANY"
hold_cost compare n19 n20
hold_cost compare size=1 size=2 --in n20
hold_cost compare 'b1 (size=1)' 'b2 (size=1)'
hold_cost report n20
hold_cost predict n20
hold_cost run --runs 20 --counters none true 'true 2'

# To analyse them all takes minutes, so the reports are held to printing their first campaigns before the last is read.
for command in status 'status --json' 'export --format csv' 'export --format json'; do
    # shellcheck disable=SC2086 # several words
    target "MiB at most in $command, of all $MANY campaigns" "$(peak_mebibytes $command --store many.db)" '<=' 64
done
for command in report 'report --json'; do
    TIMEFORMAT=%3R
    # shellcheck disable=SC2086
    target "Seconds until $command has printed 1,000 lines" \
        "$({ time varscope $command --store many.db | head -n 1000 >/dev/null; } 2>&1)" '<=' 2
done
exit "$MISSED"
