#!/usr/bin/env bash
# The problems of Go benchmarks, from source and from runs, and the risks in their timed code.
# tests/unit/measure_checks.c has the rules for runs.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

unset GOPATH GOMODCACHE GOWORK GOOS GOARCH CGO_ENABLED
export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=

use_go() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
}

# A module in ./m whose test file holds standard input, from its third line.
write_tests() {
    use_go
    mkdir -p m
    printf 'module example.org/m\n\ngo 1.18\n' >m/go.mod
    { printf 'package m\nimport "testing"\n' && cat; } >m/m_test.go
}

test_each_problem_is_at_its_line_and_sound_benchmarks_have_none() {
    use_go
    local examples=$VARSCOPE_SOURCE/tests/gosource/problems
    expect_status 0 varscope scan --json --tags newloop "$examples"
    (cd "$examples" && grep -n '// want' -- *_test.go) | sed -E 's/^([^:]*:[0-9]+):.*want /\1 /' | sort >wanted
    jq -r '.benchmarks[].problems[] | "\(.file):\(.line) \(.kind)"' out | sort | diff wanted -
    expect_json out '[.benchmarks[].problems[].text] | length > 60 and all(test("\\. [A-Z].*\\.$") and (test("[?%]") | not))'
}

test_problems_lead_and_can_be_a_gate() {
    write_tests <<'GO'
func BenchmarkSound(b *testing.B) { for i := 0; i < b.N; i++ { go println() } }
func BenchmarkOnce(b *testing.B) { println() }

// varscope:ignore
func BenchmarkMeant(b *testing.B) { println() }
GO
    expect_status 0 varscope scan m
    expect_equal "$(head -n 1 out)" '3 benchmarks, 1 broken:'
    expect_status 1 varscope scan m --format editor --fail-on-problems
    [[ $(cat out) == 'm/m_test.go:4: BenchmarkOnce: Nothing repeats '*'RunParallel. [no_loop]' ]] || fail "$(cat out)"
    expect_status 0 varscope scan m --fail-on-problems --match 'Sound|Meant'
}

test_risks_are_those_of_the_timed_code_and_each_call_counts_once() {
    write_tests <<'GO'
import ("math/rand"; "os"; "sync"; "sync/atomic")
type counter struct{ sync.Mutex; total int64 }
func (c *counter) add() { c.Lock(); atomic.AddInt64(&c.total, 1); c.Unlock() }
type unused struct{}
func (unused) add() { go println() }
func BenchmarkAdd(b *testing.B) {
	os.Stat("set-up")
	var c interface{ add() } = new(counter)
	for i := 0; i < b.N; i++ {
		c.add()
		c.add()
		println(rand.Intn(9))
	}
}
GO
    expect_status 0 varscope scan m --json
    expect_equal "$(jq -c '[.benchmarks[0].reasons[] | [.kind, .value, (.places[] | "\(.what) \(.function):\(.line)")]]' out)" \
        '[["locks",2,"Mutex.Lock counter.add:5","atomic.AddInt64 counter.add:5"],["randomness",1,"rand.Intn BenchmarkAdd:14"]]'
    expect_status 0 varscope scan m --details
    expect_text out 'm_test.go:14  rand.Intn in BenchmarkAdd'
    expect_no_text out 'bench_'
}

kinds_by_name() {
    jq -c '[.series[] | select(.metric == "time") | {key: (.benchmark | sub(".*Benchmark"; "")), value: [.problems[].kind]}] |
        from_entries' out
}

test_a_campaign_names_them_for_each_sub_benchmark() {
    write_tests <<'GO'
func BenchmarkA(b *testing.B) {
	b.Run("no loop", func(b *testing.B) { println() })
	for _, name := range []string{"x", "x"} {
		b.Run(name, func(b *testing.B) { b.StopTimer(); for i := 0; i < b.N; i++ { println() } })
	}
	b.Run("sound", func(b *testing.B) { for i := 0; i < b.N; i++ { println() } })
}
GO
    expect_status 0 varscope run m/... --runs 1 --benchtime 1x --json
    expect_equal "$(kinds_by_name)" '{"A/no_loop":["no_loop"],"A/x":["timer_stopped"],"A/x#01":["timer_stopped"],"A/sound":[]}'
    expect_json out '.series[0] | .verdict == "broken" and .problems[0].file == "m_test.go" and .problems[0].line == 4'
    expect_json out '[.series[] | select(.metric == "iterations").median] == [1, 1, 1, 1]'
    mv out first
    varscope export --format json | varscope import --store again.db -
    expect_status 0 varscope report --store again.db --json
    expect_equal "$(jq -c '[.series[].problems]' out)" "$(jq -c '[.series[].problems]' first)"
}

test_runs_find_what_the_source_hides() {
    write_tests <<'GO'
var hidden = []func(*testing.B){func(*testing.B) {}, func(b *testing.B) { for i := 0; i < b.N; i++ { b.ResetTimer() } }}
func BenchmarkEmpty(b *testing.B) { hidden[0](b) }
func BenchmarkResets(b *testing.B) { hidden[1](b) }
GO
    expect_status 0 varscope scan m --fail-on-problems
    expect_status 0 varscope run m/... --benchtime 40ms --min-runs 5 --json
    expect_equal "$(kinds_by_name)" '{"Empty":["too_fast"],"Resets":["untimed"]}'
    expect_json out '[.series[] | select(.metric == "time") | [.n, .stop_reason]] == [[5, "broken"], [5, "broken"]]'
    expect_status 1 varscope scan m --fail-on-problems --format editor
    expect_text out 'm/m_test.go:5: BenchmarkResets: An iteration takes'
    sed -i 's/{ hidden.*/{ for i := 0; i < b.N; i++ { println() } }/' m/m_test.go
    expect_status 0 varscope scan m --fail-on-problems
}

run_tests
