#!/usr/bin/env bash
# What varscope adds to 2,000 runs of `true`, beside hyperfine. The two alternate, so that drift cancels.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

seconds_of() {
    local start=$EPOCHREALTIME
    "$@" >result.json 2>/dev/null
    awk "BEGIN { print $EPOCHREALTIME - $start }"
}

median_of_column() {
    awk "{ print $1 }" pairs | sort -g | awk '{ v[NR] = $1 } END { print v[(NR + 1) / 2] }'
}

for _ in $(seq 11); do
    rm -f store.db*
    ours=$(seconds_of varscope run --batch --json --runs 2000 true)
    our_median=$(jq '.series[0].median' result.json)
    theirs=$(seconds_of hyperfine -N --runs 2000 --export-json hyperfine.json true)
    echo "$ours $theirs $our_median $(jq '.results[0].median' hyperfine.json)" >>pairs
done

# shellcheck disable=SC2016 # awk's fields
{
    printf 'varscope:  %.3f s in all, median %.0f us\n' "$(median_of_column '$1')" "$(median_of_column '$3 * 1e6')"
    printf 'hyperfine: %.3f s in all, median %.0f us\n' "$(median_of_column '$2')" "$(median_of_column '$4 * 1e6')"
    target "Time for 2,000 runs of true, over hyperfine's" "$(median_of_column '$1 / $2')" '<=' 1
    target "Reported median, over hyperfine's" "$(median_of_column '$3 / $4')" '<=' 1.05
}
exit "$MISSED"
