# KILLS times, kill -9 one of a campaign's processes at a random moment: its supervisor, runner, guard or dashboard.
# Each run reports its own serial number as a metric, so that a run that is lost or doubled shows in the store.
# shellcheck disable=SC2317 # functions are called by name
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

KILLS=${KILLS:-200}
RANDOM=${SEED:-1}

open_dashboard() {
    DASHBOARD=$(in_tmux new-window -P -F '#{pane_pid}' 'exec env TERM=screen-256color varscope')
}

# Leaves in $VICTIM the process of that role.
find_victim() {
    VICTIM=$DASHBOARD
    [ "$1" != dashboard ] || return 0
    VICTIM=$(varscope status --json | jq -e '.campaigns[0].pid') || return
    [ "$1" = supervisor ] || VICTIM=$(pgrep -nP "$VICTIM") || return
    [ "$1" != runner ] || VICTIM=$(pgrep -nP "$VICTIM")
}

stored_runs() {
    query 'SELECT benchmark, sequence, hex(readings) FROM runs' | sort
}

has_more_runs_than() {
    [ "$(query 'SELECT count(*) FROM runs WHERE outcome = 0')" -gt "$1" ]
}

a_side_is_stopped() {
    ps -o stat= -p "$(paste -sd, sides)" | grep -q T
}

enter_scratch
trap 'in_tmux kill-server 2>/dev/null; leave_scratch' EXIT
cat >kills.yaml <<'END'
runs: 1000000
warmup: 0
counters: none
budget: none
benchmarks:
  - name: "{pause}"
    shell: sleep {pause}; echo >>launches; wc -l <launches
    parameters: {pause: [0.001, 0.004, 0.01]}
    metrics: {serial: {pattern: '(\d+)'}}
END
varscope run --detach kills.yaml >/dev/null || exit
in_tmux new-session -d -x 120 -y 40 cat
open_dashboard

roles=(supervisor supervisor runner guard dashboard)
declare -A killed
damaged=0 vanished=0
for _ in $(seq "$KILLS"); do
    role=${roles[RANDOM % ${#roles[@]}]}
    wait_for find_victim "$role"
    stored_runs >before
    sleep "$(printf '0.%03d' $((RANDOM % 150)))"
    kill -9 "$VICTIM" || fail "the $role had ended by itself"
    killed[$role]=$((killed[$role] + 1))
    wait_for is_gone "$VICTIM"
    [ "$(query 'PRAGMA integrity_check')" = ok ] || damaged=$((damaged + 1))
    vanished=$((vanished + $(stored_runs | comm -13 - before | wc -l)))
    case $role in
    dashboard) open_dashboard ;;
    supervisor) wait_for campaign_has kills '.pid == null' && varscope resume >/dev/null ;;
    esac
    # A benchmark that loses its runner time after time is taken to be the cause.
    wait_for has_more_runs_than $(($(wc -l <before) + 3))
done
varscope stop >/dev/null

stored=$(query 'SELECT count(*) FROM runs')
varscope export kills --format csv >runs.csv
serials=$(awk -F, 'NR == 1 { while ($column !~ /^serial/ && column <= NF) column++ } NR > 1 { print $column }' runs.csv | sort -u | wc -l)
for role in "${!killed[@]}"; do
    echo "# $role: ${killed[$role]} kills"
done
target "Failed integrity checks" "$damaged" '<=' 0
target "Stored runs that later vanished or changed" "$vanished" '<=' 0
target "Runs doubled or failed, of $stored" $((stored - serials)) '<=' 0
target "Rounds in which a benchmark ran twice" "$(query 'SELECT count(*) - count(DISTINCT benchmark || " " || round) FROM runs')" '<=' 0
target "Runs in progress that were killed, and taken again" $(($(wc -l <launches) - stored)) '<=' $((KILLS - killed[dashboard] + 1))

# The same in lockstep, where one side is always stopped. Each side notes its processes.
cat >lockstep.yaml <<'END'
lockstep: true
margin: 0%
runs: 1000000
counters: none
budget: none
benchmarks:
  - name: "{size}"
    shell: echo $$ >>sides; varscope-workload integer-mix {size} & echo $! >>sides; wait
    parameters: {size: [5000000, 5000001]}
END
varscope delete --yes kills >/dev/null
varscope run --detach lockstep.yaml >/dev/null || exit
left=0
for _ in $(seq $(((KILLS + 3) / 4))); do
    : >sides
    wait_for a_side_is_stopped
    wait_for find_victim runner
    runner=$VICTIM
    find_victim guard
    guard=$VICTIM
    find_victim supervisor
    victims=("$VICTIM" "$guard" "$runner" "$guard $runner" "$VICTIM $guard $runner")
    read -ra victims <<<"${victims[RANDOM % 5]}"
    sides=$(paste -sd, sides)
    kill -9 "${victims[@]}"
    (wait_for is_gone "$sides") || left=$((left + 1))
    [ "${victims[0]}" != "$VICTIM" ] || { wait_for campaign_has lockstep '.pid == null' && varscope resume >/dev/null; }
    # Its ordinary runs go on, so that the kills are not taken for a benchmark's fault.
    wait_for has_more_runs_than $(($(query 'SELECT count(*) FROM runs WHERE outcome = 0') + 2))
done
varscope stop >/dev/null
target "Kills in lockstep that left a process, of $(((KILLS + 3) / 4))" "$left" '<=' 0
target "Lockstep rounds in which a kill passed for a failure" \
    "$(query 'SELECT count(*) FROM lockstep_rounds WHERE a_time_s IS NULL OR b_time_s IS NULL')" '<=' 0
exit "$MISSED"
