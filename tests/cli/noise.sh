#!/usr/bin/env bash
# Probes, the cause of a drift, and leaving out a stretch.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Four interleaved benchmarks on a machine that is 50% slower in rounds 31 to 50. "leaky" also doubles its time.
import_shared() {
    awk 'BEGIN {
        print "benchmark,round,time_s"
        split("a b c leaky", names)
        for (round = 1; round <= 80; round++)
            for (i = 1; i <= 4; i++) {
                slowdown = (round > 30 && round <= 50 ? 1.5 : 1) * (i == 4 ? 1 + round / 80 : 1)
                print names[i] "," round "," 0.01 * i * slowdown * (1 + 0.004 * sin(round * round * 7 + i * 3 * round))
            }
    }' >shared.csv
    expect_status 0 varscope import --name shared shared.csv
}

times_of() {
    varscope report --json "$@" | jq '[.series[] | select(.metric == "time") | del(.campaign)]'
}

test_probes_are_stored_and_come_back() {
    expect_status 0 varscope run --name first --runs 12 'sleep 0.02'
    varscope export --format json first >first.json
    expect_json first.json 'all(.runs[].probes; .on_cpu < 0.9 and .waited >= 0 and .usual == null)'
    times_of first >before
    expect_json before '.[0].noise | .source == "probes" and .adjusted.ci_low < .adjusted.median and
        .adjusted.median < .adjusted.ci_high and .adjusted.median > 0.015'
    export VARSCOPE_STORE=$PWD/other.db
    expect_status 0 varscope import first.json
    expect_equal "$(times_of first | jq '.[0].noise')" "$(jq '.[0].noise' before)"
    expect_equal "$(varscope export --format json | jq -c '[.runs[].probes]')" "$(jq -c '[.runs[].probes]' first.json)"
}

# The first run is always probed, however busy the machine is.
test_earlier_campaigns_give_the_usual_level() {
    expect_status 0 varscope run --name first --warmup 0 --runs 1 'sleep 0.1'
    varscope export --format json first >first.json
    expect_json first.json '.runs[0].probes | [.compute, .sort, .faults, .calls] | all(. > 1e-7 and . < 0.1)'
    jq '.runs |= [range(12) as $i | .[0] | .round = $i + 1 |
        .probes += {compute: 5e-5, sort: 5e-5, faults: 5e-5, calls: 5e-5}]' first.json >many.json
    export VARSCOPE_STORE=$PWD/other.db
    expect_status 0 varscope import many.json
    expect_status 0 varscope run --name second --warmup 0 --runs 1 'sleep 0.1'
    varscope export --format json second >second.json
    expect_json second.json '.runs[0].probes.usual / 5e-5 | . > 0.999 and . < 1.001'
}

test_probes_can_be_turned_off() {
    expect_status 0 varscope run --name with --warmup 0 --runs 5 'sleep 0.05'
    expect_status 0 varscope run --name without --no-probes --warmup 0 --runs 5 'sleep 0.05'
    varscope export --format json >all.json
    expect_json all.json 'all(.runs[]; (.probes != null) == (.campaign == "with"))'
    times_of without >report
    expect_json report '.[0].noise == null'
}

test_imports_use_what_benchmarks_share() {
    import_shared
    times_of shared >report
    expect_json report 'map(.drift.cause) == ["machine", "machine", "machine", "benchmark"]'
    expect_json report '.[0].noise | .source == "interleaved" and .machine_share > 90 and .stable_if_steady and
        .adjusted.ci_low < 0.01 and 0.01 < .adjusted.ci_high'
    varscope report shared | tr -s ' \n' ' ' >text
    expect_text text '4 of 4 are not stable: for 3 it is the machine, 1 changes by itself'
    expect_text text 'Adjusted median 10.0 ms'
    expect_text text 'look for a leak'
    expect_text text 'ADJUSTED MACHINE'

    grep -v '^[bcl],\|^leaky' shared.csv >alone.csv
    expect_status 0 varscope import --name alone alone.csv
    times_of alone >report
    expect_json report '.[0] | .drift.cause == "unknown" and .noise == null'
    ! varscope report alone | grep ADJUSTED || fail "there is nothing to adjust by"
}

# Beside the machine's spell, "jumpy" has slow runs of its own, and "aloof" feels nothing of it.
test_the_columns_agree_with_the_verdict() {
    import_shared
    awk -F , -v OFS=, '{ print } $1 == "a" {
        print "jumpy", $2, $3 * ($2 % 10 == 3 ? 1.5 : 1)
        print "aloof", $2, 0.01 + 0.005 * (($2 * 37) % 80) / 80 }' shared.csv >mixed.csv
    expect_status 0 varscope import --name mixed mixed.csv
    times_of mixed | jq 'INDEX(.benchmark)' >report
    expect_json report '.jumpy | .drift.cause == "machine" and .noise.machine_share < 70 and .noise.drift_share > 90'
    expect_json report '.aloof.noise | .machine_share < 25 and .drift_share == null and .adjusted.median > 0'
    varscope export --format markdown mixed | tr -d ' ' >table
    expect_equal "$(awk -F '|' '$2 == "jumpy" { print $7 }' table)" "$(jq -r '"\(.jumpy.noise.drift_share | round)%"' report)"
    expect_equal "$(awk -F '|' '$2 == "aloof" { print $6 }' table)" –
    varscope report mixed --benchmark jumpy >text
    expect_text text '% of drift'
    varscope report mixed --benchmark aloof >text
    expect_no_text text 'adj. CI'
}

test_leaving_out_is_reversible_and_on_the_record() {
    import_shared
    times_of shared >before
    varscope leave-out shared | tr -s ' \n' ' ' >text
    expect_text text 'Rounds 31-50 were disturbed'
    expect_status 0 varscope leave-out shared --disturbed
    times_of shared >after
    expect_json after '.[0] | .n == 60 and .verdict == "stable" and .max < 0.0101'
    expect_equal "$(varscope export shared | wc -l)" 241
    expect_equal "$(varscope export --format go shared | grep -c ns/op)" 240
    for format in markdown html; do
        varscope export --format "$format" shared >page
        expect_text page '(80 runs) were left out'
    done

    varscope export --format json shared >shared.json
    expect_json shared.json '[.runs[] | select(.outcome == "left_out")] | length == 80'
    export VARSCOPE_STORE=$PWD/other.db
    expect_status 0 varscope import shared.json
    expect_equal "$(times_of shared)" "$(cat after)"
    expect_status 0 varscope leave-out shared --undo
    expect_equal "$(times_of shared)" "$(cat before)"
    varscope report shared | tr -s ' \n' ' ' >text
    expect_text text 'They were put back'
}

test_leaving_out_refuses_what_makes_no_sense() {
    import_shared
    expect_status 2 varscope leave-out shared --rounds 9-3
    expect_status 2 varscope leave-out shared --rounds soon
    expect_status 2 varscope leave-out shared --rounds 1-3 --undo
    for wish in --undo '--rounds 90-99' '--rounds 1-80' '--rounds 1 --system nowhere'; do
        # shellcheck disable=SC2086
        expect_status 2 varscope leave-out shared $wish
    done
    expect_equal "$(query 'SELECT count(*) FROM runs WHERE outcome = 0; SELECT count(*) FROM notices')" $'320\n0'
}

run_tests
