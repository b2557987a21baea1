#!/bin/bash
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

KINDS='loc pkgfiles fileloc namelength parameters returns funccalls loops nestedloops channels sends receives closes
gos concrranges selects selectcases variables pointers slices maps ifelses switches switchcases panics recovers defers
cyclomaticcomplexity bufio bytes crypto database/sql encoding encoding/binary encoding/csv encoding/json encoding/xml io
io/ioutil math math/rand mime net net/http net/http/httptest net/http/httputil net/rpc net/rpc/jsonrpc net/smtp
net/textproto os os/exec os/signal sort strconv sync sync/atomic syscall'

# table ITERATIONS CAUSE: 120 benchmarks in 12 projects. What makes one unstable is code_loc ("source"), its project,
# which code_loc and code_pkgfiles give away ("project"), or nothing ("chance").
table() {
    awk -v kinds="${KINDS//$'\n'/ }" -v iterations="$1" -v cause="$2" '
    function draw(bound) { state = (state * 16807) % 2147483647; return int(state / 7) % bound }
    BEGIN {
        state = 12345; count = split(kinds, kind, " ")
        printf "project_name,function,executions,rciw99mjhd,rmadhd"
        for (i = 0; i < 2 * count; i++) printf ",%s_%s", i < count ? "code" : "bench", kind[i % count + 1]
        for (row = 0; row < 120; row++) {
            project = row % 12; loc = cause == "project" ? project * 8 : draw(100)
            percent = cause == "source" ? loc / 20 : cause == "project" ? 1 + project % 2 * 4 : draw(100) / 20
            printf "\np%d,Benchmark%d,%d,%.2f,%.2f,%d,%d", project, row, iterations, percent, 2 * percent, loc, project
            for (i = 2; i < 2 * count; i++) printf ",%d", i % 58 == 5 ? draw(9) : 0
        }
        print ""
    }'
}

study() {
    local usual=()
    [[ " $* " == *' --folds '* ]] || usual+=(--folds 4)
    [[ " $* " == *' --repeats '* ]] || usual+=(--repeats 2)
    expect_status 0 varscope study stability "${usual[@]}" "$@"
}

refused() {
    local message=$1
    shift
    expect_status 2 varscope study stability "$@"
    expect_text err "$message"
}

test_every_classifier_beats_the_baselines() {
    table 30 source >t.csv
    study t.csv --models paper --folds 2 --repeats 1 --json
    expect_json out '[.results[] | select(.split == "project") | .model] ==
        ("nb knn lr nn dt lda lsvm rsvm rf ab gb stratified most_frequent uniform prior" | split(" "))'
    expect_json out 'all(.results[]; has("precision") and has("recall") and has("f1") and .folds == 2)'
    expect_json out 'all(.results[]; if .baseline then .auc < 0.65 else .auc > 0.9 and .mcc > 0.6 end)'
}

test_text_has_scores_tests_and_advice() {
    table 30 source >t.csv
    study t.csv --models lr,lda
    for text in 'iterations, random folds' 'iterations, folds by project' baseline Wallis DUNN WILCOXON DELANEY "D'AGOSTINO" 'Folds overlap' \
        'Recommendation for rciw_mj at 3% after 30 iterations' 'in 12 projects'; do
        expect_text out "$text"
    done
    [ "$(wc -L <out)" -le 100 ] || fail "too wide"
}

test_recommendation_admits_ties_and_chance() {
    table 30 source >source.csv
    study source.csv --models dt,ab --json
    expect_json out '[.recommendations[].verdict] == ["no_better_than_runner_up", "no_better_than_runner_up"]'
    table 30 chance >chance.csv
    study chance.csv --models lr,rf --json
    expect_json out 'all(.recommendations[]; .verdict == "no_better_than_baseline" and (.text | test("Trust none")))'
}

test_knowing_the_project_does_not_carry_over() {
    table 30 project >t.csv
    study t.csv --models rf,lda --folds 12 --json
    expect_json out '[.recommendations[].verdict] == ["clear", "no_better_than_baseline"]'
    expect_json out '.results[0].auc > 0.9 and .results[1].auc < 0.5'
    expect_json out '.results[1] | .one_class_folds == 24 and all(.per_fold.auc[]; . == null)'
    study t.csv --models lda --folds 12
    expect_text out '24 of 24 folds by project have one class only'
}

test_grid() {
    table 10 source >10.csv
    table 30 source >30.csv
    study 30.csv 10.csv --models lr --threshold 2,3% --measure rciw_mj,rmad --preprocess all --split random --json
    expect_json out '[.results[] | select(.model == "lr") | [.measure, .iterations, .threshold, .preprocess]] |
        unique | length == 32'
    expect_json out '[.tests[].varies] | unique == ["iterations", "measure", "model", "preprocess", "threshold"]'
    expect_json out '.settings[0].unstable > .settings[1].unstable'
    study 30.csv 10.csv --models lr --threshold 2,3 --split project --tests
    expect_text out 'lr, rciw_mj, folds by project: MCC by iterations and threshold'
    expect_text out 'AUC of lr, rciw_mj, 10 iterations, folds by project'
}

test_importance_finds_the_cause() {
    table 30 source >t.csv
    study t.csv --models lr --split random --importance --preprocess smote --json
    expect_json out '.importance[0].categories | length == 13 and ([.[0:2][].category] | sort) == ["code", "meta"]'
    expect_json out '.importance[0].features | length == 4 and .[0].feature == "code_loc" and .[1].rank == 2'
    study t.csv --models lr --split random --importance
    expect_text out 'Knott rank'
    expect_text out 'missing from that fold'
}

test_threads_and_interruptions_change_nothing() {
    table 30 chance >t.csv
    local flags=(t.csv --models 'rf,rsvm,lr' --preprocess both --json)
    study "${flags[@]}" --threads 1
    mv out first
    study "${flags[@]}" --threads 3 --fresh
    cmp out first
    expect_no_text err resuming
    query "DELETE FROM study_folds WHERE number > 5; UPDATE study_folds SET results = x'00' WHERE number = 0"
    study "${flags[@]}" --estimate
    expect_json out '.folds_kept == 30 and .estimate_s > 0'
    study "${flags[@]}"
    expect_text err 'resuming with 30 folds'
    cmp out first
    study "${flags[@]}" --seed 2
    [ "$(jq .results out)" != "$(jq .results first)" ] || fail "the seed changed nothing"
    sed -i '2s/,0$/,1/' t.csv
    study "${flags[@]}"
    expect_no_text err resuming
}

test_study_file() {
    mkdir studies
    table 30 source >studies/t.csv
    printf '%s\n' 'study: stability' 'data: [t.csv]' 'models: [lr, NB]' 'threshold: 2%' 'seed: 7' 'folds: 9' >studies/s.yaml
    study studies/s.yaml --json
    mv out from-file
    study studies/t.csv --models lr,nb --threshold 2 --seed 7 --json
    cmp out from-file
    echo 'repeets: 3' >>studies/s.yaml
    refused 'studies/s.yaml:7:1: unknown key "repeets"; did you mean "repeats"?' studies/s.yaml
}

test_parts_make_every_figure() {
    table 10 source >10.csv
    table 30 source >30.csv
    printf '%s\n' 'data: [10.csv, 30.csv]' 'split: random' 'notes: [Made up.]' 'parts:' \
        '  - {models: lda, threshold: [2, 3]}' \
        '  - {models: [lda, rf], iterations: 30, preprocess: [none, smote], importance: yes, shuffles: 1}' 'published:' \
        '  - {source: A, model: rf, threshold: 3%, auc: 0.99, mcc: 0.2}' '  - {model: nb, auc: 0.5}' >s.yaml
    study s.yaml --folds 2 --repeats 1 --output paper/
    for figure in 'Fig. '{5,6,7,8,9,10} 'Table 3'; do
        expect_text paper/report.html "As $figure of Laaber"
    done
    for text in 'another score: 1 of 2' 'not studied' 'Made up.' 'Dropped from every fold (112): code_fileloc'; do
        tr '\n' ' ' <out | grep -qF "$text" || fail "$text is not in: $(cat out)"
    done
    expect_text paper/tables/class-balance-rciw-mj.csv '30,3,%,74,46,'
    study s.yaml --folds 2 --repeats 1 --json
    expect_json out '[.results[] | select(.baseline | not)] | length == 4 + 3'
    expect_json out '.importance[0] | (.dropped + [.features[].feature] | unique | length) == 116'
    # The gain is that of the same fold with SMOTE and without.
    expect_json out "[.results[] | select(.model == \"rf\").per_fold.mcc | add / 2] | .[1] - .[0] -
        $(awk -F , '$1 == "MCC" { print $4 }' paper/tables/gain-from-preprocessing-rf-*.csv) | fabs < 1e-9"
}

test_the_example_is_a_study() {
    for iterations in 5 10 20 30; do
        table $iterations source >$iterations.csv
    done
    study "$VARSCOPE_SOURCE/doc/examples/laaber.yaml" {5,10,20,30}.csv --measure rciw_mj --threshold 3 --estimate
}

test_table_saved_by_a_spreadsheet() {
    table 30 source >t.csv
    study t.csv --models lr --json
    mv out clean
    { printf 'My benchmarks\n\n' && tr ',.' ';,' <t.csv | sed '1s/.*/\U&/; s/$/\r/'; } >saved.csv
    study saved.csv --models lr --json
    cmp out clean
}

test_bad_tables() {
    table 30 source >t.csv
    sed '1s/code_loops/loops/' t.csv >bad.csv
    refused 'bad.csv:1: the column "code_loops" is missing' bad.csv
    sed '5s/,0$/,many/' t.csv >bad.csv
    refused 'bad.csv:5: "many" in column "bench_syscall" is not a number' bad.csv
    sed '6s/,0,0$//' t.csv >bad.csv
    refused 'bad.csv:6: this row ends before the column "bench_sync/atomic"' bad.csv
    head -1 t.csv >bad.csv
    refused 'bad.csv: there are no rows' bad.csv
    refused 't.csv:2: "Benchmark0" has been read already' t.csv t.csv
    refused 't.csv: there is only one class: all rows (120) are stable' t.csv --threshold 50
    refused 't.csv: there are more folds (13) than projects (12)' t.csv --folds 13
    refused 't.csv: there are more folds (121) than rows (120)' t.csv --folds 121 --split random
    refused 't.csv: the column "rciw99", which holds rciw_boot, is missing' t.csv --measure rciw_boot
    refused 'choose from --iterations 30' t.csv --iterations 5
}

test_bad_flags() {
    table 30 source >t.csv
    refused '--models: unknown value "lsmv"; did you mean "lsvm"?' t.csv --models rf,lsmv
    refused '--folds: "1" does not fit here' t.csv --folds 1
    refused '--threshold:' t.csv --threshold 0
    refused '--split:' t.csv --split ''
    refused 'lower --repeats' t.csv --folds 120 --repeats 1000 --split random --threshold 1,2,3
}

# runs: 12 runs of each of table's benchmarks, named as --runs wants them. Those of odd projects are noisy.
runs() {
    awk 'BEGIN {
        print "benchmark,time_s"
        for (row = 0; row < 120; row++)
            for (run = 0; run < 12; run++)
                printf "p%d:Benchmark%d,%f\n", row % 12, row, 1 + (run * 5 + row) % 7 * (row % 2 ? 0.05 : 0.0005)
    }'
}

test_own_models() {
    table 30 project >t.csv
    runs >runs.csv
    study t.csv --models own --repeats 1 --split project --json
    expect_json out '[.results[] | select(.baseline | not) | .model] == ["source", "project"]'
    refused 'name a file of them with --runs' t.csv --models first_runs
    study t.csv --models own --repeats 1 --split project --runs runs.csv --json
    expect_json out '.recommendations[0] | .leader.model == "first_runs" and (.text | test("Before there are any"))'
    table 5 project >5.csv
    refused 'leaves nothing to predict after 5 iterations' 5.csv --models first_runs --runs runs.csv
}

test_store() {
    refused "$VARSCOPE_STORE"
    runs >runs.csv
    expect_status 0 varscope import runs.csv
    refused 'all 120 rows are of one project; use --split random' --split project
    expect_status 0 varscope study stability --repeats 1 --json
    expect_json out '.folds == 10 and all(.results[]; .split == "random")'
    refused '"rf" needs source features' --models rf
    study --split random --json
    expect_json out '.settings[0] | .iterations == 10 and .benchmarks == 120 and .unstable == 60'
    expect_json out '.results[0] | .model == "first_runs" and .auc > 0.95'
}

test_waits_for_a_campaign() {
    table 30 source >t.csv
    expect_status 0 varscope run --detach --name nap 'sleep 99'
    varscope study stability t.csv --models lr >result 2>waiting &
    wait_for grep -q 'waiting for the campaign "nap"' waiting
    expect_equal "$(query 'SELECT count(*) FROM study_folds')" 0
    expect_status 0 varscope stop nap
    wait $!
    expect_text result Recommendation
}

test_scan_uses_the_default() {
    need_go
    export XDG_CACHE_HOME=$VARSCOPE_BUILD/tests/go-cache
    table 30 source >t.csv
    refused 'no model of this study' t.csv --models dt --make-default prior
    study t.csv --models dt --make-default recommended
    expect_text out 'Scans in this store now use dt'
    echo 'module example.com/m' >go.mod
    printf '%s\n' 'package m' 'func BenchmarkShort(b *testing.B) {}' >short_test.go
    {
        printf '%s\n' 'package m' 'func BenchmarkLong(b *testing.B) {'
        for _ in {1..90}; do echo '_ = 1'; done
        echo '}'
    } >long_test.go
    # The table's first feature is the lines of the file, and a full tree is sure of itself.
    expect_status 0 varscope scan . --json
    expect_json out '.classifier == "dt" and (.benchmarks | map([.name, .p_unstable])) ==
        [["BenchmarkLong", 1], ["BenchmarkShort", 0]]'
    expect_status 0 varscope scan .
    expect_text out "this store's default, dt"
    study --make-default none
    expect_status 0 varscope scan . --json
    expect_json out '.model == "default" and .classifier == null'
}

run_tests
