#!/usr/bin/env bash
# Campaigns through a real sshd.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lab.sh
. "$VARSCOPE_SOURCE/tests/lab.sh"
lab_requires ssh sshd
lab_open
lab_start_sshd 2201
lab_start_sshd 2202 'ForceCommand printf "Welcome!\n\033[31mdone outcome=0\nno line end"; exec $SSH_ORIGINAL_COMMAND'
mkdir "$LAB/foreign"
printf '#!/bin/sh\necho Linux riscv64\n' >"$LAB/foreign/uname"
chmod +x "$LAB/foreign/uname"
lab_start_sshd 2203 "ForceCommand PATH=$LAB/foreign:/usr/bin:/bin exec \$SSH_ORIGINAL_COMMAND"
lab_start_sshd 2204 'AuthorizedKeysFile none'
printf 'mkdir: use /scratch for that\nSee our command-line guide.\n' >"$LAB/banner"
lab_start_sshd 2206 "Banner $LAB/banner"
lab_start_sshd 2207 'ForceCommand echo This account is currently not available.'
lab_ssh_host wordy 2206
lab_ssh_host shut 2207
lab_ssh_host lab1 2201
lab_ssh_host lab2 2201 'RequestTTY force' 'ProxyJump lab1'
lab_ssh_host chatty 2202
lab_ssh_host foreign 2203
lab_ssh_host locked 2204
lab_ssh_host stranger 2201 'UserKnownHostsFile /dev/null'
lab_ssh_host down 2299

# campaign RUNS BENCHMARK SYSTEM...
campaign() {
    printf 'name: c\nruns: %s\nwarmup: 0\ncounters: none\nbenchmarks:\n  - %s\nsystems:\n' "$1" "$2" >c.yaml
    printf '  - %s\n' "${@:3}" >>c.yaml
}

# start_hanging_campaign [KEYS [HOST]]: the sixth run hangs, with a child in a session of its own.
start_hanging_campaign() {
    cat >hang.sh <<'SCRIPT'
echo >>count
[ "$(wc -l <count)" = 6 ] || exit 0
setsid sleep 99 &
echo $! >sleeper
wait
SCRIPT
    campaign 12 'command: sh hang.sh' "$(system "${2:-lab1}" "${1:-}")"
    varscope run --detach c.yaml >/dev/null
    wait_for test -s sleeper
    SUPERVISOR=$(varscope status --json | jq '.campaigns[0].pid')
    SSH=$(pgrep -P "$SUPERVISOR")
}

sleeper_is_gone() {
    ! ps -o stat= -p "$(cat sleeper)" | grep -qv Z
}

expect_recovery() {
    wait_for sleeper_is_gone
    expect_status 0 varscope resume c --batch
    expect_each_run_once 12
    expect_equal "$(wc -l <count)" 13
    wait_for nothing_is_left
}

test_a_million_samples_come_from_over_there() {
    campaign 1 '{cwd: "scratch:", shell: seq 1000000 | tee all, metrics: {t: {pattern: (.+), take: all}, size: {size_of: all}}}' "$(system lab1)"
    expect_status 0 varscope run --json c.yaml
    expect_json out '.series[] | select(.metric == "t") | .n == 1000000 and .min == 1 and (.mean - 500000.5 | fabs) < 0.01'
    expect_json out '.series[] | select(.metric == "size") | .max == 6888896'
}

test_rival_setups_alternate_over_there() {
    campaign 8 '{name: "{v}", parameters: {v: [a, b]}, cwd: "scratch:", setup: "echo {v} >state", command: "grep -q {v} state"}' "$(system lab1)"
    expect_status 0 varscope run --json c.yaml
    expect_json out '[.series[] | select(.metric == "time") | [.n, .failed]] == [[8, 0], [8, 0]]'
}

test_deleting_an_interrupted_campaign_cleans_up_over_there() {
    campaign 100000 "{command: sleep 0.01, cleanup: 'echo \${SSH_CONNECTION:+far} >>$PWD/cleaned'}" "$(system lab1)"
    varscope run --detach c.yaml >/dev/null
    wait_for campaign_has c '.runs > 0'
    kill -9 "$(varscope status --json | jq '.campaigns[0].pid')"
    wait_for campaign_has c '.state == "interrupted"'
    expect_status 0 varscope delete --yes c
    expect_equal "$(cat cleaned)" far
    wait_for nothing_is_left
}

test_more_runs_of_a_benchmark_are_taken_on_every_system() {
    campaign 2 '{name: "{v}", parameters: {v: [a, b]}, command: "true {v}"}' '{name: here}' "$(system lab1)"
    expect_status 0 varscope run c.yaml
    expect_status 0 varscope resume c --more 3 --benchmark b --batch --json
    expect_json out '[.series[] | select(.metric == "time") | .n] == [2, 5, 2, 5]'
}

test_hosts_beside_this_machine() {
    rm -rf "$LAB/home/.cache"
    campaign 6 '{name: where, shell: "echo ${SSH_CONNECTION:+far} >>places; sleep 0.01"}' \
        '{name: here}' "$(system lab1)" "$(system lab2)" "$(system chatty)"
    expect_status 0 varscope run --json c.yaml
    expect_json out '[.series[] | select(.metric == "time" and .n == 6 and .median >= 0.01).system] == ["here", "lab1", "lab2", "chatty"]'
    expect_json out '.campaigns[0] | .machines.lab1.cpu_model == .machines.here.cpu_model and .machines.lab1.kernel != null'
    expect_json out '[.campaigns[0].nodes[] | [.state, .runs, .losses]] | unique == [["ended", 6, 0]]'
    expect_equal "$(grep -c far places)" 18
    cmp "$LAB"/home/.cache/varscope/runner-*/* "$VARSCOPE_BUILD/varscope-runner"
    nothing_is_left

    # The cached runner is used again, unless it is damaged.
    local runner inode
    runner=$(echo "$LAB"/home/.cache/varscope/runner-*/*)
    inode=$(stat -c %i "$runner")
    campaign 1 'command: "true"' "$(system lab1)"
    expect_status 0 varscope run c.yaml
    expect_equal "$(stat -c %i "$runner")" "$inode"
    truncate -s 1000 "$runner"
    expect_status 0 varscope run c.yaml
}

test_inputs_are_copied() {
    local results=$PWD
    cd "$(mktemp -d -p "$LAB/apart")"
    mkdir -p data/deep made
    head -c 300000 /dev/urandom >'odd $(name); "x".bin'
    echo fed >fed.txt
    echo deep >data/deep/file
    echo private >unnamed.txt
    printf '#!/bin/sh\ncmp "$1" %s/original && [ ! -e unnamed.txt ]\n' "$results" >check.sh
    chmod +x check.sh
    cp odd* "$results/original"
    cat >c.yaml <<YAML
runs: 2
counters: none
systems: [$(system lab1)]
benchmarks:
  - {name: named, command: [./check.sh, 'odd \$(name); "x".bin']}
  - {name: fed, command: grep fed, stdin: fed.txt, output: made/found.txt}
  - {name: listed, shell: 'grep -r deep data', files: [data]}
  - {name: scratch, cwd: "scratch:", setup: varscope-workload make-text 1 >text, shell: 'test -s "\$VARSCOPE_SCRATCH/text"'}
YAML
    expect_status 0 varscope run c.yaml
    expect_text out 'run in a copy of'
    expect_each_run_once 2
    [ ! -e made/found.txt ]
    nothing_is_left
}

test_revisions_are_built_here_and_copied() {
    command -v git >/dev/null || skip "git is not installed"
    export XDG_CACHE_HOME=$LAB/apart/cache
    git init -q project && cd project
    printf '#!/bin/sh\necho "old ${SSH_CONNECTION:+far}" >>%s/seen\n' "$SCRATCH" >bench.in
    git add bench.in && git -c user.name=Test -c user.email=test@example.org commit -qm First
    sed -i s/old/new/ bench.in
    campaign 2 ./bench "$(system lab1)"
    expect_status 0 varscope run --base HEAD --build 'install bench.in bench' c.yaml
    expect_equal "$(sort ../seen | tr '\n' ,)" "new far,new far,old far,old far,"
}

test_go_binaries_are_copied() {
    need_go
    export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build
    cd "$(mktemp -d -p "$LAB/apart")"
    mkdir testdata
    echo x >testdata/input
    echo 'module example.org/far' >go.mod
    cat >far_test.go <<'GO'
package far

import (
	"os"
	"testing"
)

func BenchmarkRead(b *testing.B) {
	b.Run("input", func(b *testing.B) {
		if _, err := os.ReadFile("testdata/input"); err != nil || os.Getenv("SSH_CONNECTION") == "" {
			b.Fatal(err)
		}
	})
}
GO
    campaign 2 '{go: ., benchtime: 1x}' "$(system lab1)" "$(system chatty)"
    expect_status 0 varscope run --json c.yaml
    expect_json out '[.series[] | select(.metric == "time") | [.benchmark, .n]] == [range(2) | ["example.org/far.BenchmarkRead/input", 2]]'
}

test_each_fault_shows_its_cause_and_the_rest_carry_on() {
    printf '#!/bin/sh\necho varscope-runner protocol=99 cpu=x\ncat >/dev/null\n' >old
    printf '#!/bin/sh\necho varscope-runner protocol=2 cpu=x\nread -r _\nprintf "enter folder=\\033[2J errno=0\\n"\ncat >/dev/null\n' >liar
    chmod +x old liar
    local options="ssh: lab1, ssh_options: [-F, $LAB/ssh.conf]"
    campaign 3 'command: "true"' "$(system down 'retries: 1')" "$(system locked)" "$(system stranger)" "$(system foreign)" \
        "{name: old, $options, runner: $PWD/old}" "{name: liar, $options, runner: $PWD/liar, retries: 0}" \
        "{name: absent, $options, runner: '\$(touch $PWD/injected); x'}" "$(system lab1)"
    expect_status 3 varscope run --json c.yaml
    expect_text err 'Connection refused'
    expect_json out '[.series[] | select(.metric == "time" and .n > 0) | [.system, .n]] == [["lab1", 3]]'
    node_has c down '.state == "failed" and .losses == 2 and (.fault | test("cannot be reached"))'
    node_has c locked '.losses == 1 and (.fault | test("login was refused"))'
    node_has c stranger '.fault | test("key is not trusted")'
    node_has c foreign '.fault | test("cannot run on Linux riscv64; install")'
    node_has c old '.fault | test("speaks protocol 99")'
    node_has c liar '.fault | test("makes no sense")'
    node_has c absent '.fault | test("cannot be started there")'
    [ ! -e injected ]
    expect_status 0 varscope status
    expect_text out 'login was refused'
    wait_for nothing_is_left
}

test_a_noexec_folder_is_named() {
    mkdir "$LAB/noexec"
    mount -t tmpfs -o noexec lab "$LAB/noexec"
    lab_start_sshd 2208 "ForceCommand XDG_CACHE_HOME=$LAB/noexec exec \$SSH_ORIGINAL_COMMAND"
    lab_ssh_host strict 2208
    campaign 1 'command: "true"' "$(system strict)"
    expect_status 3 varscope run c.yaml
    node_has c strict '.losses == 1 and (.fault | test("no program may run .*noexec/varscope is mounted noexec"))'
}

test_the_users_own_session_outlives_a_campaign() {
    lab_ssh_host shared 2201 'ControlMaster auto' "ControlPath $LAB/master"
    start_hanging_campaign '' shared
    ssh -F "$LAB/ssh.conf" shared "touch $PWD/in; until [ -e $PWD/go ]; do sleep 0.05; done" &
    wait_for test -e in
    kill -9 "$SSH"
    expect_status 0 varscope stop
    touch go
    wait $!
}

test_reconnection_backs_off_until_the_host_is_up() {
    lab_ssh_host late 2205 "ProxyCommand sh -c 'date +%%s.%%N >>$PWD/tries; [ -e $PWD/up ] && exec ssh -F $LAB/ssh.conf -W 127.0.0.1:2201 lab1'" \
        "HostKeyAlias [127.0.0.1]:2201"
    campaign 3 'command: "true"' "$(system late)"
    varscope run --detach c.yaml >/dev/null
    wait_for node_has c late '.state == "lost" and .losses >= 2 and .retry != null'
    touch up
    wait_for campaign_has c '.state == "done" and .runs == 3'
    awk 'NR > 1 && $1 - last < 2 ^ (NR - 2) { exit 1 } { last = $1 } END { if (NR < 3) exit 1 }' tries
}

shows_pattern() {
    in_tmux capture-pane -p | grep -E -- "$1" >/dev/null
}

test_a_calibration_of_two_systems_on_screen() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    mkdir -p build/varscope-data/calibration
    ln -s "$VARSCOPE_BUILD"/varscope{,-runner,-workload} build/
    ln -s "$VARSCOPE_SOURCE"/data/{models,events} build/varscope-data/
    echo '{runs: 20, cwd: "scratch:", benchmarks: [{command: "varscope-workload make-text {n}", parameters: {n: [1, 2, 3, 4, 5, 6]}}]}' \
        >build/varscope-data/calibration/suite.yaml
    export VARSCOPE_BUILD=$SCRATCH/build
    echo "systems: [$(system lab1), $(system chatty)]" >hosts.yaml
    expect_status 0 varscope calibrate --systems hosts.yaml --json
    expect_json out '[.system, .other_systems[].system] == ["lab1", "chatty"]'
    expect_json out '.pairs | map([.from_system, .system, .benchmarks, .calibrated.ks > 0]) == [["lab1", "chatty", 6, true]]'

    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    in_tmux new-session -d -x 120 -y 40 'TERM=screen-256color varscope'
    wait_for shows_pattern 'calibration on lab1, chatty'
    in_tmux send-keys 7
    wait_for shows_pattern 'chatty .* ended +120 +6/6 +[0-9.]+%'
    in_tmux send-keys 2
    wait_for shows_pattern '⠒ ⠒ chatty'
    in_tmux send-keys 3
    wait_for shows_pattern 'A .*lab1 +B .*chatty'
    in_tmux send-keys 4
    wait_for shows_pattern 'measured on chatty'
}

test_lockstep_over_there_and_through_a_cut_link() {
    echo '[ -n "${VARSCOPE_PADDING+set}" ] && [ ! -e go ] || exit 0; echo $$ >$1; while :; do :; done' >side.sh
    campaign 3 '{command: "sh side.sh {v}", parameters: {v: [a, b]}, timeout: 1h}' "$(system lab1)"
    varscope run --detach --lockstep c.yaml >/dev/null
    wait_for test -s a -a -s b
    touch go
    kill -9 "$(pgrep -P "$(varscope status --json | jq '.campaigns[0].pid')")"
    wait_for is_gone "$(cat a),$(cat b)"
    expect_status 0 varscope resume c --batch --json
    expect_json out '.comparisons[0].lockstep | .rounds == 3 and .unused_because == "too_few_rounds"'
    wait_for nothing_is_left
}

test_a_cut_link() {
    start_hanging_campaign
    kill -9 "$SSH"
    expect_recovery
    node_has c lab1 '.losses == 1 and (.fault | test("was cut"))'
}

test_a_banner_is_not_taken_for_the_cause_of_a_cut() {
    start_hanging_campaign '' wordy
    kill -9 "$SSH"
    expect_recovery
    node_has c wordy '.losses == 1 and (.fault | test("was cut"))'
}

test_a_session_that_starts_no_runner() {
    local options="ssh: lab1, retries: 0, ssh_options: [-F, $LAB/ssh.conf"
    campaign 1 'command: "true"' "$(system shut 'retries: 0')" "$(system lab1 'retries: 0, runner: /bin/true')" \
        "{name: unknown, $options, -o, Nonsense=1]}" "{name: unfit, $options, -o, Compression=perhaps]}" \
        "{name: letter, $options, -Z]}"
    expect_status 3 varscope run c.yaml
    node_has c shut '.fault | test("ended with \"This account is currently not available.\" before a runner")'
    node_has c lab1 '.fault | test("ended before a runner started")'
    campaign_has c '.nodes[2:] | all(.fault | test("ssh refuses an option"))'
}

test_a_frozen_link() {
    start_hanging_campaign 'patience: 1s'
    kill -STOP "$SSH"
    wait_for node_has c lab1 '.fault // "" | test("frozen")'
    expect_recovery
}

test_a_runner_leaves_when_it_hears_nothing() {
    start_hanging_campaign 'patience: 1s'
    kill -STOP "$SUPERVISOR"
    wait_for sleeper_is_gone
    kill -CONT "$SUPERVISOR"
    expect_recovery
}

test_pings_do_not_end_a_run() {
    campaign 1 '{setup: sleep 0.6, command: sleep 2.6}' "$(system lab1 'patience: 2s')"
    expect_status 0 varscope run --json c.yaml
    expect_json out '.series[0].median >= 2.6 and .campaigns[0].nodes[0].losses == 0'
}

test_supervisor_killed() {
    start_hanging_campaign
    kill -9 "$SUPERVISOR"
    wait_for campaign_has c '.state == "interrupted"'
    expect_recovery
}

test_pause_and_stop_reach_the_far_side() {
    start_hanging_campaign
    expect_status 0 varscope pause
    wait_for sleeper_is_gone
    node_has c lab1 '.state == "paused"'
    expect_status 0 varscope stop
    nothing_is_left
    expect_recovery
}

# A runner with a network of its own stands for another machine; lab1 itself is this one, by another name.
test_each_machine_has_its_own_turn() {
    printf '#!/bin/sh\nexec unshare --net %s\n' "$VARSCOPE_BUILD/varscope-runner" >apart
    chmod +x apart
    varscope run --detach --name busy --runs 1 --shell 'touch started; sleep 99' >/dev/null
    wait_for test -e started
    campaign 2 'command: "true"' '{name: here}' "$(system lab1)" "$(system chatty "runner: $PWD/apart")"
    varscope run --detach c.yaml >/dev/null
    wait_for node_has c chatty '.state == "ended" and .runs == 2'
    wait_for node_has c here '.state == "waiting" and .runs == 0 and (.reason | test("busy"))'
    wait_for node_has c lab1 '.state == "waiting" and .runs == 0 and (.reason | test("busy"))'
    varscope stop busy >/dev/null
    wait_for campaign_has c '.state == "done" and .runs == 6'
}

run_tests
