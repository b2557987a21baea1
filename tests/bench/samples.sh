#!/usr/bin/env bash
# A million samples in one run: none may be lost, and the program must take no longer than when it writes them to a file.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"
enter_scratch
trap leave_scratch EXIT

cat >emit.c <<'END'
#include <stdio.h>
int main(void)
{
    for (int i = 1; i <= 1000000; i++)
        printf("latency=%d\n", i);
}
END
cc -O2 -o emit emit.c || exit 1
cat >c.yaml <<'END'
runs: 15
counters: none
against_first: true
benchmarks:
  - {name: file, command: ./emit, output: samples.txt}
  - {name: read, command: ./emit, metrics: {latency: {pattern: 'latency=(\d+)', take: all}}}
END

varscope run --detach c.yaml >/dev/null
until campaign_has c '.state == "done"'; do
    [ "$SECONDS" -lt 300 ] || exit 1
    sleep 1
done
printf 'Seconds for each run of a million samples, with searching and storing: %.2f\n' \
    "$(varscope status --json | jq '.campaigns[0].elapsed / 15')"
started=$EPOCHREALTIME
varscope report --json --metric latency --benchmark read | jq '.series[] | select(.metric == "latency")' >latency.json
printf 'Seconds to report on 15 million: %.1f\n' "$(awk "BEGIN { print $EPOCHREALTIME - $started }")"
target "Samples lost, of 15 million" "$(jq '15e6 - .n | fabs' latency.json)" '<=' 0
target "Error of their mean, in parts per million" "$(jq '1e6 * (.mean / 500000.5 - 1) | fabs' latency.json)" '<=' 0.01
target "The program's time while they are read, over that into a file" \
    "$(varscope compare --json --metric time file read | jq '.comparisons[0].ratio')" '<=' 1.05
exit "$MISSED"
