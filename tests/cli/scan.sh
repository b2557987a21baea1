#!/usr/bin/env bash
# varscope scan on every layout of a Go project. tests/unit/gosource_scan.c checks the counts themselves.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

unset GOFLAGS GOPATH GOMODCACHE GOWORK GOOS GOARCH CGO_ENABLED
export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build

use_go() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
}

# write FILE LINE...
write() {
    mkdir -p "$(dirname "$1")"
    printf '%s\n' "${@:2}" >"$1"
}

# library FOLDER: a package whose Work has one loop.
library() {
    write "$1/work.go" "package $(basename "$1")" 'func Work() { for {} }'
}

# benchmark FILE PACKAGE NAME BODY IMPORT...: leaves out the testing package, which takes longest to read.
benchmark() {
    local path lines=("package $2")
    for path in "${@:5}"; do lines+=("import \"$path\""); done
    write "$1" "${lines[@]}" "func Benchmark$3(b *testing.B) { $4 }"
}

scan() {
    use_go
    expect_status 0 varscope scan --json "$@"
}

# expect_found 'PACKAGE FILE NAME CODE_LOOPS'...
expect_found() {
    expect_equal "$(jq -r '.benchmarks[] | "\(.package) \(.file) \(.name) \(.features.code_loops)"' out | sort)" \
        "$(printf '%s\n' "$@" | sort)"
}

expect_no_warning() {
    expect_equal "$(cat err)" ""
}

test_table_and_json() {
    scan "$VARSCOPE_SOURCE/tests/gosource/rules/..." --match 'Chan+els$'
    expect_found 'example.org/rules counts_test.go BenchmarkChannels 3'
    expect_json out '.benchmarks[0] | .p_unstable > 0 and (.features | length) == 116'
    expect_status 0 varscope scan "$VARSCOPE_SOURCE/tests/gosource/rules"
    grep -qE 'Channels +counts_test.go:55' out || fail "$(cat out)"
    expect_text out '15 benchmarks'
}

test_features_do_not_depend_on_the_folder_named() {
    write p/go.mod 'module example.org/p // a comment'
    library p/lib
    benchmark p/a/a_test.go a A 'lib.Work()' example.org/p/lib
    benchmark p/b/b_test.go b B ''
    benchmark p/testdata/c_test.go c C ''
    benchmark p/_old/d_test.go d D ''
    scan p
    expect_found 'example.org/p/a a/a_test.go BenchmarkA 1' 'example.org/p/b b/b_test.go BenchmarkB 0'
    ln -s p/a link
    cd link
    for folder in . ./... ../a/; do
        scan "$folder"
        expect_found 'example.org/p/a a_test.go BenchmarkA 1'
    done
}

test_external_tests_see_exported_internals() {
    write p/go.mod 'module p'
    write p/p.go 'package p' 'type T struct{}' 'func work() { for {} }'
    write p/export_test.go 'package p' 'func (T) Work() { work() }'
    benchmark p/x_test.go p_test X 'p.T{}.Work()' p
    scan p
    expect_found 'p x_test.go BenchmarkX 1'
    expect_json out '.benchmarks[0].features | .bench_pkgfiles == 1 and .code_pkgfiles == 5'
}

test_tests_that_import_each_others_package() {
    write p/go.mod 'module p'
    library p/a
    library p/c
    benchmark p/a/a_test.go a A 'c.Work()' p/c
    benchmark p/c/c_test.go c C 'a.Work(); Work()' p/a
    scan p
    expect_found 'p/a a/a_test.go BenchmarkA 1' 'p/c c/c_test.go BenchmarkC 2'
}

test_workspace_from_a_newer_go() {
    write w/go.work 'go 1.99.0' 'toolchain go1.99.0' 'use (' '  ./app' '  "./lib"' ')'
    write w/app/go.mod 'module example.org/app' 'go 1.99.0'
    write w/lib/go.mod 'module example.org/lib'
    library w/lib
    benchmark w/app/a_test.go app A 'lib.Work()' example.org/lib
    scan w
    expect_found 'example.org/app app/a_test.go BenchmarkA 1'
    scan w/app
    expect_found 'example.org/app a_test.go BenchmarkA 1'
    GOWORK=off scan w/app
    expect_found 'example.org/app a_test.go BenchmarkA 0'
}

test_nested_module() {
    write lib/go.mod 'module example.org/lib'
    library lib
    write lib/speed/go.mod 'module speed' 'require example.org/lib v1.0.0' 'replace example.org/lib => ../'
    benchmark lib/speed/a_test.go speed A 'lib.Work()' example.org/lib
    scan lib
    expect_found 'speed speed/a_test.go BenchmarkA 1'
    scan lib/speed
    expect_found 'speed a_test.go BenchmarkA 1'
}

# A dependency adds no counts, but gives types: the project's Step is reached, and Lock is known as sync's.
check_dependency_in() {
    write "$1/dep.go" 'package dep' 'import "sync"' 'var Guard sync.Mutex' \
        'func Run(s interface{ Step() }) { for { for { s.Step() } } }'
    benchmark "$1/dep_test.go" dep Theirs ''
    write p/p.go 'package p' 'type T int' 'func (T) Step() { for {} }'
    benchmark p/p_test.go p A 'dep.Guard.Lock(); dep.Run(T(1))' example.org/Dep/dep
    scan p
    expect_found 'p p_test.go BenchmarkA 1'
    expect_json out '.benchmarks[0].features.bench_sync == 1'
    expect_no_warning
    rm -r "$1"
}

test_dependencies() {
    write p/go.mod 'module p' 'require (' 'example.org/Dep v1.2.3 // indirect' ')'
    check_dependency_in p/vendor/example.org/Dep/dep
    check_dependency_in 'go/pkg/mod/example.org/!dep@v1.2.3/dep'
    echo 'replace example.org/Dep v1.2.3 => ../fork' >>p/go.mod
    check_dependency_in fork/dep
    rm p/go.mod
    check_dependency_in go/src/example.org/Dep/dep
    check_dependency_in p/Godeps/_workspace/src/example.org/Dep/dep
}

test_missing_dependency_changes_and_runs_nothing() {
    write p/go.mod 'module p' 'require example.invalid/gone v1.0.0'
    library p
    write p/init.go 'package p' 'import "os"' "func init() { os.Create(\"$SCRATCH/ran\") }"
    benchmark p/p_test.go p A 'x := gone.New(); x.Do(func() { Work() })' example.invalid/gone
    cp -a p before
    GOFLAGS=-mod=mod scan p
    expect_found 'p p_test.go BenchmarkA 1'
    expect_text err '1 imported package is not on this machine (example.invalid/gone)'
    diff -r before p
    [ ! -e ran ] || fail "the project was run"
    [ ! -e go ] || fail "a module cache was made"
}

test_without_go_mod() {
    library tool/lib
    benchmark tool/a/a_test.go a A 'lib.Work()' example.org/me/tool/lib github.com/other/errors
    library tool/errors
    scan tool
    expect_found 'example.org/me/tool/a a/a_test.go BenchmarkA 1'
    scan tool/a
    expect_found 'example.org/me/tool/a a_test.go BenchmarkA 1'
    sed -i '/errors/d' tool/a/a_test.go
    mv tool renamed
    scan renamed
    expect_found 'example.org/me/tool/a a/a_test.go BenchmarkA 1'
    mkdir -p path/src/example.org/me
    mv renamed path/src/example.org/me/tool
    scan path
    expect_found 'example.org/me/tool/a src/example.org/me/tool/a/a_test.go BenchmarkA 1'
}

test_without_go_mod_from_an_external_test() {
    library fast
    benchmark fast/x_test.go fast_test A 'fast.Work()' github.com/me/go-fast
    scan fast
    expect_found 'github.com/me/go-fast x_test.go BenchmarkA 1'
}

test_build_tags() {
    write p/slow.go '//go:build !fast' '' 'package p' 'func work() { for {} }'
    write p/fast.go '//go:build fast && other' '' 'package p' 'func work() { for { for {} } }'
    write p/p_windows.go 'package p'
    write p/generate.go '//go:build ignore' '' 'package main'
    benchmark p/p_test.go p A 'work()'
    scan p
    expect_json out '.benchmarks[0].features | .code_loops == 1 and .bench_pkgfiles == 2'
    scan p --tags fast,other
    expect_found 'p p_test.go BenchmarkA 2'
    GOFLAGS=-tags=fast,other scan p
    expect_found 'p p_test.go BenchmarkA 2'
}

test_cgo_needs_no_compiler() {
    library p
    write p/c.go 'package p' '// #include <absent.h>' 'import "C"' \
        'func size() int { Work(); return 1 }' 'func call() { C.absent(C.int(size())) }'
    benchmark p/p_test.go p A 'call()'
    CC=false scan p
    expect_found 'p p_test.go BenchmarkA 1'
    expect_no_warning
    CGO_ENABLED=0 scan p
    expect_found 'p p_test.go BenchmarkA 0'
}

test_newer_language() {
    write p/p.go 'package p' 'type Box[T any] struct{}' 'func (Box[T]) Work() { for {} }' 'type Ints = Box[int]' \
        'type Worker interface{ Work() }' 'func use(w Worker) int { w.Work(); return 1 }'
    benchmark p/p_test.go p A 'for range 10 { _ = min(use(Ints{}), 2) }'
    scan p
    expect_found 'p p_test.go BenchmarkA 2'
}

test_generic_alias() {
    use_go
    go list -f '{{context.ReleaseTags}}' unsafe | grep -q go1.24 || skip "this Go has no generic aliases"
    write p/p.go 'package p' 'type Box[T any] struct{}' 'func (Box[T]) Work() { for {} }' 'type Crate[T any] = Box[T]'
    benchmark p/p_test.go p A 'Crate[int]{}.Work()'
    scan p
    expect_found 'p p_test.go BenchmarkA 1'
}

test_file_that_does_not_parse() {
    library p
    benchmark p/good_test.go p Good 'Work()'
    write p/$'bad\e[2J_test.go' 'package p' 'func BenchmarkBad(b *testing.B) { x := }'
    : >p/empty.go
    scan p
    expect_found 'p good_test.go BenchmarkGood 1'
    expect_text err 'bad\x1b[2J_test.go:2:40: expected operand'
    expect_text err 'empty.go:1:1: '
    expect_json out '.warnings | length == 2'
}

test_nothing_to_scan() {
    use_go
    library p
    mkdir empty
    expect_status 0 varscope scan p
    expect_text out 'no Go benchmarks in p'
    (cd p && varscope scan) >out
    expect_text out "no Go benchmarks in $PWD/p."
    expect_status 0 varscope scan p --match Absent
    expect_text out 'matches "Absent"'
    expect_status 2 varscope scan empty
    expect_text err 'no Go files'
    expect_status 2 varscope scan absent/...
    expect_text err 'No such file'
    expect_status 2 varscope scan p/work.go
    expect_text err 'is a file'
    expect_status 2 varscope scan p --match '('
    expect_text err 'regular expression'
}

test_without_go() {
    library p
    expect_status 3 env PATH="$SCRATCH" "$VARSCOPE_BUILD/varscope" scan p
    expect_text err 'apt install golang-go'
    expect_equal "$(wc -l <err)" 1
}

test_first_scans_race() {
    use_go
    export XDG_CACHE_HOME=$SCRATCH/cache
    benchmark p/p_test.go p A ''
    GOOS=windows varscope scan p >first &
    varscope scan p >second
    wait $!
    expect_text first BenchmarkA
    cmp first second
    local built
    built=$(stat -c '%n %i' cache/varscope/*)
    expect_equal "$(wc -l <<<"$built")" 1
    varscope scan p >third
    expect_equal "$(stat -c '%n %i' cache/varscope/*)" "$built"
    XDG_CACHE_HOME=$SCRATCH/first expect_status 3 varscope scan p
    expect_text err 'set XDG_CACHE_HOME'
}

# check_debian_package IMPORT_PATH: finds what grep does in the package's own folder.
check_debian_package() {
    local folder=/usr/share/gocode/src/$1
    [ -d "$folder" ] || skip "Debian's package of $1 is not installed"
    scan "$folder"
    expect_equal "$(jq -r --arg path "$1" '.benchmarks[] | select(.package == $path) | .name' out | sort)" \
        "$(grep -ohP '^func \KBenchmark\w*' "$folder"/*_test.go | sort)"
    expect_json out 'any(.benchmarks[].features; .code_loc > 5 * .bench_loc)'
}

test_debian_snappy() {
    check_debian_package github.com/golang/snappy
}

test_debian_uuid() {
    check_debian_package github.com/google/uuid
}

test_debian_sqlite_with_cgo() {
    check_debian_package github.com/mattn/go-sqlite3
}

run_tests
