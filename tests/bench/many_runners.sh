#!/usr/bin/env bash
# One supervisor and 200 simulated hosts, each of which offers 10 runs a second, with the stopping rule at work.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

mkdir bin
ln -s "$VARSCOPE_BUILD/tests/bench/simulated_host" bin/ssh
{
    echo 'runs: {min: 500, max: 1000}'
    echo 'benchmarks: [{command: a}, {command: b}]'
    echo 'systems:'
    seq -f '  - {name: host%g, ssh: 127.0.0.1, runner: simulated}' 200
} >many.yaml
PATH=$PWD/bin:$PATH varscope run --detach many.yaml >/dev/null
wait_for campaign_has many 'all(.nodes[]; .runs > 0)'
supervisor=$(varscope status --json | jq '.campaigns[0].pid')

# Seconds, the supervisor's processor seconds, and runs.
snapshot() {
    echo "$EPOCHREALTIME $(awk -v hz="$(getconf CLK_TCK)" '{ print ($14 + $15) / hz }' "/proc/$supervisor/stat")" \
        "$(query 'SELECT count(*) FROM runs')"
}

before=$(snapshot)
sleep 8
read -r rate cores < <(echo "$before $(snapshot)" | awk '{ print ($6 - $3) / ($4 - $1) / 200, ($5 - $2) / ($4 - $1) }')
target "Runs stored a second, for each of 200 runners that offer 10" "$rate" '>=' 9.9
target "Cores that the supervisor takes for that" "$cores" '<=' 0.5
exit "$MISSED"
