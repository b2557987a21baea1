#!/usr/bin/env bash
# Broken Go benchmarks: whether each example is named, how many findings in real packages are real, and whether
# the checks by running raise false alarms.
# Debian's packages are looked for in $VARSCOPE_GO_PACKAGES, by default /usr/share/gocode.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
command -v go >/dev/null || { echo "skipped: Go is not installed" && exit 0; }
export GOCACHE=$VARSCOPE_BUILD/tests/go-cache/go-build GOPROXY=off GOFLAGS=
labels=$VARSCOPE_SOURCE/tests/bench/go_problems.tsv
standard=$(realpath "$(go env GOROOT)/src")
enter_scratch
trap leave_scratch EXIT
export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache

varscope scan --json "$VARSCOPE_SOURCE/tests/gosource/problems" >own
for file in broken sound; do
    jq --arg file "${file}_test.go" '[.benchmarks[] | select(.file == $file) | .problems != []] |
        100 * (map(select(.)) | length) / length' own >$file
done
target "Broken examples that a scan names (%)" "$(cat broken)" '>=' 100
target "Sound look-alikes that it names (%)" "$(cat sound)" '<=' 0

if [ -d "$VARSCOPE_SHARED/faults/go/broken" ]; then
    cp -r "$VARSCOPE_SHARED/faults/go/broken" examples && chmod -R u+w examples
    varscope run --batch --json --runs 1 --benchtime 100ms examples/... >out 2>/dev/null
    target "Classic examples that a campaign judges wrongly" "$(jq '[.series[] | select(.metric == "time") |
        select((.benchmark | endswith("Good")) != (.problems == []))] | length' out)" '<=' 0
fi

# The packages of the labelled findings that are on this machine are scanned again.
while IFS=$'\t' read -r package; do
    for folder in "$standard/$package" "${VARSCOPE_GO_PACKAGES:-/usr/share/gocode}/src/$package"; do
        [ ! -d "$folder" ] || varscope scan --json --store none.db "$folder" 2>/dev/null | jq -r --arg package "$package" \
            '.benchmarks[] | select(.file | contains("/") | not) | [$package, .name, .problems[].kind] | @tsv'
    done
done < <(awk -F'\t' 'NF == 5 && $1 != "set" { print $2 }' "$labels" | sort -u) >found
awk -F'\t' 'FILENAME == "found" { kinds[$1 FS $2] = $0 FS; next }
    NF == 5 && $1 != "set" {
        count[$1]++; real[$1] += $5 == "real"
        if (($2 FS $3) in kinds) { rescanned++; wrong += ($5 == "real") != (index(kinds[$2 FS $3], FS $4 FS) > 0) }
    }
    END { print count["scored"], 100 * real["scored"] / count["scored"], real["earlier"], count["earlier"], rescanned + 0, wrong + 0 }
' found "$labels" >score
read -r count percent earlier_real earlier rescanned wrong <score
target "Real among $count model-labelled findings (%)" "$percent" '>=' 90
echo "  In the sample before that, $earlier_real of $earlier were real."
((rescanned == 0)) || target "Of $rescanned labelled here, real and lost or false and kept" "$wrong" '<=' 0

varscope run --batch --json --runs 1 --benchtime 100ms "$standard"/{encoding/{hex,base64,csv},container/heap,html,hash/fnv} \
    >out 2>/dev/null
jq '[.series[] | select(.metric == "time")] | length, (map(select(any(.problems[]; .kind | test("depends|untimed|runaway")))) | length)' out | xargs >counts
read -r count alarms <counts
target "Alarms from runs of $count sound standard benchmarks" "$alarms" '<=' 0
exit "$MISSED"
