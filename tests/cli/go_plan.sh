#!/usr/bin/env bash
# Go's habits, plans for slow suites, and measuring only what has changed.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.org

# A module in m, whose test file holds standard input.
write_tests() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
    mkdir -p m
    printf 'module example.com/m\n\ngo 1.18\n' >m/go.mod
    { printf 'package m\n\nimport "testing"\n' && cat; } >m/m_test.go
}

write_sizes() {
    write_tests <<'GO'
import "runtime"

var sink []byte

func BenchmarkCopy(b *testing.B) {
	for name, size := range map[string]int{"64": 64, "1024": 1024, "4KB": 4096} {
		size := size
		b.Run(name, func(b *testing.B) {
			for i := 0; i < b.N; i++ {
				sink = make([]byte, size)
			}
			b.ReportMetric(float64(size*runtime.GOMAXPROCS(0)), "ns/op")
		})
	}
}
GO
}

test_flags_as_go_test_takes_them() {
    write_sizes
    cd m
    expect_status 0 varscope run -run '^$' -bench=Copy/64 -count 2 -cpu 1,2 -benchtime=300x -benchmem --json
    expect_json out '[.series[] | select(.metric == "time") | [.parameters.cpu, .parameters.size, .n, (.max * 1e9 | round)]]
        == [["1", "64", 2, 64], ["2", "64", 2, 128]]'
    expect_json out ".campaigns[0].machines[].go_version == \"$(go env GOVERSION)\""
    expect_status 0 varscope export --format go
    expect_equal "$(awk '/^Benchmark/ { print $1, $2 }' out | uniq | xargs)" 'BenchmarkCopy/64 300 BenchmarkCopy/64-2 300'
    expect_equal "$(grep -o '[^ ]*/op' out | sort -u | xargs)" 'B/op allocs/op ns/op'
    expect_status 2 varscope run -bench . -count 2 --runs 3
    expect_text err '--runs means the same'
    expect_status 2 varscope run --run 3 true
    expect_text err 'did you mean --runs'
}

test_the_export_lines_up_with_go_test() {
    write_sizes
    cd m
    # shellcheck disable=SC2016 # for awk
    local procs labels='/^(goos|goarch|pkg):/ { print } /^Benchmark/ { print $1 }'
    for procs in '' 3; do
        GOMAXPROCS=$procs expect_status 0 varscope run --name "with$procs" -bench Copy/64 -count 1 -benchtime 1x
        expect_status 0 varscope export --format go "with$procs"
        GOMAXPROCS=$procs go test -vet=off -bench Copy/64 -benchtime 1x >theirs
        expect_equal "$(awk "$labels" out)" "$(awk "$labels" theirs)"
    done
}

test_short_names_and_sizes() {
    write_sizes
    GOMAXPROCS=1 expect_status 0 varscope run m/... -count 5 -benchtime 300x
    expect_equal "$(grep -c example.com/m out)" 1
    expect_equal "$(awk '$1 == "Copy/4KB"' out | grep -cE ' 4(\.00)? KiB +1 ')" 1
    expect_text out 'The time goes from 64'
    expect_status 0 varscope report --details
    expect_no_text out best
    expect_status 0 varscope report --json
    expect_json out '.sweeps | length == 1 and all(.best == null and .tied == [] and all(.settings[]; .standing == null))'
    expect_status 0 varscope report --benchmark Copy/4KB --json
    expect_json out '[.series[].benchmark] | unique == ["example.com/m.BenchmarkCopy/4KB"]'
    expect_status 0 varscope compare Copy/64 m.BenchmarkCopy/1024 --json
    expect_json out '.comparisons[0].ratio | round == 16'
}

test_a_plan_is_a_campaign_file() {
    write_sizes
    expect_status 0 varscope run m/... --name suite -bench Copy/64 -count 12 -benchtime 20ms --warmup 0
    expect_status 0 varscope plan --json -o m/plan.yaml
    expect_json out '.benchmarks | length == 1 and all(.verdict == "stable" and .planned.runs == 10 and .measured.runs == 12)'
    expect_text m/plan.yaml 'Copy/64: 10 runs of '
    mv m moved
    sed -i 's|Copy/64: 10 runs of .*|Copy/64: 3 runs of 200x|' moved/plan.yaml
    expect_status 0 varscope run moved/plan.yaml --json
    expect_json out '[.series[] | select(.metric == "iterations") | [.benchmark, .n, .max]] == [["example.com/m.BenchmarkCopy/64", 3, 200]]'
    expect_status 0 varscope run moved/plan.yaml --runs 2 --json
    expect_json out '[.series[] | select(.metric == "iterations") | [.n, .max]] == [[2, 200]]'
    sed -i 's|3 runs of 200x|soon|' moved/plan.yaml
    expect_status 2 varscope run moved/plan.yaml
    expect_text err '"soon" is neither a time nor'
}

test_a_plan_of_commands() {
    expect_status 2 varscope plan
    expect_status 0 varscope run --runs 5 --parameter n=1,2 'true {n}'
    expect_status 0 varscope plan -o plan.yaml
    expect_status 0 varscope run plan.yaml --json
    expect_json out '[.series[] | select(.metric == "time") | [.benchmark, .parameters.n, .n]] == [["true 1", "1", 5], ["true 2", "2", 5]]'
}

test_a_long_campaign_says_so_first() {
    expect_status 0 varscope run --name long --parameter n=1..10 'sleep 6{n}' --detach
    wait_for campaign_has long '.longest > 590 and .longest <= 600 and .runs == 0'
    expect_status 0 varscope status
    expect_text out 'up to '
    expect_status 0 varscope stop long
}

write_reachable() {
    write_tests <<'GO'
import "fmt"

func loop(b *testing.B, f func() int) {
	for i := 0; i < b.N; i++ {
		Sink += f()
	}
}

func BenchmarkCall(b *testing.B)  { loop(b, func() int { return Call() }) }
func BenchmarkPrint(b *testing.B) { loop(b, func() int { return len(fmt.Sprint(Box{})) }) }
func BenchmarkTable(b *testing.B) { loop(b, func() int { return table[Size-1] }) }
GO
    cat >m/m.go <<'GO'
package m

const Size = 2

var Sink int
var table = [...]int{101, 102}
var early = first()

type Box struct{ width int }

func first() int            { return 201 }
func Call() int             { return helper() }
func helper() int           { return 301 } // remark
func (Box) String() string  { return "401" }
func (Box) Forgotten() int  { return 501 }
GO
    mkdir m/testdata
    echo 601 >m/testdata/input
    echo 701 >m/README.md
    cd m
    git init -q && git add . && git commit -q -m Before
}

# expect_reach EDIT LINES: what the parser says of the copy in ../new, after that sed script.
expect_reach() {
    rm -rf ../new && cp -r . ../new
    sed -i "$1" ../new/{m.go,go.mod,README.md,testdata/input}
    expect_equal "$1: $(../goscan -reach . ../new '' . | cut -f 2- | sed 's/same.Benchmark//' | xargs)" "$1: $2"
}

test_what_a_change_reaches() {
    write_reachable
    (cd "$VARSCOPE_SOURCE/data/goscan" && go build -buildvcs=false -o "$OLDPWD/../goscan" .)
    expect_reach 's/remark/other words/; s/501/502/; s/701/702/' 'Call Print Table'
    expect_reach 's/301/302/' 'Print Table some'
    expect_reach 's/401/402/; s/Size = 2/Size = 1/' 'Call some'
    expect_reach 's/width int/width int8/; s/101/103/' 'Call some'
    expect_reach 's/201/202/' 'start example.com/m.first'
    expect_reach 's/601/602/' 'file testdata/input'
    expect_reach 's/1\.18/1.17/' 'file go.mod'
    printf 'package m\nimport _ "os/exec"\n' >starts_test.go
    expect_reach 's/501/502/' 'file m.go'
}

test_only_what_changed_is_measured() {
    write_reachable
    expect_status 2 varscope run ./... --only-changed
    expect_status 0 varscope run ./... --base HEAD --only-changed --fail-on-regression
    expect_text out 'No benchmark reaches changed code'
    sed -i s/301/302/ m.go
    expect_status 0 varscope run ./... --base HEAD --only-changed -count 2 -benchtime 100x --markdown
    expect_text out 'as they reach no changed code: Print, Table.'
    expect_status 0 varscope plan --json -o plan.yaml
    expect_json out '[.benchmarks[].benchmark] == ["example.com/m.BenchmarkCall"]'
    expect_equal "$(grep -E 'go:|base:|rev' plan.yaml | xargs)" 'base: HEAD - go: .'
}

test_a_gate_passes_identical_binaries_unmeasured() {
    write_reachable
    local gate=(varscope run ./... --base HEAD --fail-on-regression -bench Call -benchtime 100x --min-runs 2 --max-runs 3)
    echo 702 >README.md
    expect_status 0 "${gate[@]}"
    expect_text out 'its test binary and its data are the same'
    expect_equal "$(query 'SELECT count(*) FROM runs')" 0

    mkdir fresh
    printf 'package fresh\nimport "testing"\nfunc BenchmarkCall(b *testing.B) {}\n' >fresh/a_test.go
    expect_status 0 "${gate[@]}"
    expect_text out 'New in the working tree'
    rm -r fresh

    echo 602 >testdata/input
    "${gate[@]}" --json >../changed.json 2>/dev/null || true
    expect_json ../changed.json '[.series[] | select(.metric == "time" and .n >= 2)] | length == 2'
    expect_status 0 varscope export --format markdown
    expect_text out 'because testdata/input changed'
}

test_changes_are_followed_without_a_module() {
    write_tests <<'GO'
import "example.com/m/part"

var sink int

func BenchmarkNear(b *testing.B) { sink = part.Near(b.N) }
func BenchmarkFar(b *testing.B)  { sink = part.Far(b.N) }
GO
    cd m
    rm go.mod
    mkdir part
    printf 'package part\n\nfunc Near(n int) int { return n + 301 }\nfunc Far(n int) int { return n }\n' >part/part.go
    git init -q && git add . && git commit -q -m Before
    sed -i s/301/302/ part/part.go
    expect_status 0 varscope run ./... --base HEAD --only-changed -count 1 -benchtime 1x --markdown
    expect_text out 'as they reach no changed code: Far.'
}

run_tests
