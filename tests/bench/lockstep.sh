#!/usr/bin/env bash
# Lockstep on real programs, beside ordinary rounds and hyperfine. The whole of it takes about half an hour.
# VARSCOPE_LOCKSTEP picks parts (speed, equal, traps), machines (quiet, busy), programs and a number of trials, as in
# VARSCOPE_LOCKSTEP='speed quiet gzip 2'. What it does not name stays whole. VARSCOPE_NEIGHBOURS is the number of busy ones (1).
# shellcheck disable=SC2016,SC2317 # the programs' own $; parts are called by name
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
command -v hyperfine >/dev/null || fail 'hyperfine is missing; ./bootstrap bench installs it'
enter_scratch
trap 'stop_neighbour; leave_scratch' EXIT

# chosen WORD...: those that VARSCOPE_LOCKSTEP names, or else all.
chosen() {
    printf '%s\n' "$@" | grep -wF -f <(tr -s ' ' '\n' <<<"${VARSCOPE_LOCKSTEP:-all}") || printf '%s\n' "$@"
}
trials=$(grep -ow '[0-9]\+' <<<"${VARSCOPE_LOCKSTEP:-}") || trials=10
read -ra programs <<<"$(chosen gzip bzip2 xz sort sha512 perl sqlite | xargs)"

# command_of PROGRAM PERCENT: it does that much work. sha512sum and perl repeat theirs, as two large files lie
# differently in memory, and a hash's cost grows in steps.
command_of() {
    case $1 in
    gzip) echo "gzip -c small-$2" ;;
    bzip2) echo "bzip2 -c small-$2" ;;
    xz) echo "xz -0 -T1 -c small-$2" ;;
    sort) echo "sort --parallel=1 large-$2" ;;
    sha512) echo "sha512sum$(printf ' zeros%.0s' $(seq "$2"))" ;;
    perl) echo "perl -e 'for (1 .. $2) { my %h; \$h{\$_} = \$_ for 1 .. 2000 }'" ;;
    sqlite) echo "sqlite3 :memory: 'with recursive n(i) as (select 1 union all select i + 1 from n limit $((3000 * $2))) select sum(i) from n'" ;;
    esac
}

awk 'BEGIN { srand(1); for (i = 0; i < 101000; i++) print int(rand() * 1e9), i % 97, "w" int(rand() * 500) }' >large-101
for percent in 100 101; do
    head -n $((400 * percent)) large-101 >"small-$percent"
done
head -n 100000 large-101 >large-100
head -c 300000 /dev/zero >zeros

# It works and rests in spells of up to a second, and walks through memory.
start_neighbour() {
    for _ in $(seq "$1"); do
        perl -MTime::HiRes=time,sleep -e '$m = "x" x 8e6; $parent = getppid;
            while (getppid == $parent) { $end = time + rand; $m =~ tr/xy/yx/ while time < $end; sleep rand 0.5 }' &
        neighbours+=($!)
    done
}

stop_neighbour() {
    [ "${#neighbours[@]}" = 0 ] || kill "${neighbours[@]}"
    neighbours=()
}
neighbours=()

# duel A B FLAG...: the comparison as JSON, with the seconds that it took. To have none is a miss.
duel() {
    varscope run --json --counters none --seed "$RANDOM" "${@:3}" "$1" "$2" |
        jq -ce '.campaigns[0].elapsed as $seconds | .comparisons[0] | select(.ratio) | .seconds = $seconds' ||
        echo "$1" >>broken
}

# repeat COUNT COMMAND...
repeat() {
    for _ in $(seq "$1"); do "${@:2}"; done
}

# The percentage of the JSON documents on standard input for which a condition holds.
percent() {
    jq -s "100 * (map(select($1)) | length) / length"
}

reasons() {
    jq -rs 'map(.lockstep.unused_because // "used") | group_by(.) | map("\(.[0]) \(length)") | join(", ")'
}

median() {
    jq -s 'sort | (.[length / 2 | floor] + .[(length - 1) / 2 | floor]) / 2'
}

# hyperfine_duel A B SECONDS: in the same form, by Welch's t-test at 99% on its runs.
hyperfine_duel() {
    hyperfine --shell none --warmup 1 --runs 3 --export-json one.json "$1" >/dev/null 2>&1
    local runs
    runs=$(jq "$3 / 2 / .results[0].mean | ceil" one.json)
    hyperfine --shell none --runs "$runs" --export-json one.json "$1" "$2" >/dev/null 2>&1
    jq -c --argjson n "$runs" '.results | (.[1].mean / .[0].mean) as $ratio
        | (2.7 * (map(pow(.stddev / .mean; 2) / $n) | add | sqrt)) as $reach
        | {ci_low: ($ratio - $reach), ci_high: ($ratio + $reach), seconds: ((map(.mean) | add) * $n)}
        | .verdict = if .ci_low > 1 then "slower" elif .ci_high < 1 then "faster" else "undecided" end' one.json
}

# The peers take their whole 10 s, so they get a tenth of the trials. To reach ±0.5% they would take hours, so each time
# is that of one campaign, scaled by the square of its interval.
part_speed() {
    local program a b found passed=0 few=$(((trials + 9) / 10)) slower='.verdict == "slower"'
    local needed='.seconds * pow((.ci_high / .ci_low | log) / 2 / 0.005; 2)' endless=(--threshold 0.01% --margin 0.01%)
    : >gains
    : >all-ordinary.json
    : >all-hyperfine.json
    for program in "${programs[@]}"; do
        a=$(command_of "$program" 100) b=$(command_of "$program" 101)
        repeat "$trials" duel "$a" "$b" --lockstep --until-decided --budget 10s >found.json
        repeat "$few" duel "$a" "$b" --lockstep --budget 6s "${endless[@]}" | jq "$needed" | median >lockstep
        repeat "$few" duel "$a" "$b" --budget 10s "${endless[@]}" | tee -a all-ordinary.json | jq "$needed" | median >ordinary
        repeat "$few" hyperfine_duel "$a" "$b" 10 | tee -a all-hyperfine.json | jq "$needed" | median >hyperfine
        found=$(percent "$slower" <found.json)
        printf '  %-7s 1%% more work is slower in %3.0f%% (%+.2f%%, after %.1f s; %s).' "$program" "$found" \
            "$(jq '100 * (.ratio - 1)' found.json | median)" "$(jq .seconds found.json | median)" "$(reasons <found.json)"
        printf ' Seconds to ±0.5%%: %.1f; ordinary rounds %.0f; hyperfine %.0f\n' "$(<lockstep)" "$(<ordinary)" "$(<hyperfine)"
        passed=$((passed + $(jq -n "if $found >= 90 then 1 else 0 end")))
        jq -n "$(<ordinary) / $(<lockstep)" >>gains
    done
    printf '  Over all programs, ordinary rounds find it in %.0f%%. hyperfine finds it in %.0f%%, and calls it faster in %.0f%%\n' \
        "$(percent "$slower" <all-ordinary.json)" "$(percent "$slower" <all-hyperfine.json)" \
        "$(percent '.verdict == "faster"' <all-hyperfine.json)"
    target "$1: programs where it is found 9 times in 10, of ${#programs[@]}" "$passed" '>=' $((${#programs[@]} < 5 ? ${#programs[@]} : 5))
    target "$1: times sooner than ordinary rounds, as a median" "$(median <gains)" '>=' 20
}

part_equal() {
    local program a winner='.verdict == "faster" or .verdict == "slower"'
    : >lockstep.json
    : >hyperfine.json
    for program in "${programs[@]}"; do
        a=$(command_of "$program" 100)
        repeat "$trials" duel "$a" "$a" --lockstep --runs 4 --margin 0.01% >>lockstep.json
        repeat $(((trials + 2) / 3)) hyperfine_duel "$a" "$a" 2 >>hyperfine.json
    done
    printf '  hyperfine names a winner in %.1f%% of %d\n' "$(percent "$winner" <hyperfine.json)" "$(wc -l <hyperfine.json)"
    echo "  lockstep: $(reasons <lockstep.json)"
    target "$1: % winners between equal sides, of $(wc -l <lockstep.json)" "$(percent "$winner" <lockstep.json)" '<=' 2
}

# trap_pair NAME A B: how often the interval holds the ratio of many ordinary rounds. Those take turns with the trials,
# since the ratio of unlike programs moves with the machine.
trap_pair() {
    local truth
    : >ordinary.json
    for _ in $(seq "$trials"); do
        duel "$2" "$3" --shell --runs 16 >>ordinary.json
        duel "$2" "$3" --shell --lockstep --runs 8
    done >trap.json
    truth=$(jq -s 'map(.ratio | log) | add / length | exp' ordinary.json)
    jq -c "{holds: (.ci_low <= $truth and $truth <= .ci_high)}" trap.json | tee -a traps.json >held.json
    printf '  %-9s ratio %.3f, held in %3.0f%%: %s\n' "$1" "$truth" "$(percent .holds <held.json)" "$(reasons <trap.json)"
}

part_traps() {
    local work='exec varscope-workload' hash='sha512sum large-100 large-100 large-100 large-100'
    : >traps.json
    trap_pair sleeping 'sleep 0.03' 'sleep 0.04'
    trap_pair napping "$hash" "$hash; sleep 0.005"
    trap_pair threaded 'exec xz -0 -T1 -c small-100' 'exec xz -0 -T2 --block-size=100k -c small-100'
    trap_pair I/O "$hash" "$hash; $work synced-appends 20"
    trap_pair evicting "$hash" "$work chase-middle 2000000"
    trap_pair streaming "$work copy-blocks 100" "$work chase-far 200000"
    target "$1: % intervals that hold, of $(wc -l <traps.json)" "$(percent .holds <traps.json)" '>=' 95
}

for machine in $(chosen quiet busy); do
    [ "$machine" = quiet ] || start_neighbour "${VARSCOPE_NEIGHBOURS:-1}"
    for part in $(chosen speed equal traps); do
        "part_$part" "$machine"
    done
    stop_neighbour
done
touch broken
target "Campaigns that gave no comparison" "$(wc -l <broken)" '<=' 0
exit "$MISSED"
