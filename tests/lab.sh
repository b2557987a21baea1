# A private lab for tests and benchmarks: a real sshd and a real two-node Slurm, on loopback in network, mount
# and process namespaces of their own. No service of the machine is touched, and whatever is left dies with the
# script. Source this instead of lib.sh.
# shellcheck shell=bash

# lab_requires PROGRAM...: enters the namespaces, or ends the script as skipped.
lab_requires() {
    local program reason='' namespaces=(unshare --net --mount --pid --fork --mount-proc --kill-child)
    PATH=$PATH:/usr/sbin:/sbin
    [ -z "${LAB_ENTERED:-}" ] || return 0
    for program in ip unshare "$@"; do
        command -v "$program" >/dev/null || reason="$program is not installed"
    done
    [ -n "$reason" ] || { [ "$(id -u)" = 0 ] && "${namespaces[@]}" true 2>/dev/null; } ||
        reason="it takes root, and the right to make namespaces"
    [ -z "$reason" ] || {
        echo "1..0 # SKIP skipped: $reason"
        exit 0
    }
    local folder status=0
    folder=$(mktemp -d) || exit
    LAB_ENTERED=$folder "${namespaces[@]}" bash "$0" || status=$?
    rmdir "$folder"
    exit "$status"
}

# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Slurm's controller cannot resolve its own address with 127.0.0.1 alone.
lab_open() {
    LAB=$LAB_ENTERED
    mount -t tmpfs lab "$LAB"
    mount -t tmpfs lab /run
    ip link set lo up
    ip address add 127.0.0.2/8 dev lo
    mkdir "$LAB/home" "$LAB/tmp" "$LAB/far-tmp" "$LAB/apart"
    export TMPDIR=$LAB/tmp SLURM_CONF=$LAB/slurm.conf
    unset SSH_AUTH_SOCK SLURM_JOB_ID
}

# lab_start_sshd PORT [LINE...]: its sessions have a home folder of their own, and do not see $LAB/apart.
lab_start_sshd() {
    local port=$1
    shift
    mkdir -p /run/sshd
    [ -e "$LAB/key" ] || ssh-keygen -q -t ed25519 -N '' -f "$LAB/key"
    [ -e "$LAB/host_key" ] || ssh-keygen -q -t ed25519 -N '' -f "$LAB/host_key"
    echo "[127.0.0.1]:$port $(cat "$LAB/host_key.pub")" >>"$LAB/known_hosts"
    printf '%s\n' "$@" "ListenAddress 127.0.0.1:$port" "HostKey $LAB/host_key" "AuthorizedKeysFile $LAB/key.pub" \
        "PidFile $LAB/sshd-$port.pid" 'UsePAM no' 'StrictModes no' 'PasswordAuthentication no' 'PermitUserRC no' \
        'KexAlgorithms curve25519-sha256' \
        "SetEnv HOME=$LAB/home TMPDIR=$LAB/far-tmp SLURM_CONF=$SLURM_CONF" >"$LAB/sshd-$port.conf"
    # shellcheck disable=SC2016 # the inner shell's
    unshare --mount sh -c 'mount -t tmpfs lab "$0/apart" && exec "$1" -f "$2"' \
        "$LAB" "$(command -v sshd)" "$LAB/sshd-$port.conf"
    wait_for test -s "$LAB/sshd-$port.pid"
}

# lab_ssh_host NAME PORT [LINE...]: a host for `ssh -F $LAB/ssh.conf`.
lab_ssh_host() {
    printf '%s\n' "Host $1" "${@:3}" 'HostName 127.0.0.1' "Port $2" "IdentityFile $LAB/key" 'IdentitiesOnly yes' \
        'IdentityAgent none' "UserKnownHostsFile $LAB/known_hosts" 'GlobalKnownHostsFile none' \
        'UpdateHostKeys no' >>"$LAB/ssh.conf"
}

# system NAME [KEYS]: one entry of `systems`, for the host of that name.
system() {
    echo "{name: $1, ssh: $1, ssh_options: [-F, $LAB/ssh.conf], ${2:-}}"
}

lab_start_slurm() {
    mkdir "$LAB/munge" "$LAB/state" "$LAB/spool-n1" "$LAB/spool-n2"
    head -c 128 /dev/urandom >"$LAB/munge/key"
    chmod 600 "$LAB/munge/key"
    munged --force --key-file "$LAB/munge/key" --socket "$LAB/munge/socket" --pid-file "$LAB/munge/pid" \
        --log-file "$LAB/munge/log" --seed-file "$LAB/munge/seed"
    cat >"$SLURM_CONF" <<CONF
ClusterName=lab
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$LAB/munge/socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
TaskPlugin=task/affinity
MpiDefault=none
MailProg=/bin/true
KillWait=3
ReturnToService=2
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
SchedulerParameters=sched_interval=1,sched_min_interval=0
StateSaveLocation=$LAB/state
SlurmdSpoolDir=$LAB/spool-%n
SlurmctldPidFile=$LAB/slurmctld.pid
SlurmdPidFile=$LAB/slurmd-%n.pid
SlurmctldLogFile=$LAB/slurmctld.log
SlurmdLogFile=$LAB/slurmd-%n.log
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=$(nproc --all) Features=old
NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=$(nproc --all) Features=new
PartitionName=short Nodes=n1,n2 Default=YES PriorityTier=1
PartitionName=urgent Nodes=n1,n2 PriorityTier=2
CONF
    slurmctld -c
    slurmd -N n1
    slurmd -N n2
    wait_for nodes_are_idle
}

nodes_are_idle() {
    [ "$(sinfo --noheader --partition=short --format='%D %T')" = '2 idle' ]
}

# Only this lab's processes are visible here.
leftovers() {
    pgrep --list-name --runstates D,R,S,T 'varscope-|^srun$|^ssh$' || true
    find "$LAB/tmp" "$LAB/far-tmp" -maxdepth 1 -name 'varscope-on-*'
}

nothing_is_left() {
    [ -z "$(leftovers | tee >(cat >&2))" ]
}

# node_has CAMPAIGN SYSTEM JQ_CONDITION: for some node of that system.
node_has() {
    campaign_has "$1" "any(.nodes[] | select(.system == \"$2\"); $3)"
}

# expect_each_run_once N: every benchmark has N good runs, each of a round of its own, and none that failed.
expect_each_run_once() {
    expect_equal "$(query 'SELECT DISTINCT count(*), count(DISTINCT round), max(outcome) FROM runs
        WHERE outcome != 1 GROUP BY benchmark')" "$1|$1|0"
}
