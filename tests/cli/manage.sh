#!/bin/bash
# rename, rerun and delete.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

names() {
    varscope status --json | jq -r '[.campaigns[].name] | join(" ")'
}

import_two() {
    printf 'campaign,time_s\na,1\nb,2\n' >two.csv
    varscope import two.csv
}

test_rename() {
    import_two
    expect_status 0 varscope rename a 'last week'
    expect_status 2 varscope rename b 'last week'
    expect_text err 'another campaign is named'
    expect_status 2 varscope rename b ' '
    expect_status 2 varscope rename nothing c
    expect_equal "$(names)" 'last week b'
}

test_rerun() {
    printf 'runs: 3\nbenchmarks: [{name: x, command: "true"}]\n' >suite.yaml
    varscope run --batch suite.yaml
    rm suite.yaml
    expect_status 0 varscope rerun --json
    expect_json out '.series[0] | .campaign == "suite-2" and .benchmark == "x" and .n == 3'
    varscope rerun suite-2
    varscope rename suite-1 before
    varscope rerun before
    varscope rerun before --name after
    expect_status 2 varscope rerun
    import_two
    expect_status 2 varscope rerun a
    expect_text err 'was imported'
    expect_equal "$(names)" 'before-1 suite-2 suite-3 before-2 after a b'
}

test_delete_leaves_no_row() {
    varscope run --batch --runs 3 --name kept true
    # Tables that delete has never heard of.
    query 'CREATE TABLE extra (id INTEGER PRIMARY KEY, owner INTEGER NOT NULL REFERENCES benchmarks);
           CREATE TABLE deeper (owner INTEGER NOT NULL REFERENCES extra);
           INSERT INTO extra VALUES (1, 1); INSERT INTO deeper VALUES (1)'
    query .dump | grep -v sqlite_sequence >before
    varscope run --batch --runs 3 --name gone true
    query 'INSERT INTO extra VALUES (2, 2); INSERT INTO deeper VALUES (2)'
    expect_status 0 varscope delete --yes gone
    query .dump | grep -v sqlite_sequence | diff before -
}

test_delete_asks() {
    import_two
    expect_status 2 varscope delete a
    expect_text err --yes
    echo n | script -qec 'varscope delete a' /dev/null >screen || true
    expect_text screen 'nothing was deleted'
    expect_equal "$(names)" 'a b'
    echo y | script -qec 'varscope delete a' /dev/null >screen
    expect_equal "$(names)" b
}

test_delete_refuses_a_live_campaign() {
    import_two
    varscope run --detach --name live 'sleep 100'
    expect_status 2 varscope delete --yes a live
    expect_text err 'stop it before'
    expect_equal "$(names)" 'a b live'
    varscope stop live
    expect_status 0 varscope delete --yes a live
    expect_equal "$(names)" b
}

test_a_deleted_import_can_come_back() {
    import_two
    varscope delete --yes a b
    import_two
    expect_equal "$(names)" 'a b'
    varscope delete --yes a
    import_two
    expect_equal "$(names)" 'b-1 a b-2'
}

run_tests
