#!/usr/bin/env bash
# The history of 200 benchmarks over 2,000 campaigns, with one value in each and with ten runs. Each benchmark has a
# step of 5%. The figures are by the clock, so measure on a quiet machine.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

seconds() {
    local TIMEFORMAT=%3R
    { time varscope history "$@" >out 2>err; } 2>&1 || fail "varscope history: $(cat err)"
}

for runs in ${VARSCOPE_RUNS:-1 10}; do
    awk -v runs="$runs" 'BEGIN {
        print "campaign,benchmark,time_ms"
        for (c = 1; c <= 2000; c++) for (b = 1; b <= 200; b++) for (r = 0; r < runs; r++)
            printf "n%d,b%d,%.4f\n", c, b, b * (1 + .02 * (rand() + rand() + rand())) * (c > 9 * b + 20 ? 1.05 : 1)
    }' >nightly.csv
    varscope import nightly.csv --store "$runs.db" >/dev/null || fail "the import failed"
    target "With $runs runs, the first time, in seconds" "$(seconds --store "$runs.db")" '<=' 5
    expect_text out '200 of 200 benchmarks changed'
    target "  After that" "$(seconds --store "$runs.db")" '<=' 0.3
    echo "  As JSON, with all 400,000 points: $(seconds --store "$runs.db" --json) s"
done
exit "${MISSED:-0}"
