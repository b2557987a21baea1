#!/bin/bash
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

test_text_names_machine_counters_and_noise() {
    expect_status 0 varscope doctor
    for text in "$(uname -r)" task-clock cache-misses 'Launch cost' Noise; do
        expect_text out "$text"
    done
    [ ! -e store.db ] || fail "doctor made a store"
}

test_json() {
    SECRET=hunter2 expect_status 0 varscope doctor --json
    expect_json out ".machine.host == \"$(uname -n)\" and .machine.cpus == $(getconf _NPROCESSORS_ONLN)"
    expect_json out '.launch_cost > 0 and .noise >= 0 and (.counters | length) == 10'
    expect_json out 'all(.findings[]; .level == "ok" or (.why and .cure))'
    expect_json out '(.level == "warning") == any(.findings[]; .level == "warning")'
    expect_no_text out hunter2
}

test_quick_times_nothing() {
    expect_status 0 varscope doctor --quick --json --counters 'page-faults, amd-zen3,intel-icelake'
    expect_json out '.launch_cost == null and .noise == null and .counters[0].name == "page-faults"'
    expect_json out 'any(.counters[]; .state == "other_cpu" and .scope == null)'
}

test_running_campaign_is_not_disturbed() {
    expect_status 0 varscope run --detach 'sleep 99'
    wait_for sh -c 'varscope status --json | grep -q running'
    expect_status 0 varscope doctor
    expect_text out 'were not timed'
    expect_no_text out quartiles
}

test_unknown_counter() {
    expect_status 2 varscope doctor --counters cache-mises
    expect_text err 'did you mean "cache-misses"?'
}

test_plain_in_the_c_locale() {
    LC_ALL=C expect_status 0 varscope doctor --quick
    ! LC_ALL=C grep -q '[^ -~]' out || fail "not ASCII: $(cat out)"
}

test_missing_runner_is_a_finding() {
    mkdir partial
    ln -s "$VARSCOPE_SOURCE/data" partial/varscope-data
    VARSCOPE_BUILD=$PWD/partial expect_status 0 varscope doctor --json
    expect_json out '.level == "warning" and (.findings[-1].cure | test("cannot start the runner"))'
}

test_runner_ends_on_a_bad_request() {
    for request in nonsense run 'run arg=touch arg=ran timeout_ns=soon'; do
        if echo "$request" | varscope-runner >out; then
            fail "accepted: $request"
        fi
    done
    [ ! -e ran ] || fail "a malformed request was run"
}

run_tests
