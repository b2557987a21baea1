#!/usr/bin/env bash
# Campaigns on a real two-node Slurm.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lab.sh
. "$VARSCOPE_SOURCE/tests/lab.sh"
lab_requires ssh sshd munged slurmctld slurmd srun
lab_open
lab_start_sshd 2201
lab_ssh_host login 2201
lab_start_slurm

# campaign RUNS SHELL_LINE SYSTEM_KEYS
campaign() {
    wait_for nodes_are_idle
    printf 'name: c\nruns: %s\nwarmup: 0\ncounters: none\nbenchmarks: [{name: b, shell: %s}]\nsystems: [{name: cluster, %s}]\n' \
        "$1" "'$2'" "$3" >c.yaml
}

# No run ends until both nodes have one.
MEET='touch $SLURMD_NODENAME; until [ -e n1 ] && [ -e n2 ]; do sleep 0.02; done'
HOLD='echo >>started; until [ -e go ]; do sleep 0.02; done'
LOGIN="ssh: login, ssh_options: [-F, $LAB/ssh.conf]"

no_jobs() {
    [ -z "$(squeue --noheader --states=pending,running)" ]
}

has_started() {
    [ "$(wc -l <started)" -ge "$1" ]
}

job() {
    varscope status --json c | jq -r '.campaigns[0].nodes[0].job'
}

test_nodes_share_the_runs_and_a_slow_one_is_flagged() {
    campaign 40 "$MEET"'; [ $SLURMD_NODENAME = n1 ] && sleep 0.03 || sleep 0.06' 'slurm: {partition: short, nodes: 2}'
    expect_status 0 varscope run c.yaml
    expect_text out 'The node n2 of cluster stands apart'
    expect_each_run_once 40
    campaign_has c '[.nodes[] | [.node, .stands_apart]] | sort == [["n1", false], ["n2", true]]'
    campaign_has c '[.nodes[].runs] | add == 40'
    no_jobs
    nothing_is_left
}

test_settings_reach_slurm_through_a_login_host() {
    campaign 1 'scontrol show job $SLURM_JOB_ID >job' \
        "$LOGIN, slurm: {partition: urgent, account: 'a b; touch $PWD/injected', constraint: old|new, time: 90s}"
    expect_status 0 varscope run c.yaml
    local setting
    for setting in Partition=urgent 'Account=a b; touch' 'Features=old|new' TimeLimit=00:02:00 OverSubscribe=NO NumNodes=1; do
        expect_text job "$setting"
    done
    [ ! -e injected ]
    no_jobs
}

test_lockstep_on_a_node() {
    campaign 3 'true' 'slurm: {partition: short}'
    sed -i 's/^benchmarks:.*/benchmarks: [{command: echo 1}, {command: echo 2}]/' c.yaml
    expect_status 0 varscope run --json --lockstep c.yaml
    expect_json out '.comparisons[0].lockstep | .rounds == 6 and .unused_because != "fails"'
    no_jobs
}

test_a_refused_job_says_why() {
    campaign 1 true 'slurm: {partition: --help}'
    expect_status 3 varscope run c.yaml
    node_has c cluster '.losses == 1 and (.fault | test("Slurm refuses the job.*nvalid partition"))'
}

test_inside_an_allocation() {
    campaign 6 "$MEET"'; echo $SLURM_JOB_ID >>jobs' 'slurm: {}'
    expect_status 0 salloc --nodes=2 sh -c 'varscope run c.yaml && squeue -h -j $SLURM_JOB_ID -o "%i %T" >after'
    expect_each_run_once 6
    expect_equal "$(sort -u jobs) RUNNING" "$(cat after)"
}

test_a_job_has_the_whole_node() {
    [ "$(nproc)" -ge 2 ] || skip "it takes two CPUs"
    campaign 1 'nproc >cpus' 'slurm: {options: [--mpi, none, --comment=x]}'
    expect_status 0 varscope run c.yaml
    expect_equal "$(cat cpus)" "$(nproc)"
    expect_equal "$(query "SELECT json_extract(record, '$.cpus') FROM machines")" "$(nproc)"
}

test_inside_a_batch_job_that_exports_nothing() {
    campaign 2 'echo "$HOME $(command -v sh)" >seen' 'slurm: {}'
    sbatch --quiet --export=NONE --output=log --wrap \
        "HOME=$HOME $(command -v varscope) run --batch --store store.db c.yaml; echo \$? >status"
    wait_for test -s status
    expect_equal "$(cat status)" 0
    expect_each_run_once 2
    expect_text seen "$HOME /"
}

test_one_look_at_the_queue_serves_all_jobs() {
    mkdir bin
    printf '#!/bin/sh\necho "$*" >>%s/looks\nexec %s "$@"\n' "$PWD" "$(command -v squeue)" >bin/squeue
    chmod +x bin/squeue
    campaign 3 true 'slurm: {nodes: 6, options: [--begin=now+3600]}'
    PATH=$PWD/bin:$PATH varscope run --detach c.yaml >/dev/null
    wait_for campaign_has c '[.nodes[] | select(.reason == "BeginTime").job] | unique | length == 6'
    : >looks
    wait_for test -s looks
    expect_status 0 varscope stop
    expect_equal "$(head -n 1 looks | grep -o 'varscope-[0-9a-f]\{16\}' | wc -l)" 6
    [ "$(wc -l <looks)" -lt 6 ]
    wait_for no_jobs
}

test_an_allocation_that_has_ended() {
    campaign 2 true 'slurm: {nodes: 2}'
    SLURM_JOB_ID=$(salloc --quiet --nodes=2 printenv SLURM_JOB_ID) SLURM_JOB_NUM_NODES=2 expect_status 3 varscope run c.yaml
    campaign_has c '.nodes | all(.losses == 1 and (.fault | test("allocation has ended")))'
    if command -v tmux >/dev/null; then
        trap 'in_tmux kill-server 2>/dev/null || true' EXIT
        in_tmux new-session -d -x 200 -y 50 'TERM=screen-256color varscope'
        wait_for shows '7 System'
        in_tmux send-keys 7
        wait_for shows 'this dashboard runs on'
        expect_equal "$(sed '/this dashboard runs on/q' screen | grep -c 'On cluster, the allocation has ended')" 1
    fi
    expect_status 0 varscope resume c --batch
    expect_each_run_once 2
}

test_queued_jobs_show_and_never_stay_behind() {
    local route
    for route in '' "$LOGIN, "; do
        campaign 3 true "${route}slurm: {nodes: 2, options: [--begin=now+3600]}"
        varscope run --detach c.yaml >/dev/null
        wait_for campaign_has c '[.nodes[] | [.state, .reason]] == [range(2) | ["queued", "BeginTime"]]'
        expect_status 0 varscope status
        expect_text out 'queued: BeginTime'
        kill -9 "$(varscope status --json | jq '.campaigns[0].pid')"
        wait_for no_jobs
        varscope resume c >/dev/null
        wait_for node_has c cluster '.job != null'
        expect_status 0 varscope stop
        wait_for no_jobs
        wait_for nothing_is_left
        rm store.db*
    done
}

test_pause_gives_the_nodes_back_and_stop_cancels() {
    campaign 4 "$HOLD" 'slurm: {nodes: 2}'
    varscope run --detach --cleanup 'echo >>cleaned' c.yaml >/dev/null
    wait_for has_started 2
    expect_status 0 varscope pause
    wait_for no_jobs
    varscope resume >/dev/null
    wait_for has_started 4
    expect_status 0 varscope stop
    no_jobs
    nothing_is_left
    expect_equal "$(wc -l <cleaned)" 4
}

test_a_cancelled_or_preempted_job_is_submitted_again() {
    campaign 5 "$HOLD" 'slurm: {}'
    varscope run --detach c.yaml >/dev/null
    wait_for has_started 1
    scancel "$(job)"
    wait_for node_has c cluster '.losses == 1 and (.fault | test("job was cancelled"))'
    wait_for has_started 2
    srun --quiet --partition=urgent --nodes=2 --exclusive true
    wait_for node_has c cluster '.losses == 2 and (.fault | test("pre-empted"))'
    touch go
    expect_status 0 varscope resume c --batch
    expect_each_run_once 5
    wait_for nothing_is_left
}

test_revisions_are_built_before_the_job() {
    command -v git >/dev/null || skip "git is not installed"
    export XDG_CACHE_HOME=$SCRATCH/cache
    git init -q project && cd project
    printf '#!/bin/sh\necho "old ${SLURM_JOB_ID:+far}" >>%s/seen\n' "$SCRATCH" >bench.in
    git add bench.in && git -c user.name=Test -c user.email=test@example.org commit -qm First
    sed -i s/old/new/ bench.in
    campaign 2 ./bench 'slurm: {}'
    expect_status 0 varscope run --base HEAD --build 'test -z "$(squeue --noheader)" && install bench.in bench' c.yaml
    expect_equal "$(sort ../seen | tr '\n' ,)" "new far,new far,old far,old far,"
}

test_jobs_are_submitted_only_so_often() {
    campaign 5 "$HOLD" 'slurm: {}, retries: 1'
    varscope run --detach c.yaml >/dev/null
    wait_for has_started 1
    kill -9 "$(pgrep -o -x srun)"
    wait_for has_started 2
    scancel "$(job)"
    wait_for campaign_has c '.state == "interrupted" and (.error | test("cluster: the job was cancelled"))'
    expect_equal "$(query 'SELECT count(*) FROM runs')" 0
    no_jobs
    wait_for nothing_is_left
}

run_tests
