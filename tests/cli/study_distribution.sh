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

test_k_and_the_distance_can_be_varied() {
    runs lab 8 | awk -F , -v OFS=, 'NR == 1 { print $0, "faults"; next } { print $0, substr($2, 2) % 3 * 1000 + NR % 7 }' >runs.csv
    study runs.csv --models knn+pearson --k 1,6,15 --distance both --json
    expect_json out '[.results[] | [.k, .distance]] == [[1, "cosine"], [6, "cosine"], [15, "cosine"],
        [1, "euclidean"], [6, "euclidean"], [15, "euclidean"], [null, null], [null, null]]'
    # Six benchmarks are left to learn from, so six neighbours are all of them, at any distance.
    expect_json out '[.results[].ks] | .[0] != .[1] and (.[1] - .[2] | fabs) < 1e-6 and (.[1] - .[4] | fabs) < 1e-6'
    expect_status 2 varscope study distribution runs.csv --distance manhattan
    expect_text err euclidean
    expect_status 0 varscope import runs.csv --name here
    study --models knn+pearson --k 2 --distance euclidean --make-default knn+pearson
    expect_text out 'now use knn+pearson k=2 euclidean'
    expect_status 0 varscope predict here --json
    expect_json out '.predictions | all(.model == "chosen-in-study")'
}

test_the_example_makes_every_figure() {
    { runs intel-turing 6 && runs amd-navajo 6 | tail -n +2; } >runs.csv
    expect_status 0 varscope study distribution "$VARSCOPE_SOURCE/doc/examples/baydoun.yaml" runs.csv --models knn+pearson,knn+maxent \
        --folds 2 --repeats 1 --output paper/ --json
    for figure in 1 3 4 5 6 7 8 9; do
        expect_text paper/report.html "As Fig. $figure of Baydoun"
    done
    expect_json out '.published[0].ours == (.results[0] | select(.from_runs == 10 and .k == 15) | .ks)'
    expect_json out '.results | length == (unique_by(.method, .k, .distance, .from_runs, .from_system, .system) | length)'
    expect_equal "$(grep -o 'font-weight="bold"' paper/figures/densities-intel-turing.svg | wc -l)" 6
    local table=paper/tables/leaderboard-intel-turing-10-runs-drawn-at-random
    expect_json out ".results[0].ks - $(awk -F , '$1 == "knn+pearson" { print $4 }' $table.csv) | fabs < 1e-9"
    expect_text $table.tex '\toprule'
    expect_text $table.md 'knn+pearson'
}

test_a_report_is_one_file_and_slips_cost_no_time() {
    runs lab 6 | sed 's/,b1,/,<b>\&,/' >runs.csv
    expect_status 2 varscope study distribution runs.csv --output report.pdf
    expect_text err '.html'
    expect_equal "$(query 'SELECT count(*) FROM study_folds')" 0
    study runs.csv --models knn+pearson --output report.html
    expect_text report.html '&lt;b&gt;&amp;'
    expect_no_text report.html '<b>'
    printf '%s\n' 'parts:' '  - {models: knn, seed: 3}' >s.yaml
    expect_status 2 varscope study distribution runs.csv s.yaml
    expect_text err 's.yaml:2:25: all the parts of a study share "seed"'
    echo 'published: [{model: knn, ks: high}]' >s.yaml
    expect_status 2 varscope study distribution runs.csv s.yaml
    expect_text err 's.yaml:1:30: a score is a number'
}

run_tests
