#!/bin/bash
# study distribution: resuming, its file, its recommendation and --make-default.
# tests/cli/predict.sh has its scores.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# runs SYSTEM BENCHMARKS: each has an exponential tail, which a normal fit cannot follow.
runs() {
    awk -v name="$1" -v benchmarks="$2" 'BEGIN {
        state = 12345
        print "system,benchmark,time_s"
        for (i = 0; i < 100 * benchmarks; i++) {
            state = (state * 16807) % 2147483647; b = 1 + int(i / 100)
            printf "%s,b%d,%.7f\n", name, b, b * 0.01 * (1 - 0.02 * log(state / 2147483647))
        }
    }'
}

study() {
    expect_status 0 varscope study distribution --folds 4 "$@"
}

test_kept_folds_are_not_computed_again() {
    runs lab 8 >runs.csv
    study runs.csv --models knn+pearson --json
    mv out whole.json
    query 'DELETE FROM study_folds WHERE number = 1'
    query "UPDATE study_folds SET results = x'0000' WHERE number = 2"
    study runs.csv --models knn+pearson --estimate --json
    expect_json out '.folds_kept == 6 and .folds_left == 6 and .estimate_s > 0'
    study runs.csv --models knn+pearson --json
    expect_text err 'resuming with 6 folds'
    cmp out whole.json
    echo lab,b1,0.5 >>runs.csv
    study runs.csv --models knn+pearson --estimate --json
    expect_json out '.folds_kept == 0'
}

test_a_study_can_be_a_file() {
    mkdir in
    runs lab 6 >in/runs.csv
    printf '%s\n' 'study: distribution' 'data: runs.csv' 'models: [knn+pearson]' 'runs: [2, 5]' 'draw: row' >in/s.yaml
    study in/s.yaml --runs 3,4 --json
    expect_json out '[.results[] | select(.baseline | not) | [.from_runs, .draw]] == [[3, "row"], [4, "row"]]'
    expect_status 2 varscope study stability in/s.yaml
    expect_text err 'run it with "varscope study distribution"'
    study in/s.yaml --estimate
    expect_no_text out 'about 0s'
    echo 'models: [knn, svm]' >bad.yaml
    expect_status 2 varscope study distribution bad.yaml
    expect_text err 'bad.yaml:1:15:'
}

test_the_recommendation_admits_ties_and_chance() {
    runs lab 16 >runs.csv
    study runs.csv --models knn+pearson --json
    expect_json out '.recommendations[0] | .verdict == "clear" and .leader == "knn+pearson" and .baseline_p < 0.05'
    study runs.csv --models knn+pearson,knn+maxent --json
    expect_json out '.recommendations[0] | .verdict == "no_better_than_runner_up" and .runner_up_p > 0.05'
    expect_status 1 varscope study distribution runs.csv --models knn+pearson --runs 100 --make-default recommended
    expect_text out 'Trust none'
    expect_text out flatters
    expect_equal "$(query 'SELECT count(*) FROM default_models')" 0
    runs lab 5 >few.csv
    study few.csv --models knn+pearson --json
    expect_json out '.recommendations[0].verdict == "unknown"'
}

test_predict_uses_the_default() {
    runs lab 16 | varscope import - --name here
    runs far 6 | varscope import - --name there
    expect_status 2 varscope study distribution --models knn+pearson --make-default recommended
    expect_text err 'choose one with --from'
    study here --models knn+pearson --make-default recommended
    expect_text out 'now use knn+pearson'
    expect_status 0 varscope predict there
    expect_text out '(model chosen-in-study, method knn+pearson)'
    study --from lab --to far --models knn --make-default typical
    expect_status 0 varscope predict here --to far --json
    expect_json out '.predictions | all(.method == "typical")'
    study --make-default none
    expect_status 0 varscope predict there --json
    expect_json out '.predictions | all(.model == "default")'
}

run_tests
