# A long campaign with the dashboard open: descriptors and memory of each process, after a warm-up and at the end.
# The benchmarks sleep, so the machine stays nearly idle. MINUTES sets the length.
# shellcheck disable=SC2317 # functions are called by name
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

MINUTES=${MINUTES:-30}
# Allowed growth: SQLite's page cache fills with the samples, and the dashboard holds and sorts each run's metrics.
CACHE_KB=2048
DASHBOARD_BYTES_A_RUN=400

# Visits every screen, and ends on the first.
tour() {
    for key in 2 v v j 3 4 5 6 7 1 j; do
        in_tmux send-keys "$key"
        sleep 1
    done
}

# sample NAME PID: appends the minute, the runs so far, open descriptors and anonymous memory in kB to NAME.samples.
sample() {
    local descriptors=("/proc/$2/fd/"*)
    echo "$minute $runs ${#descriptors[@]} $(awk '/^RssAnon/ { print $2 }' "/proc/$2/status")" >>"$1.samples"
}

# judge NAME BYTES_A_RUN SLACK_KB: compares the least of the last three samples with that of minutes 3 to 5, as a
# sample may fall within a run or a job.
judge() {
    local growth
    read -ra growth < <(awk -v last="$MINUTES" '
        function keep(side, column) { if (!((side, column) in least) || $column < least[side, column]) least[side, column] = $column }
        { for (column = 2; column <= 4; column++) { if ($1 >= 3 && $1 <= 5) keep(0, column); if ($1 > last - 3) keep(1, column) } }
        NF == 4 && $1 == last { for (column = 2; column <= 4; column++) printf "%d ", least[1, column] - least[0, column] }' "$1.samples")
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
for minute in $(seq "$MINUTES"); do
    tour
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
