#!/usr/bin/env bash
# What the default counters do to the time of programs that make threads, switch often and fork. Short campaigns with
# and without them alternate, in either order, so that drift cancels.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

# median_time COUNTERS WORKLOAD
median_time() {
    varscope run --batch --json --counters "$1" --cpus 0 --runs 13 "varscope-workload $2" 2>/dev/null | jq '.series[0].median'
}

for workload in thread-churn socket-ping-pong fork-and-wait; do
    for pair in $(seq "${PAIRS:-151}"); do
        ((pair % 2)) || without=$(median_time none "$workload")
        with=$(median_time default "$workload")
        ((pair % 2)) && without=$(median_time none "$workload")
        echo "[$with, $without]"
    done | jq -s 'map(.[0] / .[1]) | sort | .[length / 2 | floor]' >ratio
    target "$workload: time with the default counters, over none" "$(cat ratio)" '<=' 1.01
done
exit "$MISSED"
