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

# Adds rows as the first release wrote them: two sweeps that were both called "sweep", and imports of Go and JMH.
add_old_campaigns() {
    query "INSERT INTO campaigns (id, name, state, host, created_us, measure, threshold_percent, seed) VALUES
            (3, 'sweep', 'done', 'lab', 1, 'rciw_mj', 3, 5), (4, 'sweep-2', 'done', 'lab', 2, 'rciw_mj', 3, 5),
            (5, 'imported-2024', 'done', NULL, 3, 'rciw_mj', 3, 1);
        INSERT INTO definitions SELECT id, 'name: sweep
margin: 7.5%
until_decided: ' || iif(id = 4, 'true', 'false') || '
runs: {min: 2, max: 3}
benchmarks:
- {name: ''nap (level=1, text=a, b)'', command: ''true 1''}
- {name: ''true (x=1)'', command: ''true (x=1)''}
- {name: a/b (gc=off), go: a/b}' FROM campaigns WHERE id IN (3, 4);
        INSERT INTO benchmarks (campaign, name, system, command, entry, min_runs, max_runs, stop_reason) VALUES
            (4, 'nap (level=1, text=a, b)', 'lab', 'true 1', 0, 2, 3, 'runs'),
            (4, 'true (x=1)', 'lab', 'true (x=1)', 1, 2, 3, 'runs'),
            (4, 'a/b.BenchmarkSum/range=1-8 (gc=off)', 'lab', 'go test', 2, 2, 3, 'runs'),
            (5, 'a/b.BenchmarkSum/size=1-8', 'imported', NULL, 0, 0, 0, 'imported'),
            (5, 'Maps.get (size=10)', 'imported', NULL, 0, 0, 0, 'imported')"
}

test_old_campaigns_get_their_parameters_and_settings() {
    xz -dc "$V1/store.db.xz" >store.db
    add_old_campaigns
    expect_status 0 varscope export --format json
    expect_json out '[.campaigns[] | [.name, .margin, .sequential, .against_first]] == [["measured", 2, false, false],
        ["imported", 2, false, false], ["sweep-1", 7.5, false, false], ["sweep-2", 7.5, true, true], ["imported-2024", 2, false, false]]'
    expect_json out '[.campaigns[].benchmarks[] | [.kind, .base_name, .parameters]] == [
        ["command", null, {}], ["command", null, {}], ["imported", null, {}],
        ["command", "nap", {"level": "1", "text": "a, b"}], ["command", null, {}],
        ["go", "a/b.BenchmarkSum", {"gc": "off", "range": "1-8"}],
        ["go", "a/b.BenchmarkSum-8", {"size": "1"}], ["imported", "Maps.get", {"size": "10"}]]'
    campaign_has sweep '.name == "sweep-2"'
    campaign_has imported '.name == "imported"'

    # A rerun has them too. Its last two entries cannot be run.
    query "UPDATE definitions SET yaml = substr(yaml, 1, instr(yaml, '- name: true') - 1) WHERE campaign = 3"
    expect_status 0 varscope rerun sweep-1 --batch
    expect_status 0 varscope export --format json sweep
    expect_json out '.campaigns[0] | .name == "sweep-3" and .benchmarks[0].parameters == {"level": "1", "text": "a, b"}'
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
