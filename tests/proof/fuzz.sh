# libFuzzer on each of TARGETS for MINUTES, in a build that was configured for it (see doc/contributing.md).
# What it learns stays in fuzz/TARGET in the build folder, and what it finds in fuzz/TARGET-*.
# shellcheck disable=SC2317 # functions are called by name
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# A small model of each method, to fuzz beside the stored inputs.
seed_model() {
    awk 'BEGIN { print "system,benchmark,time_s,page_faults"
        for (run = 0; run < 480; run++) printf "s%d,b%d,%f,%d\n", run % 2, run / 2 % 6, 1 + run / 2 % 6 + rand(), 90 + 9 * rand() }' >runs.csv
    for method in quantiles normal knn+pearson knn+maxent rf+histogram xgboost+pearson; do
        varscope train distribution runs.csv --method "$method" --threads 1 --output "$1/$method" >/dev/null
    done
    varscope train distribution runs.csv --from s0 --to s1 --threads 1 --output "$1/across" >/dev/null
    cat "$VARSCOPE_SOURCE/data/models/stability.model" >"$1/stability"
    cat "$VARSCOPE_SOURCE/tests/fixtures/v1/stability.model" >"$1/small-stability"
}

seed_campaign() {
    cat "$VARSCOPE_SOURCE"/data/examples/every-key.yaml >"$1/every-key"
    cat "$VARSCOPE_SOURCE"/data/examples/tour.yaml >"$1/tour"
}

# The short strings in the readers: keys, column names and units.
dictionary() {
    grep -rhoE --include='*.c' '"[][A-Za-z0-9_/%:<{}.-]{2,24}"' "$VARSCOPE_SOURCE"/src/{base,spec,formats,runner,study} | sort -u
}

enter_scratch
export TMPDIR=$SCRATCH
trap leave_scratch EXIT
dictionary >words
for name in ${TARGETS:-campaign import model protocol}; do
    corpus=$VARSCOPE_BUILD/fuzz/$name
    if [ ! -d "$corpus" ]; then
        mkdir -p "$corpus"
        if declare -F "seed_$name" >/dev/null; then "seed_$name" "$corpus"; fi
    fi
    VARSCOPE_FUZZ=$name "$VARSCOPE_BUILD/tests/fuzz/fuzzer" -max_total_time=$((${MINUTES:-10} * 60)) -timeout=30 \
        -malloc_limit_mb=512 -dict=words -artifact_prefix="$corpus-" -print_final_stats=1 \
        "$corpus" "$VARSCOPE_SOURCE/tests/fuzz/inputs/$name" >"$corpus.log" 2>&1
    faults=$(($? != 0))
    target "$name: faults in $(awk '/number_of_executed_units/ { print $2 }' "$corpus.log") inputs" "$faults" '<=' 0
done
exit "$MISSED"
