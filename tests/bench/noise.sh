#!/usr/bin/env bash
# Machine or code, on real programs and this machine, with default settings: how well medians are adjusted, and whether
# planted faults get their cause. It takes about 5 minutes, and NOISE_SCALE scales that.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
neighbours=()
trap 'stop_neighbours; leave_scratch' EXIT

repeats() {
    awk "BEGIN { count = int($1 * ${NOISE_SCALE:-1} + 0.5); print count < 3 ? 3 : count }"
}

# start_neighbours DELAY: from then on, a process is busy on each CPU. Unpinned, two may end up on one.
start_neighbours() {
    local cpu
    for cpu in $(seq 0 $(($(nproc) - 1))); do
        (sleep "$1" && exec taskset -c "$cpu" timeout 120 sha1sum /dev/zero) &
        neighbours+=($!)
    done
}

stop_neighbours() {
    [ ${#neighbours[@]} = 0 ] || { kill "${neighbours[@]}" && wait "${neighbours[@]}"; } 2>/dev/null
    neighbours=()
}

measure() {
    varscope run --batch --json "$@" 2>/dev/null | jq -c '.series[] | select(.metric == "time")'
}

awk 'BEGIN { srand(1); for (i = 0; i < 150000; i++) print int(rand() * 2000000) }' >numbers
head -c 200000 numbers >short
for _ in 1 2 3 4 5 6; do cat numbers; done >long
# shellcheck disable=SC2016
programs=('gzip -c short' 'sort --parallel=1 short' 'perl -e "$h{$_} = 1 for 1..40000"' 'md5sum long' 'xz -0 -c short'
    'awk "{ n += $1 } END { print n }" numbers')
MEDIAN='def median: sort | (.[(length - 1) / 2 | floor] + .[length / 2 | floor]) / 2;'

# repeated_campaigns TITLE COUNT EVERY: every so many campaigns, one has neighbours. An interval is held against the
# median of the other campaigns' adjusted medians.
repeated_campaigns() {
    local campaign
    for campaign in $(seq "$(repeats "$2")"); do
        ((campaign % $3)) || start_neighbours $((campaign / $3 % 3))
        measure --runs 30 "${programs[@]}"
        stop_neighbours
    done >repeated
    # shellcheck disable=SC2016
    jq -s "$MEDIAN"' def deviation: map(log) | (add / length) as $mean | map(pow(. - $mean; 2)) | add / (length - 1) | sqrt;
        group_by(.benchmark) | map(map(.noise.adjusted) as $all | {name: .[0].benchmark,
            raw: (map(.median) | deviation), adjusted: ($all | map(.median) | deviation),
            width: ($all | map((.ci_high - .ci_low) / .median) | median),
            held: [range(length) as $i | ($all | del(.[$i]) | map(.median) | median) as $truth |
                if $all[$i].ci_low <= $truth and $truth <= $all[$i].ci_high then 100 else 0 end]})' repeated >spread
    jq -r '.[] | "\(100 * .raw) \(100 * .adjusted) \(50 * .width) \(.name)"' spread |
        while read -r raw adjusted reach name; do
            printf '  %-44s medians vary by %.1f%%, adjusted by %.1f%%; interval +/-%.1f%%\n' "$name" "$raw" "$adjusted" "$reach"
        done
    target "$1: deviation of adjusted medians, over raw" "$(jq "$MEDIAN"' map(.adjusted / .raw) | median' spread)" '<=' 0.5
    target "$1: 99% intervals that hold, in percent" "$(jq '[.[].held[]] | add / length' spread)" '>=' 97
}

# planted EXPRESSION: a script that compresses that many bytes of the input, in which n is the number of the run.
planted() {
    echo 0 >count
    # shellcheck disable=SC2016
    printf 'read -r n <count; echo $((n + 1)) 1<>count; head -c $((%s)) numbers | gzip\n' "$1" >planted.sh
    measure --warmup 0 --runs 80 'sh planted.sh'
}

share_of() {
    jq -s "100 * (map(select($2)) | length) / length" "$1"
}

planted_faults() {
    for _ in $(seq "$(repeats 10)"); do
        planted '150000 + 1500 * n' >>leak
        planted '150000 + 900000 / (6 + n * n / 8)' >>warm_up
        planted 'n < 40 ? 150000 : 200000' >>step
        planted 150000 >>clean
        start_neighbours 0.6
        measure --runs 80 "${programs[0]}" >>neighbour
        stop_neighbours
        start_neighbours 0.6
        planted 150000 >>script_neighbour
        stop_neighbours
    done
    for file in leak warm_up step clean neighbour script_neighbour; do
        jq -rs --arg name "$file" 'map(.drift.cause // "none") | group_by(.) | map("\(length) \(.[0])") |
            "  \($name): \(join(", "))"' "$file"
    done
    target 'A leak is blamed on the benchmark, in percent' "$(share_of leak '.drift.cause == "benchmark"')" '>=' 90
    target 'A warm-up is called one' "$(share_of warm_up '.drift.cause == "warm_up"')" '>=' 90
    target 'A neighbour is blamed on the machine' "$(share_of neighbour '.drift.cause == "machine"')" '>=' 90
    target 'Likewise beside a script' "$(share_of script_neighbour '.drift.cause == "machine"')" '>=' 90
    target 'The neighbour is named' "$(share_of neighbour '.noise.busy_process == "sha1sum"')" '>=' 90
    target 'A third more work, half way, is adjusted away' \
        "$(share_of step '.drift.cause == "machine" or .noise.stable_if_steady')" '==' 0
    target 'A benchmark that does not change is blamed' \
        "$(share_of clean '.drift.cause == "benchmark" or .drift.cause == "warm_up"')" '<=' 10
}

for part in ${NOISE_PARTS:-repeated planted}; do
    case $part in
    repeated)
        repeated_campaigns 'Alone' 25 1000
        repeated_campaigns 'With neighbours at times' 12 2
        ;;
    planted) planted_faults ;;
    esac
done
exit "$MISSED"
