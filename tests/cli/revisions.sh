#!/bin/bash
# Comparing and bisecting git revisions. The programs are scripts that sleep, so that load changes no verdict.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=Test
export GIT_COMMITTER_EMAIL=test@example.org GIT_CONFIG_NOSYSTEM=1

# commit SUBJECT [SECONDS]: with a program that takes so long.
commit() {
    [ $# = 1 ] || printf '#!/bin/sh\nsleep %s\n' "$2" >bench.in
    git add -A && git commit -q --allow-empty -m "$1"
}

# Enters a repository whose build notes its folder in $SCRATCH/builds.
enter_repository() {
    command -v git >/dev/null || skip "git is not installed"
    mkdir project && cd project && git init -q && git checkout -q -b main
    printf '%s\n' bench out err screen '*.json' >.gitignore
    # shellcheck disable=SC2016
    printf '%s\n' 'pwd >>"$HOME/builds"' 'if [ -e broken ]; then echo "a.c:3: error: no luck"; echo stop; exit 1; fi' \
        'cp bench.in bench && chmod +x bench' >build.sh
    commit "First" 0.001
}

fingerprint() {
    find . -type f ! -name out ! -name err -printf '%p %s %T@\n' | sort
}

measure() {
    expect_status "$1" varscope run --build 'sh build.sh' --counters none --runs "${RUNS:-8}" "${@:2}"
}

test_base_is_where_the_branch_began_against_unsaved_changes() {
    enter_repository
    local base before
    base=$(git rev-parse HEAD)
    git checkout -q -b topic && commit "Own work"
    git checkout -q main && commit "Later, and slower still" 0.6
    git checkout -q topic
    printf '#!/bin/sh\nsleep 0.15\n' >bench.in
    before=$(fingerprint)
    measure 1 --base main --fail-on-regression --json ./bench
    expect_text err "the working tree is"
    expect_json out '.comparisons | length == 1 and .[0].verdict == "slower" and .[0].method == "paired"
        and .[0].a.parameters.rev == "main" and .[0].b.parameters.rev == "."'
    expect_json out ".campaigns[0] | .commit == \"$(git rev-parse HEAD)\" and .subject == \"Own work\" and .dirty
        and .revisions[0].commit == \"$base\""
    expect_equal "$(fingerprint)" "$before"
    expect_equal "$(awk '{ print length }' ../builds | uniq -c | awk '{ print $1 }')" 2
}

test_builds_are_cached_by_all_that_they_depend_on() {
    enter_repository
    commit "Second"
    RUNS=1 measure 0 --rev HEAD~1,HEAD,. ./bench
    RUNS=1 measure 0 --rev HEAD~1,HEAD,. ./bench
    expect_equal "$(wc -l <../builds)" 2
    echo '# changed' >>bench.in
    expect_status 0 varscope rerun --batch bench
    expect_equal "$(wc -l <../builds)" 3
    CFLAGS=-O3 VARSCOPE_CACHE_MB=0 RUNS=1 measure 0 --rev HEAD ./bench
    expect_equal "$(wc -l <../builds) $(find ../.cache/varscope/revisions -mindepth 1 -maxdepth 1 | wc -l)" "4 1"
}

test_a_revision_that_does_not_build_fails_alone() {
    enter_repository
    touch broken && commit "Break it"
    rm broken && commit "Fix it"
    measure 3 --rev HEAD~2,HEAD~1,HEAD --json ./bench
    expect_text err "a.c:3: error: no luck"
    expect_json out '[.series[] | select(.metric == "time") | .n] == [8, 0, 8] and (.comparisons | length) == 1'
    expect_json out '[.warnings[].text] | any(test("identical, byte for byte"))'
}

test_new_and_gone_benchmarks_and_untracked_inputs() {
    enter_repository
    echo true >old.sh && commit "Add a script"
    git mv old.sh new.sh && commit "Rename it"
    echo one >data.json
    expect_status 0 varscope run --rev HEAD~1,HEAD --runs 3 'sh old.sh' 'sh new.sh' 'grep one data.json'
    expect_text out "Gone in HEAD: sh old.sh."
    expect_text out "New in HEAD: sh new.sh."
    echo two >data.json
    expect_status 0 varscope run --rev HEAD~1,HEAD --runs 1 'grep two data.json'
    expect_status 1 varscope run --rev HEAD~1,HEAD --runs 3 --fail-on-regression 'sh new.sh'
    expect_status 3 varscope run --rev HEAD~1,HEAD ./bench
    expect_text err "--build"
}

test_submodules_are_at_each_revisions_commit() {
    enter_repository
    git init -q ../library
    (cd ../library && echo 1 >version && commit "One")
    git -c protocol.file.allow=always submodule -q add ../library library && commit "Add the library"
    (cd library && echo 2 >version && commit "Two")
    commit "Move it on"
    echo 3 >library/version
    # shellcheck disable=SC2016
    expect_status 0 varscope run --rev HEAD~1,HEAD,. --runs 1 \
        --build 'echo "$(cat library/version) $(git log -1 --format=%s)" >>"$HOME/seen"' true
    expect_equal "$(tr '\n' , <../seen)" "1 Add the library,2 Move it on,3 Move it on,"
}

test_a_killed_build_is_made_anew() {
    enter_repository
    local before build="test ! -e half && touch half && sh build.sh && while [ ! -e $SCRATCH/go ]; do sleep 0.1; done"
    before=$(fingerprint)
    expect_status 0 varscope run --detach --name killed --rev main --runs 2 --build "$build" ./bench
    wait_for test -s ../builds
    varscope status >out && expect_text out "building main (1 of 1)"
    expect_status 0 varscope pause killed
    campaign_has killed '.state == "paused"'
    expect_status 0 varscope resume killed
    wait_for sh -c "[ \$(wc -l <../builds) = 2 ]"
    kill -9 "$(varscope status --json | jq '.campaigns[0].pid')"
    wait_for campaign_has killed '.state == "interrupted"'
    expect_equal "$(fingerprint)" "$before"
    touch ../go
    expect_status 0 varscope resume killed
    wait_for campaign_has killed '.state == "done" and .runs == 2'
}

test_a_build_waits_for_the_machines_turn() {
    enter_repository
    expect_status 0 varscope run --detach --name first --runs 100000 'sleep 0.1'
    wait_for campaign_has first '.runs > 0'
    measure 0 --detach --name second --rev main ./bench
    wait_for sh -c 'varscope status | grep "waiting for the campaign"'
    test ! -e ../builds
    expect_status 0 varscope stop first
    wait_for campaign_has second '.state == "done" and .runs == 8'
}

test_plain_messages() {
    expect_status 2 varscope run --base main true
    expect_text err "is in no git repository"
    enter_repository
    expect_status 2 varscope run --rev main,nowhere true
    expect_text err 'has no revision "nowhere"'
    expect_status 2 varscope run --rev=--output=made,main true
    expect_status 2 varscope run --rev main --base main true
    # shellcheck disable=SC2016
    git branch 'a;touch${IFS}made' && RUNS=1 measure 0 --rev 'a;touch${IFS}made' ./bench
    expect_equal "$(find "$SCRATCH" -name made)" ""
    commit "Second"
    expect_status 2 varscope bisect HEAD~1..HEAD
    expect_text err 'an argument is missing'
    expect_status 2 varscope bisect HEAD HEAD~1 true
    expect_text err "name the older one first"
    git clone -q --depth 1 "file://$PWD" ../shallow && cd ../shallow
    expect_status 2 varscope run --base HEAD~1 true
    expect_text err "shallow clone"
}

test_commits_are_exported_and_imported() {
    enter_repository
    git tag v1 && commit "Second"
    printf '%s\n' 'anchor: v1' 'build: sh build.sh' 'runs: 2' 'benchmarks: [./bench]' >nightly.yaml
    expect_status 0 varscope run nightly.yaml
    varscope export --output runs.json
    varscope import --store ../other.db runs.json >out
    varscope status --store ../other.db --json >out
    expect_json out ".campaigns[0] | .commit == \"$(git rev-parse HEAD)\" and .dirty == false and .anchor == \"v1\"
        and [.revisions[].subject] == [\"First\", \"Second\"]"
}

test_go_compares_allocations_in_a_comment() {
    need_go
    export GOCACHE=$VARSCOPE_BUILD/tests/go-cache
    enter_repository
    printf 'module example.org/p\n\ngo 1.16\n' >go.mod
    # package NAME ALLOCATIONS. It reports its bytes, as the runtime's own allocations would blur them.
    package() {
        mkdir -p "$1"
        printf 'package %s\nimport "testing"\nvar sink []byte\nfunc BenchmarkWork(b *testing.B) {
            for i := 0; i < b.N; i++ { for j := 0; j < %s; j++ { sink = make([]byte, 64) } }
            b.ReportMetric(100, "ns/op"); b.ReportMetric(64 * %s, "B/op") }\n' "$1" "$2" "$2" >"$1/a_test.go"
    }
    package same 1 && package grows 1 && package old 1 && commit "Benchmarks"
    rm -r old && package grows 2 && package fresh 1
    expect_status 1 varscope run --base main --runs 6 --benchtime 2000x --counters none --markdown \
        --fail-on-regression --allow-undecided ./...
    head -3 out | grep -q '2 worse' || fail "the answer is not first: $(cat out)"
    sed '/<details>/,$d' out >../open
    expect_text ../open example.org/p/grows
    grep -q 'Work.*allocs/op.*×2' ../open || fail "no row for allocations: $(cat out)"
    expect_no_text ../open "same.Work"
    expect_text out "$(git rev-parse --short=10 HEAD)"
    expect_text out "Gone in the working tree: example.org/p/old.BenchmarkWork"
    expect_text out "New in the working tree: example.org/p/fresh.BenchmarkWork"
    expect_text out "byte for byte"
    expect_text err "allocs/op"
    expect_text out 'Other allocations did not change'
    expect_equal "$(grep -c '^|.*Work' out)" 4 # two times, and the two that grew
    expect_status 0 varscope compare
    expect_equal "$(grep -c 'Work \[' out)" 2
    expect_status 0 varscope compare --json
    expect_json out '.comparisons | length == 6'
}

test_bisect_follows_a_merge_past_a_broken_commit_and_resumes() {
    enter_repository
    git tag good
    git checkout -q -b side && commit "Side work" && commit "Slow it down" 0.1
    local culprit
    culprit=$(git rev-parse HEAD)
    commit "More side work"
    git checkout -q main && touch broken && commit "Break it" && rm broken && commit "Fix it"
    git merge -q --no-edit side && commit "Last"
    expect_status 0 varscope bisect good HEAD --detach --name hunt --counters none --build 'sh build.sh' ./bench
    wait_for sh -c "[ \$(wc -l <$SCRATCH/builds) -ge 3 ]"
    expect_status 0 varscope stop hunt
    campaign_has hunt '.state == "stopped"'
    expect_status 0 varscope bisect good HEAD --json --name hunt --counters none --build 'sh build.sh' ./bench
    expect_json out ".culprit == \"$culprit\" and .candidates == [.culprit] and .ci_low > 1 and .campaign == \"hunt\""
    expect_status 0 varscope report hunt
    expect_text out '"Slow it down" made it slower'
    varscope report hunt --json >bisected.json
    expect_status 0 varscope compare hunt --json
    expect_json out "[.comparisons[] | [.method, .ratio, .ci_low]] == [[\"paired\", $(jq -r '"\(.ratio), \(.ci_low)"' bisected.json)]]"
}

test_go_bisects_past_a_commit_that_does_not_compile() {
    need_go
    export GOCACHE=$VARSCOPE_BUILD/tests/go-cache
    enter_repository
    printf 'module example.org/p\n\ngo 1.16\n' >go.mod
    local time
    for time in 100 undefined 100 200 200; do
        printf 'package p\nimport "testing"\nfunc BenchmarkFlat(b *testing.B) { b.ReportMetric(5, "ns/op") }
            func BenchmarkWork(b *testing.B) { b.ReportMetric(%s, "ns/op") }\n' "$time" >a_test.go
        commit "Takes $time"
    done
    expect_status 0 varscope bisect HEAD~4..HEAD --benchtime 1x --counters none --json -bench .
    expect_json out ".culprit == \"$(git rev-parse HEAD~1)\" and (.ratio - 2 | fabs) < 1e-6
        and .benchmark == \"example.org/p.BenchmarkWork\""
    expect_status 3 varscope run --rev HEAD~3,HEAD --runs 2 --benchtime 1x ./...
    expect_text err "undefined: undefined"
    expect_no_text out "New in"
}

test_bisect_ends_with_a_range_or_with_nothing() {
    enter_repository
    touch broken && commit "Break it" 0.1
    rm broken && commit "Fix it"
    measure_between() {
        expect_status "$1" varscope bisect "$2" HEAD --json --counters none --build 'sh build.sh' "${@:3}" ./bench
    }
    measure_between 0 HEAD~2
    expect_json out ".culprit == null and .outcome == \"range\" and .ratio > 2
        and .candidates == [\"$(git rev-parse HEAD~1)\", \"$(git rev-parse HEAD)\"]"
    commit "Nothing"
    measure_between 0 HEAD~1 --runs 2
    expect_json out '.culprit == null and .outcome == "unconfirmed" and .candidates == []'
}

run_tests
