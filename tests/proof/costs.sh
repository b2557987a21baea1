# What a command costs, for limits.sh and scale.sh.
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# cost COMMAND...: runs it with its data capped at 512 MB, and sets STATUS, CPU_S and PEAK_MB.
# shellcheck disable=SC2034 # the callers read them
cost() {
    STATUS=0
    (ulimit -d 500000 && exec /usr/bin/time -o cost -f '%U %S %M' "$@") >out 2>err </dev/null || STATUS=$?
    read -r CPU_S PEAK_MB < <(awk 'END { print $1 + $2, $3 / 1000 }' cost)
}

# repeat COUNT FORMAT: %d, at most twice, stands for a number from 1.
repeat() {
    awk -v count="$1" -v format="$2" 'BEGIN { for (i = 1; i <= count; i++) printf format, i, i }'
}

# letters MEBIBYTES CHARACTER
letters() {
    head -c "$1M" /dev/zero | tr '\0' "$2"
}

enter_scratch
trap leave_scratch EXIT
