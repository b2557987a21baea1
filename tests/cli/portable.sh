#!/usr/bin/env bash
# A moved tree, helpers for another architecture, and missing libraries. tests/proof tries the real things.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# use_tree FOLDER: as `make install` lays it out.
use_tree() {
    mkdir -p "$1"/{bin,libexec/varscope,share}
    cp "$VARSCOPE_BUILD/varscope" "$1/bin"
    cp "$VARSCOPE_BUILD"/varscope-{runner,workload} "$1/libexec/varscope"
    ln -s "$VARSCOPE_SOURCE/data" "$1/share/varscope"
    ln -s "$VARSCOPE_BUILD/po" "$1/share/locale"
    mkdir links
    ln -s "$PWD/$1/bin/varscope" links
    PATH=$PWD/links:${PATH#"$VARSCOPE_BUILD:"}
    unset VARSCOPE_BUILD
}

test_a_tree_works_wherever_it_lies() {
    use_tree 'any place'
    expect_status 0 varscope run --json --runs 2 --output found --shell 'command -v varscope-workload'
    expect_no_text err "cannot find"
    expect_equal "$(cat found)" "$(pwd -P)/any place/libexec/varscope/varscope-workload"
    expect_status 0 varscope predict --json
    expect_json out '.predictions[0].quantiles | length == 199'
}

test_a_host_gets_the_helpers_of_its_architecture() {
    local other=aarch64 helpers=tree/libexec/varscope
    [ "$(uname -m)" != aarch64 ] || other=x86_64
    use_tree tree
    mkdir far "$helpers/$other"
    { cat "$helpers/varscope-runner" && echo "$other"; } >"$helpers/$other/varscope-runner"
    printf '#!/bin/sh\ntouch "%s/ran"\n' "$PWD" >"$helpers/$other/varscope-workload"
    printf '#!/bin/sh\necho Linux %s\n' "$other" >far/uname
    printf '#!/bin/sh\nPATH="%s/far:/usr/bin:/bin" exec /bin/sh\n' "$PWD" >links/ssh
    chmod +x "$helpers/$other"/* far/uname links/ssh
    expect_status 0 varscope run --json --runs 2 --ssh far 'varscope-workload euclid'
    cmp .cache/varscope/runner-*/varscope-runner "$helpers/$other/varscope-runner"
    [ -e ran ] || fail "the other workload did not run"
}

test_only_their_own_methods_need_xgboost_and_libsvm() {
    mkdir broken
    touch broken/lib{xgboost.so,xgboost.so.0,svm.so,svm.so.3}
    export LD_LIBRARY_PATH=$PWD/broken
    awk 'BEGIN { print "benchmark,time_s"; for (i = 0; i < 240; i++) print "b" i % 6 "," 1 + i * 37 % 101 / 1000 }' >runs.csv
    local study=(varscope study distribution runs.csv --folds 2 --repeats 1)

    expect_status 0 "${study[@]}" --models pearson
    expect_text out 'knn'
    expect_text out 'left out: "xgboost" needs XGBoost'
    expect_status 3 "${study[@]}" --models xgboost
    expect_text err libxgboost0
    expect_status 3 varscope train distribution runs.csv --method xgboost+pearson --output x.model
    expect_text err libxgboost0
    expect_status 3 varscope train stability --method rsvm --output x.model
    expect_text err libsvm3
}

run_tests
