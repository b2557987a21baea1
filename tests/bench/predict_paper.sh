#!/bin/bash
# The paper's pipeline and the baselines on the Sandmark runs, and the time that a study of the whole grid takes.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

sandmark=$VARSCOPE_SHARED/data/sandmark
if [ ! -d "$sandmark" ]; then
    echo "skipped: the Sandmark runs are not in $sandmark"
    exit 0
fi
enter_scratch
trap leave_scratch EXIT

for file in trunk stock-4.12; do
    study=(varscope study distribution "$sandmark/$file.csv.xz" --models knn+pearson --json)
    "${study[@]}" --draw both
    "${study[@]}" --to amd-navajo
    "${study[@]}" --to intel-turing
done >studies.json

# The references are the mean KS that scikit-learn 1.2 and SciPy give for the same methods, on other draws.
while read -r method draw reference; do
    ks=$(jq -s --arg method "$method" --arg draw "$draw" \
        '[.[].results[] | select(.method == $method and (.draw // "across") == $draw).ks] | add / length' studies.json)
    target "$(printf '%s, %s: KS %.3f, off %s by' "$method" "$draw" "$ks" "$reference")" \
        "$(jq -n "$ks - $reference | fabs")" '<=' 0.015
done <<'END'
knn+pearson random 0.392
knn+pearson row 0.405
knn+pearson across 0.400
runs random 0.322
runs row 0.447
normal random 0.225
normal row 0.363
source across 0.351
typical across 0.312
END

start=$EPOCHREALTIME
varscope study distribution "$sandmark/trunk.csv.xz" --from amd-navajo --models paper --threads 2 || exit 1
target "3x3 study of one system at ten runs, two threads (s)" "$(jq -n "$EPOCHREALTIME - $start")" '<=' 180
exit "$MISSED"
