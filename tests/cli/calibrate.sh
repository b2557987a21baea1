#!/bin/bash
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Gives varscope a data folder whose suite is quick, and stands still while the file "hold" exists.
use_small_suite() {
    mkdir -p build/varscope-data/{calibration,models}
    ln -s "$VARSCOPE_BUILD"/{varscope,varscope-runner} build/
    cp "$VARSCOPE_SOURCE/data/models/distribution.model" build/varscope-data/models/
    cat >build/varscope-data/calibration/suite.yaml <<END
runs: 20
counters: none
benchmarks:
  - {name: "quick-{n}", command: "true {n}", parameters: {n: [1, 2, 3, 4, 5]}}
  - {name: held, shell: "while test -e $SCRATCH/hold; do touch $SCRATCH/holding; sleep 0.05; done"}
END
    export VARSCOPE_BUILD=$SCRATCH/build
}

# two_speeds SYSTEM SHARE: twelve benchmarks of one shape, whose last SHARE of runs take half as long again.
two_speeds() {
    awk -v name="$1" -v share="$2" 'BEGIN {
        print "system,benchmark,time_s"
        for (b = 1; b <= 12; b++)
            for (r = 1; r <= 100; r++)
                printf "%s,b%d,%.6f\n", name, b, b * (1 + r * 37 % 100 / 1e4 + 0.5 * (r > 100 * (1 - share)))
    }'
}

test_an_unfinished_calibration_is_continued() {
    use_small_suite
    touch hold
    varscope calibrate --batch >first.out 2>first.err &
    local first=$! status=0
    wait_for test -e holding
    varscope stop calibration
    wait "$first" || status=$?
    expect_equal "$status" 3
    expect_text first.err 'unfinished'

    rm hold
    expect_status 0 varscope calibrate --json
    expect_text err continuing
    expect_json out '.campaign == "calibration" and .benchmarks == 6 and .runs == 20 and
        .adopted == (.calibrated.ks + .calibrated.ks_seconds < .default.ks + .default.ks_seconds)'
    expect_status 0 varscope status --json
    expect_json out '.campaigns | map(.state) == ["done"]'
}

test_too_short_a_budget_is_explained_and_given_up() {
    use_small_suite
    expect_status 2 varscope calibrate --runs 5
    expect_status 2 varscope calibrate --budget soon
    expect_status 3 varscope calibrate --budget 1ms
    expect_text err 'larger budget'
    expect_status 0 varscope calibrate
    expect_no_text err continuing
    expect_text out 'varscope export'
    expect_text out 'p95 is typically within'
    expect_no_text out KS
}

test_the_better_model_is_used() {
    use_small_suite
    local default=build/varscope-data/models/distribution.model
    two_speeds lab 0.3 | varscope import - --name known
    two_speeds far 0 | varscope import - --name elsewhere

    # A default that has seen no slow run does worse than the system's own model.
    varscope train distribution elsewhere --method knn+pearson --output "$default"
    expect_status 0 varscope calibrate known --json
    expect_json out '.system == "lab" and .adopted and .calibrated.ks < .default.ks'
    expect_status 0 varscope predict --json
    expect_json out '.predictions | map([.system, .model]) | unique == [["far", "default"], ["lab", "calibrated:lab"]]'
    expect_status 0 varscope predict known --method rf+maxent --json
    expect_json out '.predictions | all(.method == "rf+maxent" and .model == "calibrated:lab")'

    # One that holds the benchmarks' very histogram does better.
    varscope train distribution known --method knn+histogram --output "$default"
    expect_status 0 varscope calibrate known --json
    expect_json out '(.adopted | not) and .default.ks < .calibrated.ks'
    expect_status 0 varscope predict known --json
    expect_json out '.predictions | all(.model == "default")'
}

run_tests
