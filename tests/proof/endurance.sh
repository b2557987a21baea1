# A long campaign with the dashboard open: descriptors and memory of each process, after a warm-up and at the end.
# The benchmarks sleep, so the machine stays nearly idle. MINUTES sets the length.
# shellcheck disable=SC2317 # functions are called by name
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

MINUTES=${MINUTES:-30}
# Allowed growth: SQLite's page cache fills with the samples, and the dashboard holds and sorts each run's metrics.
CACHE_KB=2048
DASHBOARD_BYTES_A_RUN=250

# tour SECONDS: visits every screen for that long, and ends on the first.
tour() {
    for key in 2 v v j 3 4 5 6 7 1 j; do
        in_tmux send-keys "$key"
        sleep "$1"
    done
}

# sample NAME PID: appends the minute, the runs so far, open descriptors and anonymous memory in kB to NAME.samples.
sample() {
    local descriptors=("/proc/$2/fd/"*)
    echo "$minute $runs ${#descriptors[@]} $(awk '/^RssAnon/ { print $2 }' "/proc/$2/status")" >>"$1.samples"
}

# middle NAME COLUMN MINUTE: the median of the three samples up to that minute, as one may fall within a run or a job.
middle() {
    awk -v column="$2" -v last="$3" '$1 > last - 3 && $1 <= last { print $column }' "$1.samples" | sort -n | sed -n 2p
}

# judge NAME BYTES_A_RUN SLACK_KB: compares the last three samples with those of minutes 3 to 5.
judge() {
    local growth=() column
    for column in 2 3 4; do
        growth+=($(($(middle "$1" "$column" "$MINUTES") - $(middle "$1" "$column" 5))))
    done
    sed "s/^/# $1: /" "$1.samples"
    target "$1: growth in descriptors" "${growth[1]}" '<=' 0
    target "$1: growth in kB over ${growth[0]} runs" "${growth[2]}" '<=' $((growth[0] * $2 / 1024 + $3))
}

enter_scratch
trap 'in_tmux kill-server 2>/dev/null; leave_scratch' EXIT
varscope run --detach --name long --runs 1000000 --budget "$((MINUTES + 5))m" --counters software \
    'sleep 0.02' 'sleep 0.03' 'sleep 0.05' >/dev/null || exit
in_tmux new-session -d -x 120 -y 40 'exec env TERM=screen-256color varscope'
wait_for campaign_has long '.runs > 0'
declare -A pids
pids[dashboard]=$(in_tmux display -p '#{pane_pid}')
pids[supervisor]=$(varscope status --json | jq '.campaigns[0].pid')
pids[runner]=$(pgrep -P "$(pgrep -P "${pids[supervisor]}")")

start=$SECONDS
# Each thread of the dashboard's pool connects to the store when it is first needed. Quick keys need them all.
for _ in $(seq 30); do
    tour 0.1
done
for minute in $(seq "$MINUTES"); do
    tour 1
    sleep $((start + minute * 60 - SECONDS))
    runs=$(query 'SELECT count(*) FROM runs')
    for name in "${!pids[@]}"; do
        sample "$name" "${pids[$name]}"
    done
done

echo "# minute, runs, descriptors, kB"
judge dashboard "$DASHBOARD_BYTES_A_RUN" "$CACHE_KB"
judge supervisor 32 "$CACHE_KB"
judge runner 0 0
exit "$MISSED"
