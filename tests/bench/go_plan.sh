#!/bin/bash
# A plan against `go test -bench . -count 10`, on two benchmarks each of three packages of the standard library.
# The planted slowdown is a tenth more turns of each benchmark's loop than b.N. Arguments choose other packages,
# as in 'html:Escape$', and REPEATS says how often each plan is tried.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

enter_scratch
trap leave_scratch EXIT
export GIT_AUTHOR_NAME=Test GIT_AUTHOR_EMAIL=test@example.org GIT_COMMITTER_NAME=Test GIT_COMMITTER_EMAIL=test@example.org
export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache GOPROXY=off GOFLAGS=
[ $# -gt 0 ] || set -- 'html:(Escape|Unescape)$' 'encoding/base32:(Encode|DecodeString)$' 'encoding/pem:.'
repeats=${REPEATS:-2} top=$PWD

# count_slower OLD NEW: by benchstat's test, Mann and Whitney's at 5%, which for ten runs a side is U <= 23.
count_slower() {
    awk '$4 == "ns/op" { if (FNR == NR) old[$1] = old[$1] " " $3; else new[$1] = new[$1] " " $3 }
        END {
            for (name in old) {
                split(old[name], a); split(new[name], b); u = 0
                for (i in a) for (j in b) u += (b[j] + 0 < a[i] + 0) + (b[j] == a[i]) / 2
                slower += u <= 23
            }
            print slower + 0
        }' "$1" "$2"
}

now() { date +%s.%N; }
calculate() { jq -n "$1"; }

# try_plan: prints how many benchmarks it calls slower than HEAD's.
try_plan() {
    varscope run plan.yaml --base HEAD --json 2>/dev/null |
        jq '[.comparisons[] | select(.metric == "time" and .verdict == "slower")] | length'
}

benchmarks=0 go_found=0 plan_found=0 false_alarms=0
for choice; do
    package=${choice%%:*} match="Benchmark${choice#*:}"
    mkdir -p "$top/$package" && cd "$top/$package" || exit 1
    cp "$(go env GOROOT)/src/$package"/*.go . && rm -f example*_test.go fuzz_test.go
    printf 'module example.org/%s\n\ngo 1.18\n' "$package" >go.mod
    git init -q && git add . && git commit -q -m Before
    go test -run '^$' . >/dev/null && go test -trimpath -run '^$' . >/dev/null || exit 1 # both find Go's cache filled

    varscope run -bench "$match" >/dev/null 2>&1
    varscope plan --output plan.yaml --json >"$top/plan.json" || exit 1
    jq -r '.benchmarks[] | "\(.benchmark): \(.verdict), planned as \(.planned.runs) runs of \(.planned.benchtime)"' "$top/plan.json"
    benchmarks=$((benchmarks + $(jq '.benchmarks | length' "$top/plan.json")))
    false_alarms=$((false_alarms + $(try_plan)))

    started=$(now)
    go test -run '^$' -bench "$match" -count 10 >"$top/old.txt"
    sed -i 's/< b\.N;/< b.N+b.N\/10;/' ./*_test.go
    go test -run '^$' -bench "$match" -count 10 >"$top/new.txt"
    go_s=$(calculate "$(now) - $started")
    go_found=$((go_found + $(count_slower "$top/old.txt" "$top/new.txt")))

    started=$(now)
    for _ in $(seq "$repeats"); do
        plan_found=$((plan_found + $(try_plan)))
    done
    plan_s=$(calculate "($(now) - $started) / $repeats")
    printf '%s: go test took %.1f s for both sides, and the plan %.1f s\n' "$package" "$go_s" "$plan_s"
    target "$package: the plan's share of go test's time" "$(calculate "$plan_s / $go_s")" '<=' 0.2
done
echo "Found: by go test $go_found of $benchmarks, by the plan $plan_found of $((benchmarks * repeats))"
target "share of planted slowdowns that the plan finds" "$(calculate "$plan_found / $benchmarks / $repeats")" \
    '>=' "$(calculate "$go_found / $benchmarks")"
target "unchanged benchmarks of $benchmarks that the plan calls slower" "$false_alarms" '<=' 0
exit "$MISSED"
