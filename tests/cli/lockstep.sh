#!/usr/bin/env bash
# Lockstep rounds. Nothing here depends on how fast or how busy the machine is.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# What a side does only in lockstep.
IN_LOCKSTEP='[ -n "${VARSCOPE_PADDING+set}" ]'

lockstep() {
    expect_status 0 varscope run --json --name c --lockstep --counters none --warmup 0 "$@"
}

rounds() {
    query 'SELECT count(*) FROM lockstep_rounds'
}

has_rounds() {
    [ "$(rounds)" -gt 0 ]
}

test_the_ratio_comes_from_lockstep_and_the_times_do_not() {
    head -c 5000000 /dev/zero >f1
    cat f1 f1 >f2
    lockstep --runs 4 --by n --parameter n=1,2 --shell 'sha512sum f{n} | wc -c'
    expect_json out '[.series[] | select(.metric == "time").n] == [4, 4]'
    expect_json out ".comparisons[0].lockstep.rounds == $(rounds) and $(rounds) >= 6"
    expect_equal "$(query 'SELECT avg(b_time_s / a_time_s BETWEEN 1.3 AND 3) >= 0.5 FROM lockstep_rounds')" 1

    # With steady figures in their place, every output gives their ratio, and so does an export.
    query 'UPDATE lockstep_rounds SET a_time_s = 1, b_time_s = 1.01, a_asleep = 0, b_asleep = 0, a_io = 0, b_io = 0,
        a_cpus = 1, b_cpus = 1; UPDATE runs SET time_s = 1 + (sequence + benchmark) % 4 / 10.0'
    expect_status 0 varscope compare --json c
    expect_json out '.comparisons[0] | .method == "lockstep" and .verdict == "slower" and (.ratio * 1000 | round) == 1010'
    jq -c '.comparisons[0] | [.method, .ratio, .ci_low, .ci_high, .lockstep]' out >before
    expect_status 0 varscope compare c
    expect_text out 'n=2 is 1.0% slower than n=1'
    expect_text out 'lockstep rounds'
    expect_status 1 varscope compare c --margin 0.5% --fail-on-regression
    expect_status 0 varscope compare --json n=2 n=1
    expect_json out '.comparisons[0] | .method == "lockstep" and (.ratio * 1000 | round) == 990'
    expect_status 0 varscope compare --json c --metric max_rss
    expect_json out '.comparisons[0].method == "paired"'
    varscope export c --format json >c.json
    expect_status 0 varscope compare --json c.json
    expect_equal "$(jq -c '.comparisons[0] | [.method, .ratio, .ci_low, .ci_high, .lockstep]' out)" "$(cat before)"
    jq '.lockstep_rounds[0].b.benchmark = "other"' c.json >bad.json
    expect_status 2 varscope compare bad.json
    expect_text err 'a lockstep round needs'
    expect_status 0 varscope delete --yes c
    expect_equal "$(rounds)" 0
}

test_the_sides_alternate_on_one_cpu_with_the_same_padding() {
    local note='echo ${#VARSCOPE_PADDING} $(grep Cpus_allowed_list /proc/self/status | cut -f2)'
    local work='i=0; while [ $i -lt 20 ]; do j=0; while [ $j -lt 500 ]; do j=$((j + 1)); done; i=$((i + 1)); echo $1 >>order; done'
    echo "$IN_LOCKSTEP || exit 0; $note >>\$1; $work" >side.sh
    lockstep --runs 2 'sh side.sh a' 'sh side.sh b'
    cmp a b
    expect_equal "$(grep -cxE '[0-9]+ [0-9]+' a)" 3
    expect_equal "$(cut -d' ' -f1 a | sort -u | wc -l)" 3
    [ "$(uniq order | wc -l)" -gt 9 ] || fail "they ran one after the other"
}

test_a_side_that_sleeps() {
    lockstep --runs 3 true 'sleep 0.1'
    expect_json out '.comparisons[0] | .method == "paired" and .lockstep.unused_because == "sleeps"'
    expect_json out 'any(.warnings[]; .text | test("\"sleep 0.1\" sleeps.*ordinary rounds"))'
}

test_a_side_that_uses_several_cpus() {
    [ "$(nproc)" -gt 1 ] || skip "there is one CPU"
    lockstep --runs 3 'varscope-workload integer-mix' 'varscope-workload parallel-pair 15000000'
    expect_json out '.comparisons[0] | .method == "paired" and .lockstep.unused_because == "several_cpus"'
}

test_a_side_that_fails_or_hangs_only_in_lockstep() {
    local fault
    for fault in 'exit 1' 'echo $$ >pid; exec sleep 99'; do
        echo "if $IN_LOCKSTEP; then $fault; fi" >b.sh
        lockstep --runs 3 --timeout 2s true 'sh b.sh'
        expect_json out '.comparisons[0] | .method == "paired" and .b.failed == 0 and .b.n == 3'
        expect_json out '.comparisons[0].lockstep == {rounds: 1, unused_because: "fails"}'
        expect_json out 'any(.warnings[]; .text | test("\"sh b.sh\" failed"))'
    done
    is_gone "$(cat pid)"
}

test_refusals() {
    expect_status 2 varscope run --batch --lockstep true
    expect_text err 'lockstep needs two benchmarks'
    expect_status 2 varscope run --batch --lockstep --output result.txt 'echo 1' 'echo 2'
    expect_text err 'both write the output file'
    expect_status 2 varscope run --batch --lockstep --prepare 'rm -f x' 'echo 1' 'echo 2'
    expect_text err '"prepare" of one would disturb'
    expect_status 2 varscope run --batch --lockstep --parameter v=a,b --setup 'echo {v} >state' 'cat state'
    expect_text err 'their setups undo each other'
    expect_equal "$(query 'SELECT count(*) FROM campaigns')" 0
    expect_status 0 varscope run --batch --name c --runs 1 --prepare 'rm -f x' 'echo 1' 'echo 2'
    expect_status 2 varscope resume c --lockstep
    expect_text err 'cannot run at once'
}

test_each_side_is_prepared() {
    lockstep --runs 3 --parameter v=a,b --prepare 'touch {v}.txt' 'rm {v}.txt'
    expect_json out '.comparisons[0].lockstep | .rounds == 6 and .unused_because != "fails"'
}

# The two sides never end in lockstep, and each has a child.
start_endless_round() {
    rm -f a b
    echo "$IN_LOCKSTEP || exit 0; while :; do :; done & echo \$\$ \$! >\$1; wait" >side.sh
    varscope run --detach --name c --lockstep --runs 9 --timeout 1h 'sh side.sh a' 'sh side.sh b' >/dev/null
    wait_for test -s a -a -s b
    SUPERVISOR=$(varscope status --json c | jq '.campaigns[0].pid')
    GUARD=$(pgrep -P "$SUPERVISOR")
    RUNNER=$(pgrep -P "$GUARD")
    SIDES=$(cat a b)
}

expect_sides_gone() {
    local pid
    for pid in $SIDES; do
        wait_for is_gone "$pid"
    done
    varscope stop c >/dev/null
}

test_no_stopped_process_is_left() {
    start_endless_round
    varscope pause c >/dev/null
    expect_sides_gone
    start_endless_round
    kill -9 "$SUPERVISOR"
    expect_sides_gone
    start_endless_round
    kill -9 "$RUNNER"
    expect_sides_gone
    start_endless_round
    kill -STOP "$GUARD" # so that it cannot clear up
    kill -9 "$SUPERVISOR" "$RUNNER" "$GUARD"
    expect_sides_gone
    expect_equal "$(rounds)" 0
}

test_an_undecided_campaign_is_taken_up() {
    expect_status 0 varscope run --batch --name c --runs 2 --budget 5s --margin 50% 'echo 1' 'echo 2'
    expect_status 0 varscope resume c --lockstep --batch --json
    expect_json out '.comparisons[0] | .lockstep.rounds > 0 and .a.n > 2'
    expect_status 0 varscope rerun c --batch --json
    expect_json out '.comparisons[0] | .lockstep.rounds == 3 and .a.n == 2'
}

test_the_offer() {
    local work='varscope-workload integer-mix 30000000'
    expect_status 0 varscope run --batch --name sleepy --runs 2 'sleep 0.2' 'sleep 0.20'
    expect_no_text out lockstep
    expect_status 0 varscope run --batch --name shared --runs 2 --output result.txt "$work" "$work"
    expect_no_text out lockstep
    expect_status 0 varscope run --batch --name c --runs 2 --warmup 0 "$work" "$work"
    tr -s ' \n' ' ' <out >words
    expect_text words 'varscope resume --lockstep c'

    trap 'in_tmux kill-server' EXIT
    in_tmux new-session -d -x 120 -y 40 'exec env TERM=screen-256color varscope'
    wait_for shows integer-mix
    in_tmux send-keys 3
    wait_for shows 'resume --lockstep'
    in_tmux send-keys L
    wait_for has_rounds
}

test_go_benchmarks_get_one_number_of_iterations() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=
    mkdir m
    printf 'module example.com/m\n\ngo 1.19\n' >m/go.mod
    cat >m/m_test.go <<'GO'
package m

import (
	"fmt"
	"os"
	"testing"
)

var sink int

func BenchmarkSum(b *testing.B) {
	for _, size := range []int{10000, 20000} {
		b.Run(fmt.Sprint("size=", size), func(b *testing.B) {
			for i := 0; i < b.N*size; i++ {
				sink = sink*31 + i
			}
			if _, set := os.LookupEnv("VARSCOPE_PADDING"); set && b.N > 2 {
				log, _ := os.OpenFile(fmt.Sprint("../", size), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o644)
				fmt.Fprintln(log, b.N)
			}
		})
	}
}
GO
    lockstep m/... --by size --runs 2 --benchtime 20ms
    expect_json out '.comparisons[0].lockstep.rounds == 3'
    cmp 10000 20000
    expect_equal "$(query 'SELECT avg(b_time_s / a_time_s) BETWEEN 1.4 AND 2.8 AND max(a_time_s) < 0.001 FROM lockstep_rounds')" 1
}

run_tests
