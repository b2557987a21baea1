#!/bin/bash
# predict, train distribution and study distribution.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# make_runs SYSTEM PREFIX BENCHMARKS RUNS SLOWNESS COUNTER: benchmark b takes about SLOWNESS * b * 10 ms.
make_runs() {
    awk -v name="$1" -v prefix="$2" -v benchmarks="$3" -v runs="$4" -v slowness="$5" -v counter="$6" 'BEGIN {
        srand(slowness * 10)
        print "system,benchmark,run,time_s," counter
        for (b = 1; b <= benchmarks; b++)
            for (r = 1; r <= runs; r++)
                printf "%s,%s%d,%d,%.7f,%d\n", name, prefix, b, r,
                    slowness * b * 0.01 * (1 - 0.01 * (1 + b % 3) * log(1 - rand())), b * 100 + 10 * rand()
    }'
}

import_runs() {
    local campaign=$1
    shift
    make_runs "$@" >"$campaign.csv"
    expect_status 0 varscope import "$campaign.csv" --name "$campaign"
}

# Every prediction has its 199 quantiles in order, and nothing is null but what needs measured runs.
expect_sound() {
    expect_json out '.predictions | length > 0 and all((.quantiles | length == 199 and . == sort) and
        ([del(.ks, .ks_seconds, .p95_error, .measured, .baseline) | .. | nulls] == []) and .expected_ks >= 0 and .expected_ks <= 1 and
        ([.p50, .p95, .p99] | all(.low <= .value and .value <= .high)))'
}

test_the_default_model_works_at_first_start() {
    [ "$(stat -c %s "$VARSCOPE_SOURCE/data/models/distribution.model")" -lt 2000000 ]
    import_runs mine lab b 2 30 1 page-faults
    import_runs other lab c 1 5 1 page-faults
    expect_status 0 varscope predict mine --runs 10 --json
    expect_sound
    expect_json out '.predictions | map([.campaign, .benchmark, .system, .model, .from_runs]) ==
        [["mine", "b1", "lab", "default", 10], ["mine", "b2", "lab", "default", 10]]'
    expect_json out '.predictions[1] | .mean > 0.0195 and .mean < 0.022 and .ks > 0 and (.similar | length == 5)'
    expect_status 0 varscope predict --json
    expect_json out '.predictions | map(.from_runs) == [30, 30, 5] and all(.ks == null)'
    expect_status 0 varscope predict
    expect_text out 'predictions, not measurements'
    expect_text out 'p95 is typically within'
    expect_text out 'does not know this machine'
    expect_no_text out KS
}

test_the_measured_percentiles_are_the_reports() {
    import_runs mine lab b 2 30 1 page-faults
    varscope report --json >report.json
    for name in mine b2 system:lab mine.csv; do
        expect_status 0 varscope predict "$name" --runs 10 --json
        expect_json out ".predictions[-1] | .benchmark == \"b2\" and .measured.n == 30 and
            [.measured.p50, .measured.p95] == $(jq -c '[.. | objects | select(.benchmark == "b2" and .p95)][0] | [.median, .p95]' report.json) and
            (.p95_error - 100 * (.p95.value / .measured.p95 - 1) | fabs < 1e-4)"
    done
}

test_odd_runs_get_warnings_not_nan() {
    printf 'benchmark,time_s\none,1\nsame,2\nsame,2\nzero,0\nzero,0\nage\033[2J,900000\n' >odd.csv
    expect_status 0 varscope import odd.csv
    expect_status 0 varscope predict --json
    expect_sound
    expect_json out '.predictions | map(.warnings | map(.kind)) |
        all(index("missing_counters")) and (.[1] | index("constant_times") != null) and (.[3] | index("unfamiliar") != null)'
    expect_status 0 varscope predict
    expect_no_text out $'\033'
    expect_no_text out nan
}

test_a_trained_model_is_used() {
    import_runs known lab b 8 30 1 page-faults
    import_runs fresh lab c 1 10 1 page_faults
    expect_status 0 varscope train distribution known --method Pearson-KNN --output my.model --json
    expect_json out '.method == "knn+pearson" and .benchmarks == 8 and .system == "lab"'
    expect_status 0 varscope predict --model my.model --json
    expect_sound
    expect_json out '.predictions | all(.model == "my.model") and (first.warnings | map(.kind) == ["learned_from"])
        and (last | .warnings == [] and .similar[0].benchmark == "b1")'

    expect_status 0 varscope train distribution known.csv --method knn+pearson --threads 1 --output again.model
    cmp my.model again.model
    expect_status 2 varscope predict --model my.model --to lab
    expect_text err 'my.model: this model predicts from a few runs'
}

test_bad_models_are_refused_by_name() {
    import_runs known lab b 6 20 1 faults
    expect_status 0 varscope train distribution --method normal --output good.model
    head -c -1 good.model >short.model
    { head -c 28 good.model && printf '\011' && tail -c +30 good.model; } >newer.model
    for refusal in 'short.model: the model is damaged' 'newer.model: a newer varscope' \
        'known.csv: this is not a distribution model' 'gone.model: cannot read'; do
        expect_status 2 varscope predict --model "${refusal%%:*}"
        expect_text err "$refusal"
    done
    cp known.csv before.csv
    expect_status 2 varscope train distribution --output known.csv
    cmp known.csv before.csv
    expect_status 2 varscope train distribution --output -
    [ ! -e - ]
}

test_too_little_data_is_explained() {
    expect_status 2 varscope predict
    expect_text err 'varscope run'
    import_runs few lab b 4 20 1 faults
    expect_status 2 varscope train distribution --output m
    expect_text err 'too few benchmarks'
    expect_status 2 varscope study distribution
    expect_text err 'too few benchmarks'
    import_runs apart far c 6 20 2 faults
    expect_status 2 varscope predict --to far
    expect_text err 'no benchmarks in common'
    expect_status 2 varscope predict --to farr
    expect_text err 'did you mean "far"'
    expect_status 2 varscope predict --method typical
    expect_text err 'knn+pearson'
    expect_status 2 varscope predict --runs 0
}

test_a_prediction_goes_out_as_tables_and_figures() {
    import_runs here lab b 2 40 1 faults
    expect_status 0 varscope predict --runs 10 --output paper/ --json
    expect_text paper/figures/b2-on-lab-predicted.svg 'predicted from the first 10'
    expect_text paper/figures/b2-on-lab-predicted.svg 'KS as runs arrive'
    expect_json out ".predictions[1].quantiles[189] - $(awk -F , '$1 == "p95" { print $2 }' paper/tables/b2-on-lab-predicted.csv) | fabs < 1e-9"
    expect_status 2 varscope predict --output paper.png
}

test_constant_times_teach_nothing() {
    make_runs lab b 6 20 1 faults | awk -F , -v OFS=, 'NR > 1 { $4 = substr($2, 2) } 1' >flat.csv
    expect_status 2 varscope train distribution flat.csv --output m
    expect_text err 'constant times'
    expect_status 0 varscope import flat.csv
    expect_status 2 varscope calibrate flat
    expect_text err 'constant times'
}

test_likely_slips_get_their_cure() {
    import_runs there lab b 6 20 1 faults
    expect_status 2 varscope predict ther
    expect_text err 'did you mean "there"'
    expect_status 2 varscope predict --to lab
    expect_text err 'with --system NAME'
    expect_status 2 varscope calibrate there.csv
    expect_text err 'varscope import there.csv'
    import_runs other far b 1 5 1 faults
    expect_status 2 varscope predict other --from lab
    expect_text err 'has no runs on "lab"'
}

# Nine runs lie within 2% of a second, and one takes three; the other benchmark is steady to 0.01%.
test_no_time_is_predicted_far_below_the_runs() {
    {
        echo benchmark,time_s
        printf 'stray,%s\n' 1 1.01 0.99 1.02 3 1 0.98 1.01 0.99 1
        printf 'steady,1.0000%s\n' 1 5 3 9 2 4 7 0 6 5
    } | varscope import -
    expect_status 0 varscope predict --json
    expect_sound
    expect_json out '.predictions[0] | .quantiles[0] > 0.8 and .quantiles[39] > .quantiles[9] + 0.01'
    expect_json out '.predictions[1] | .quantiles[0] > 0.998 and .p99.value < 1.002'
    expect_json out '.predictions | all([.p50, .p95, .p99] | (map(.low) | . == sort) and (map(.high) | . == sort))'
    expect_status 0 varscope predict --method runs --json
    expect_json out '.predictions[0] | .p50.low <= .p99.low and .p99.high <= 30.1'
}

test_a_calibration_travels_as_one_file() {
    make_runs far b 8 30 2 cycles | varscope import - --name calibration --store there.db
    varscope export calibration --format csv --store there.db >far.csv
    import_runs here lab b 8 30 1 page-faults
    import_runs mine lab c 3 12 1 page-faults
    expect_status 0 varscope import far.csv
    expect_status 0 varscope predict mine --to system:far --json
    expect_sound
    expect_json out '.predictions | all(.system == "far" and .from_system == "lab") and
        (last.mean | . > 0.057 and . < 0.066)'

    expect_status 0 varscope predict here --to far --method knn+pearson --json
    expect_json out '.predictions | length == 8 and all(.measured.n == 30 and (.baseline.p50 / .measured.p50 - 1 | fabs < 0.05)
        and (.warnings | map(.kind) | index("learned_from") == null))'

    expect_status 0 varscope train distribution --from far --to lab --method rf+histogram --output back.model
    expect_status 0 varscope predict --model back.model --json
    expect_json out '.predictions | length == 8 and all(.system == "lab") and (first.mean | . > 0.0095 and . < 0.011)'
}

test_study_gives_the_grid_and_the_baselines() {
    make_runs lab b 6 40 1 faults >runs.csv
    expect_status 0 varscope study distribution runs.csv --folds 2 --repeats 2 --threads 1 --json
    expect_json out '["\("knn", "rf", "xgboost") \("histogram", "maxent", "pearson")"] -
        [.results[] | "\(.model) \(.representation)"] == []'
    expect_json out '.results | map(select(.baseline).model) == ["runs", "normal"] and all(.split == "benchmark" and
        .ks > 0 and .ks < 1 and (.benchmarks | length == 6) and (.ks - (.benchmarks | map(.ks) | add / 6) | fabs) < 1e-6)'
    mv out one-thread.json
    expect_status 0 varscope study distribution runs.csv --folds 2 --repeats 2 --threads 3 --fresh --json
    cmp out one-thread.json
    expect_equal "$(query 'SELECT count(*) FROM campaigns')" 0
}

test_study_by_runs_draw_and_direction() {
    import_runs here lab b 6 40 1 faults
    import_runs there far b 6 40 2 cycles
    expect_status 0 varscope study distribution --models knn+pearson --runs 1,2,3,5,10,20 --draw both --json
    expect_json out '.results | length == 2 * 2 * 3 * 6 and all(.folds == 6) and
        (map(select(.model == "runs" and .system == "lab" and .draw == "row").ks) | first > 2 * last)'
    expect_status 0 varscope study distribution --to far --models knn --json
    expect_json out '.results | map(select(.baseline) | [.model, .ks_seconds == 1]) == [["source", true], ["scaled", false], ["typical", false]]'
    expect_json out '.results | map(select(.model == "source"))[0].level_error - (2 | log) | fabs < 0.01'
    expect_status 0 varscope study distribution here --models knn --runs 2,5 --per-benchmark
    expect_text out 'normal (baseline)'
    expect_text out b6
    expect_status 2 varscope study distribution --models svm
    expect_status 2 varscope study distribution --folds 1
    expect_status 2 varscope study distribution gone.csv
    expect_text err gone.csv
}

test_study_waits_for_a_campaign() {
    make_runs lab b 6 40 1 faults >runs.csv
    varscope run --detach --name busy 'sleep 100'
    varscope study distribution runs.csv --models knn+pearson >out 2>err &
    local study=$!
    wait_for grep -q 'waiting for the campaign "busy"' err
    expect_no_text out knn+pearson
    varscope stop busy
    wait "$study"
    expect_text out knn+pearson
}

run_tests
