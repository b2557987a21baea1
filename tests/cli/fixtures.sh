#!/usr/bin/env bash
# Files in the first version of each stored format, which every later varscope must open. They are never written anew:
# a new version of a format gets a folder of its own.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

V1=$VARSCOPE_SOURCE/tests/fixtures/v1

# "measured" ran on the host "lab": one benchmark prints items=42, and one fails. "imported" has 10 to 14 and 19 ms.
expect_contents() {
    expect_status 0 varscope report measured --json
    expect_json out '.campaigns[0].machines.lab.cpus == 2'
    expect_json out '.series | any(.benchmark == "counts" and .metric == "items" and .n == 6 and .max == 42 and .better == "higher")'
    expect_json out '.series | any(.benchmark == "fails" and .last_failure.status == 7 and (.last_failure.output | test("no such thing")))'
    expect_status 0 varscope report imported --json
    expect_json out '[.series[] | [.metric, .n, .min, .max]] == [["time", 6, 0.01, 0.019], ["page_faults", 6, 100, 190]]'
}

test_store() {
    xz -dc "$V1/store.db.xz" >store.db
    expect_contents
    expect_equal "$(query 'PRAGMA integrity_check')" ok
}

# This fails if a step in schema.c is edited where a new one is needed.
test_an_upgraded_store_has_the_tables_of_a_new_one() {
    local tables='SELECT sql FROM sqlite_schema ORDER BY name; PRAGMA user_version'
    xz -dc "$V1/store.db.xz" >store.db
    expect_status 0 varscope status
    expect_status 0 varscope import "$V1/runs.json" --store new.db
    expect_equal "$(query "$tables")" "$(sqlite3 new.db "$tables")"
}

test_a_stored_campaign_file() {
    xz -dc "$V1/store.db.xz" >store.db
    query 'SELECT yaml FROM definitions WHERE campaign = 1' >again.yaml
    expect_status 3 varscope run again.yaml --json
    expect_json out '.series | any(.metric == "items" and .n == 6 and .max == 42)'
}

test_exported_json() {
    expect_status 0 varscope import "$V1/runs.json"
    expect_contents
}

# The figures are those that each model gave when it was written.
test_distribution_models() {
    expect_status 0 varscope import "$V1/runs.json"
    expect_status 0 varscope predict imported --model "$V1/distribution.model" --json
    expect_json out '.predictions[0] | .method == "quantiles" and (.p95.value / 0.022481 - 1 | fabs) < 0.01'
    expect_status 0 varscope predict imported --model "$V1/knn+pearson.model" --json
    expect_json out '.predictions[0] | .method == "knn+pearson" and (.p95.value / 0.014823 - 1 | fabs) < 0.01'
}

run_tests
