# Input past each stated limit is refused within a second of processor time, with the data capped at 512 MB.
# shellcheck shell=bash source=tests/proof/costs.sh
. "$VARSCOPE_SOURCE/tests/proof/costs.sh"

# refused LABEL MESSAGE ARGUMENT...
refused() {
    cost varscope "${@:3}"
    if [ "$STATUS" != 2 ] || ! grep -qF -- "$2" err; then
        echo "$1: status $STATUS: $(head -c 300 err)"
        MISSED=1
    fi
    target "$1 (${PEAK_MB%.*} MB): seconds" "$CPU_S" '<=' 1
}

# These take LABEL MESSAGE, and the file on standard input.
campaign_refused() {
    cat >in.yaml
    refused "Campaign: $1" "$2" run in.yaml
}

import_refused() {
    cat >in
    refused "Import: $1" "$2" import in
}

bomb() {
    echo 'x-0: &a0 [a, a, a, a, a, a, a, a, a]'
    for level in $(seq 12); do
        echo "x-$level: &a$level [$(repeat 9 "*a$((level - 1)), ")]"
    done
}

campaign_refused '5 MiB' 'larger than 4 MiB' < <(letters 5 a)
campaign_refused '4 MB of tiny nodes' 'keys and values' < <(echo "benchmarks: [$(repeat 2000000 'a,')]")
campaign_refused '4 MB of benchmarks' '10000' < <(echo benchmarks: && repeat 270000 '- echo %d\n')
campaign_refused 'a million brackets' 'nested more than' < <(letters 1 '[')
campaign_refused 'aliases for 9^13 nodes' 'use fewer aliases' < <(bomb)
campaign_refused '10^20 combinations' '10000' < <(
    echo "benchmarks: [{command: 'echo $(repeat 20 '{p%d}')', parameters: {$(repeat 20 'p%d: [0,1,2,3,4,5,6,7,8,9], ')}}]")
campaign_refused '1 GB once expanded' 'MiB' < <(
    echo "benchmarks: [{name: '{n}', command: 'echo $(repeat 100000 a){n}', parameters: {n: [$(repeat 10000 '%d,')]}}]")

import_refused 'JSON of 65 MiB' 'larger than 64 MiB' < <(echo '{"results": [{"command": ' && letters 65 '\n')
import_refused 'JSON of 20 million objects' 'too many values' < <(
    echo '{"results": [{"command": "a", "times": [' && yes '{},' | tr -d '\n' | head -c 60M)
import_refused 'JSON of 30 million numbers' 'too many values' < <(
    echo '{"results": [{"command": "a", "times": [' && yes '1,' | tr -d '\n' | head -c 60M)
import_refused 'exported JSON with a huge value' 'too many values' < <(
    echo 1 | varscope import - >/dev/null && varscope export --format json | sed '/"campaigns"/q' && echo '{"name": [' &&
        yes '{},' | head -c 60M)
import_refused 'JSON with 100,000 brackets' 'nesting too deep' < <(echo '{"results": [{"command": ' && repeat 100000 '[')
import_refused 'a line of 200 MiB' 'longer than' < <(echo 1 && letters 200 1)
import_refused 'a Go line of 17 MiB' 'longer than' < <(echo 'BenchmarkA 1 5 ns/op' && letters 17 a)
import_refused 'an unclosed quotation' 'longer than' < <(printf 'benchmark,time_s\na,1\n"' && repeat 1000000 'a,1\n')
import_refused 'long rows that are no table' 'no runs were recognised' < <(for _ in $(seq 20); do repeat 200000 ab, && echo; done)
import_refused '100,000 columns' 'columns' < <(echo "time_s$(repeat 100000 ',c%d')" && echo "1$(repeat 100000 ,1)")
truncate -s 9G in
refused 'Import: 9 GiB' 'larger than 8 GiB' import in
echo 1 >runs
varscope import runs >/dev/null
refused 'Model: 9 GiB' 'at most' predict --model ./in

cost varscope run --runs 1 --warmup 0 --shell --output pipe 'yes | head -c 1G; yes | head -c 1G >&2; exit 1'
target "A benchmark that prints 2 GiB: kB in the store" "$(query 'SELECT max(length(output)) / 1000 FROM runs')" '<=' 64
exit "$MISSED"
