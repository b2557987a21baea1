#!/usr/bin/env bash
# A command against itself on this machine: how often varscope names a winner, and how often hyperfine does.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT
trials=${VARSCOPE_TRIALS:-150} sequential_trials=${VARSCOPE_SEQUENTIAL_TRIALS:-50}

# The percentage of the JSON documents on standard input for which a condition holds.
percent() {
    jq -s "100 * (map(select($1)) | length) / length"
}

# duel COUNT FLAG...
duel() {
    for seed in $(seq "$1"); do
        varscope run --json --counters none --seed "$seed" "${@:2}" true true
    done | percent '.comparisons[0].verdict | . == "faster" or . == "slower"'
}

target "% false winners in $trials campaigns of 30 rounds" "$(duel "$trials" --runs 30)" '<=' 2
target "% false winners in $sequential_trials campaigns run until decided" \
    "$(duel "$sequential_trials" --until-decided --margin 0.5% --max-runs 100)" '<=' 2

# gate COUNT FLAG...: the percentage of campaigns that fail it on evidence.
gate() {
    for seed in $(seq "$1"); do
        status=0
        varscope run --counters none --seed "$seed" --fail-on-regression --allow-undecided "${@:2}" true true \
            >/dev/null 2>&1 || status=$?
        echo "$status"
    done | percent '. != 0'
}

target "% failed gates in $trials campaigns of 30 rounds" "$(gate "$trials" --runs 30)" '<=' 2
target "% failed gates in $sequential_trials campaigns run until decided" \
    "$(gate "$sequential_trials" --max-runs 100)" '<=' 2

if ! command -v hyperfine >/dev/null; then
    echo "hyperfine: skipped, as it is not installed"
    exit "$MISSED"
fi
for _ in $(seq "$trials"); do
    hyperfine --shell none --warmup 1 --runs 30 --export-json one.json true true >/dev/null 2>&1
    cat one.json
done >all.json
printf 'hyperfine on the same work always names a faster command; by over 2%%: %.1f%%\n' \
    "$(percent '.results | map(.mean) | max / min > 1.02' <all.json)"
printf '  with its own "±" leaving out 1: %.1f%%\n' \
    "$(percent '.results | (map(.mean) | max / min) * (1 - (map(pow(.stddev / .mean; 2)) | add | sqrt)) > 1' <all.json)"
printf "  by Welch's t-test at 99%% on its runs: %.1f%%\n" \
    "$(percent '.results | (map(.mean) | max - min) > 2.66 * (map(.stddev * .stddev / 30) | add | sqrt)' <all.json)"
exit "$MISSED"
