#!/usr/bin/env bash
# Running Go benchmarks.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=

# write_tests FOLDER: a package whose test file holds standard input.
write_tests() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
    mkdir -p "m/$1"
    printf 'module example.com/m\n\ngo 1.19\n' >m/go.mod
    { printf 'package %s\n\nimport "testing"\n' "$1" && cat; } >"m/$1/${1}_test.go"
}

# times JQ_FILTER: of the time series in the file out, by name without the module's.
times() {
    jq -c "[.series[] | select(.metric == \"time\") | {key: (.benchmark | ltrimstr(\"example.com/m/\")), value: .}]
        | from_entries | $1" out
}

test_a_custom_metric_keeps_apart_from_the_time() {
    write_tests a <<<'func BenchmarkA(b *testing.B) { b.ReportMetric(1e9, "ns/op"); b.ReportMetric(7, "time") }'
    expect_status 0 varscope run m/... --runs 2 --benchtime 1x --json
    expect_json out '[.series[] | select(.metric | test("^(reported-)?time$")) | [.metric, .max]] == [["time", 1], ["reported-time", 7]]'
}

test_go_flags_need_a_package() {
    expect_status 2 varscope run strings --match Index
    expect_text err '--match is for Go benchmarks, and "strings" is a command'
}

test_a_module() {
    write_tests a <<'GO'
import "fmt"
import "os"

var sink []byte

func TestNever(t *testing.T) { panic("a test ran") }

func BenchmarkSame(b *testing.B) {
	if _, err := os.Stat("a_test.go"); err != nil {
		b.Fatal(err)
	}
	for i := 0; i < b.N; i++ {
		sink = make([]byte, 64)
	}
	b.ReportMetric(2500, "ns/op")
	b.ReportMetric(7, "items/s")
}

func BenchmarkNames(b *testing.B) {
	for i, name := range []string{"sha", "sha-2", "sha-256", "a b", "x/y", "dup", "dup", "f(x)+[1]"} {
		time := float64(i + 1)
		b.Run(name, func(b *testing.B) { b.ReportMetric(time*1e9, "ns/op") })
	}
}

func BenchmarkNoisy(b *testing.B) {
	fmt.Print("no line break, 5")
	fmt.Println("\nBenchmarkFake 1 5 ns/op")
	fmt.Print("again")
	b.Log("BenchmarkFake\t1\t5 ns/op")
	b.ReportMetric(3e9, "ns/op")
}

func BenchmarkSkipped(b *testing.B) { b.Skip() }
GO
    write_tests b <<<'func BenchmarkSame(b *testing.B) { b.ReportMetric(9e9, "ns/op") }'
    write_tests c <<<'func TestOnly(t *testing.T) { does not parse }'
    mkdir bin
    printf '#!/bin/sh\necho "$@" >>"%s/calls"\nexec "%s" "$@"\n' "$PWD" "$(command -v go)" >bin/go
    chmod +x bin/go
    find m -type f | sort >before
    PATH=$PWD/bin:$PATH expect_status 0 varscope run m/... --runs 3 --benchtime 10x --json

    expect_equal "$(times 'map_values(.median * 1e6 | round / 1e6) | del(."a.BenchmarkSame")')" \
        "$(jq -c . <<<'{"a.BenchmarkNames/sha": 1, "a.BenchmarkNames/sha-2": 2, "a.BenchmarkNames/sha-256": 3,
        "a.BenchmarkNames/a_b": 4, "a.BenchmarkNames/x/y": 5, "a.BenchmarkNames/dup": 6, "a.BenchmarkNames/dup#01": 7,
        "a.BenchmarkNames/f(x)+[1]": 8, "a.BenchmarkNoisy": 3, "b.BenchmarkSame": 9}')"
    expect_equal "$(times '[.[].n] | unique')" '[3]'
    expect_json out '[.series[] | select(.benchmark == "example.com/m/a.BenchmarkSame") | {key: .metric, value: .}]
        | from_entries | .time.max == 2.5e-6 and ."B/op".min >= 64 and ."allocs/op".max == 1
        and ."items/s".better == "higher" and has("process_user_time") and has("max_rss") and (has("user_time") | not)'
    expect_equal "$(grep -c '^test -c' calls)" 2
    expect_equal "$(query 'SELECT DISTINCT count(*) FROM runs WHERE outcome = 0 GROUP BY round')" 11
    expect_equal "$(find m -type f | sort)" "$(cat before)"
}

test_the_suite_is_the_one_that_go_test_runs() {
    write_tests a <<'GO'
import "fmt"
import "runtime"

func BenchmarkWorkers(b *testing.B) {
	for n := 1; n <= runtime.GOMAXPROCS(0); n *= 2 {
		b.Run(fmt.Sprintf("workers=%d", n), func(b *testing.B) { b.ReportMetric(float64(runtime.GOMAXPROCS(0))*1e9, "ns/op") })
	}
	b.Run("sha-4", func(b *testing.B) { b.ReportMetric(9e9, "ns/op") })
}

func BenchmarkItems(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(5e9, "ns/item")
}
GO
    mkdir bin
    # shellcheck disable=SC2016 # the script's own
    printf '#!/bin/sh\necho "$1 $GOTOOLCHAIN $GOPROXY" >>"%s/calls"\nexec "%s" "$@"\n' "$PWD" "$(command -v go)" >bin/go
    chmod +x bin/go
    GOMAXPROCS=4 GOTOOLCHAIN=auto GOPROXY=file:///nowhere PATH=$PWD/bin:$PATH \
        expect_status 0 varscope run m/... --runs 2 --benchtime 1x --json
    expect_equal "$(times 'map_values(.median | round)')" "$(jq -c . <<<'{"a.BenchmarkWorkers/workers=1": 4,
        "a.BenchmarkWorkers/workers=2": 4, "a.BenchmarkWorkers/workers=4": 4, "a.BenchmarkWorkers/sha-4": 9, "a.BenchmarkItems": 5}')"
    expect_equal "$(times '."a.BenchmarkWorkers/workers=2".parameters')" '{"workers":"2"}'
    expect_equal "$(grep -E '^(list|test) ' calls | xargs)" 'list auto file:///nowhere test auto file:///nowhere'
    GOMAXPROCS=1 expect_status 0 varscope run m/... --match Workers --runs 1 --benchtime 1x --json
    expect_equal "$(times keys)" '["a.BenchmarkWorkers/sha-4","a.BenchmarkWorkers/workers=1"]'
}

test_resume_refuses_edited_source() {
    write_tests a <<<'func BenchmarkA(b *testing.B) { b.ReportMetric(1e9, "ns/op") }'
    expect_status 0 varscope run m/... --name old --runs 2 --benchtime 1x
    expect_status 0 varscope resume --batch --more 1 old
    write_tests a <<<'func BenchmarkA(b *testing.B) { b.ReportMetric(2e9, "ns/op") }'
    expect_status 3 varscope resume --more 1 old
    cat out err | tr -s ' \n' ' ' >flat
    expect_text flat 'varscope rerun old'
    expect_status 0 varscope report --json
    expect_equal "$(times 'map([.n, .max])')" '[[3,1]]'
}

test_failures_stay_alone() {
    write_tests broken <<<'func BenchmarkBroken(b *testing.B) { missing() }'
    write_tests mixed <<'GO'
func BenchmarkGood(b *testing.B) {}

// Go 1.19 prints PASS and exits with 0 after this.
func BenchmarkLate(b *testing.B) {
	if b.N > 1 {
		b.Fatal("too late")
	}
}

func BenchmarkPanics(b *testing.B) { panic("no way") }

func BenchmarkSubs(b *testing.B) {
	b.Run("bad", func(b *testing.B) { b.Fatal("at once") })
	b.Run("good", func(b *testing.B) {})
}

func BenchmarkUntimed(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(-1.5, "delta")
}
GO
    cd m
    expect_status 3 varscope run ./... --runs 5 --benchtime 10x --json
    expect_equal "$(times 'map_values(.verdict == "failed") | to_entries | map(select(.value).key) | sort')" \
        '["broken","mixed.BenchmarkLate","mixed.BenchmarkPanics","mixed.BenchmarkSubs/bad"]'
    expect_equal "$(times '[."mixed.BenchmarkGood".n, ."mixed.BenchmarkSubs/good".n, ."mixed.BenchmarkUntimed".median]')" '[5,5,null]'
    expect_json out '.series[] | select(.metric == "delta") | .n == 5 and .max == -1.5'
    expect_status 0 varscope report
    tr -s ' \n' ' ' <out >flat
    expect_text flat 'broken failed: it does not build: ./broken_test.go:4:38: undefined: missing'
    expect_text flat 'Late failed: mixed_test.go:9: too late'
    expect_text flat 'Panics failed: panic: no way'
}

test_keys_of_a_campaign_file() {
    write_tests a <<'GO'
import "os"

func BenchmarkOne(b *testing.B) {
	for _, name := range []string{"small", "large"} {
		b.Run(name, func(b *testing.B) {
			if _, err := os.Stat(os.Getenv("VARSCOPE_SCRATCH") + "/made"); err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(b.N), "n")
		})
	}
}

func BenchmarkTwo(b *testing.B) {}
GO
    printf '//go:build extra\n\npackage a\n\nimport "testing"\n\nfunc BenchmarkTagged(b *testing.B) {}\n' >m/a/extra_test.go
    cat >m/c.yaml <<'YAML'
runs: 2
setup: touch "$VARSCOPE_SCRATCH/made"
benchmarks:
  - go: ./a
    match: One/small|Tagged
    tags: [extra]
    benchtime: "{n}x"
    parameters: {n: [3, 4]}
  - command: "true"
YAML
    expect_status 0 varscope run m/c.yaml --json
    expect_equal "$(times keys)" \
        '["a.BenchmarkOne/small (n=3)","a.BenchmarkOne/small (n=4)","a.BenchmarkTagged (n=3)","a.BenchmarkTagged (n=4)","true"]'
    expect_json out '[.series[] | select(.metric == "n").max] == [3, 4]'
    expect_status 0 varscope resume c --more 1 --batch --json
    expect_equal "$(times '[.[].n]')" '[3,3,3,3,3]'
}

# The scan's "go build" of the parser hangs until the file "release" exists.
test_a_scan_can_be_paused_and_stopped() {
    write_tests a <<<'func BenchmarkOne(b *testing.B) {}'
    mkdir bin
    cat >bin/go <<END
#!/bin/sh
[ "\$1" != build ] || [ -e "$PWD/release" ] || { echo \$\$ >"$PWD/builder"; exec sleep 600; }
exec "$(command -v go)" "\$@"
END
    chmod +x bin/go
    export PATH=$PWD/bin:$PATH XDG_CACHE_HOME=$PWD/cache
    varscope run m/... --name c --runs 2 --benchtime 1x --detach >/dev/null
    local order
    for order in pause stop; do
        wait_for test -s builder
        expect_status 0 varscope "$order" c
        wait_for test ! -e "/proc/$(cat builder)"
        rm builder
        [ "$order" = pause ] || touch release
        expect_status 0 varscope resume c
    done
    wait_for campaign_has c '.state == "done" and .runs == 2'
    expect_equal "$(query 'SELECT function FROM sources')" BenchmarkOne
}

# expect_scan_to_know FOLDER NAMES: a run below the folder measures these, and a scan finds them measured.
expect_scan_to_know() {
    expect_status 0 varscope run "$1/..." --runs 5 --warmup 0 --benchtime 1x --json
    expect_equal "$(times 'keys | join(" ")')" "\"$2\""
    expect_equal "$(query "SELECT package || '.' || function FROM sources ORDER BY 1" | xargs)" "$2"
    expect_status 0 varscope scan "$1" --json
    expect_json out '.benchmarks | length > 0 and all(.measured.n == 5)'
    rm store.db*
}

test_a_project_without_a_module() {
    write_tests old <<<'func BenchmarkOld(b *testing.B) {}'
    write_tests inner <<<'func BenchmarkInner(b *testing.B) {}'
    rm m/go.mod
    mv m/inner m/old
    expect_scan_to_know m/old 'old.BenchmarkOld old/inner.BenchmarkInner'
    expect_status 0 varscope run ./m/old --runs 1 --benchtime 1x --json
    expect_equal "$(times keys)" '["old.BenchmarkOld"]'
}

test_a_project_without_a_module_imports_itself() {
    write_tests old <<<$'import "example.org/u/old/part"\nfunc BenchmarkOld(b *testing.B) { part.Do() }'
    rm m/go.mod
    mkdir -p m/old/part gocode/src/example.org/u
    printf 'package part\nfunc Do() {}\n' >m/old/part/part.go
    cp -r m/old gocode/src/example.org/u
    mv m/old old-1.0
    expect_scan_to_know gocode/src/example.org/u/old example.org/u/old.BenchmarkOld
    expect_scan_to_know old-1.0 example.org/u/old.BenchmarkOld
    expect_equal "$(find old-1.0 -type f | wc -l)" 2
}

test_a_workspace() {
    local name
    for name in a b; do
        write_tests $name <<<'func BenchmarkOne(b *testing.B) {}'
        printf 'module example.org/%s\ngo 1.19\n' $name >m/$name/go.mod
    done
    rm m/go.mod
    printf 'go 1.19\nuse ./a\nuse ./b\n' >m/go.work
    expect_scan_to_know m 'example.org/a.BenchmarkOne example.org/b.BenchmarkOne'
}

test_a_benchmark_without_a_result_says_why() {
    write_tests a <<'GO'
import "fmt"
import "os"

func init() { fmt.Println("setting up") }

func BenchmarkLeaves(b *testing.B) { os.Exit(0) }

func BenchmarkFickle(b *testing.B) { b.Run(fmt.Sprint(os.Getpid()), func(b *testing.B) {}) }
GO
    expect_status 3 varscope run m/... --runs 1 --benchtime 1x
    tr -s ' \n' ' ' <out >flat
    expect_text flat 'Leaves failed: panic: unexpected call to os.Exit(0)'
    expect_text flat 'failed: it printed no result; it may have skipped itself, or its name changes'
}

test_nothing_to_run() {
    write_tests a <<<'func BenchmarkOne(b *testing.B) {}'
    expect_status 2 varscope run m/... --match Other
    expect_text err 'no Go benchmark in m/... matches "Other"'
    expect_status 2 varscope run ./absent/...
    expect_text err 'there is no folder'
    expect_status 3 env PATH=/nowhere "$VARSCOPE_BUILD/varscope" run m/...
    expect_text err 'install Go'
}

run_tests
