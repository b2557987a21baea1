#!/usr/bin/env bash
# Importing rows that alternate between 1,000 benchmarks, beside the sqlite3 shell's unchecked .import.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap 'rm -f store.db*; leave_scratch' EXIT

# Prints the seconds that a command takes, or nothing if it fails. Its data is capped at 100 MiB.
time_in_100_mebibytes() {
    local TIMEFORMAT=%R
    rm -f store.db*
    { time (ulimit -d 102400 && "$@" >/dev/null 2>&1); } 2>seconds && cat seconds
}

make_rows() {
    awk -v rows="$1" 'BEGIN {
        print "system,benchmark,run,time_s,cycles"
        for (i = 0; i < rows; i++) printf "lab,b%d,%d,%.6f,%d\n", i % 1000, i / 1000, rand(), rand() * 1e9
    }' >runs.csv
}

rows=${VARSCOPE_IMPORT_ROWS:-1000000}
make_rows "$rows"
echo "sqlite3 .import: $(time_in_100_mebibytes sqlite3 store.db '.import --csv runs.csv runs') s"
target "Seconds to import $rows rows, within 100 MiB" "$(time_in_100_mebibytes varscope import runs.csv)" '<=' \
    "$((3 * rows / 1000000))"
exit "$MISSED"
