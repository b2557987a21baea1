#!/usr/bin/env bash
# A sleep-bound campaign on one node of a real Slurm and on two, from `run` until it returns.
# shellcheck source=tests/lab.sh
. "$VARSCOPE_SOURCE/tests/lab.sh"
lab_requires munged slurmctld slurmd srun
lab_open
lab_start_slurm
enter_scratch
trap leave_scratch EXIT

seconds_on() {
    wait_for nodes_are_idle
    printf 'runs: 70\nbenchmarks: [{command: sleep 0.05}, {command: sleep 0.15}]\nsystems: [{slurm: {nodes: %s}}]\n' "$1" >c.yaml
    local start=$EPOCHREALTIME
    varscope run --batch c.yaml >/dev/null && awk "BEGIN { print $EPOCHREALTIME - $start }"
}

one=$(seconds_on 1)
two=$(seconds_on 2)
echo "one node: $one s; two nodes: $two s"
target "Speed of two nodes, over one" "$(awk "BEGIN { print $one / $two }")" '>=' 1.8
exit "$MISSED"
