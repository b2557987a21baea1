# Watching from elsewhere: a slow link, several dashboards, and a second machine.
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# open_window NAME COMMAND
open_window() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    in_tmux new-session -d -s "$1" -x 160 -y 48 "TERM=screen-256color; export TERM; $2"
    wait_for pane_shows "$1" 'q quit'
}

pane_shows() {
    in_tmux capture-pane -p -t "$1" | grep -F -- "$2" >/dev/null
}

test_a_slow_link_drops_frames_and_no_keys() {
    awk 'BEGIN { print "benchmark,time_ms"; for (b = 0; b < 80; b++) for (r = 0; r < 60; r++) print "b" b "-end," 100 + rand() * (b + 1) }' |
        varscope import - >/dev/null
    open_window slow "stty raw -echo; '$VARSCOPE_BUILD/tests/screens/slow_link' 160 48 varscope 2>waiting"
    in_tmux send-keys -t slow 2
    for _ in $(seq 60); do
        in_tmux send-keys -t slow j
        sleep 0.03
    done
    wait_for pane_shows slow b60-end
    in_tmux send-keys -t slow q
    wait_for test -s waiting
    # Three seconds' worth. Sending a frame for each key would leave ten times as much.
    [ "$(cat waiting)" -le 24000 ] || fail "$(cat waiting) bytes waited for the link"
}

test_several_dashboards_watch_and_steer_one_campaign() {
    varscope run --detach --name c --runs 100000 'sleep 0.02' >/dev/null
    open_window one varscope
    open_window two varscope
    in_tmux send-keys -t one p
    wait_for pane_shows two 'p resume'
    in_tmux send-keys -t one q
    in_tmux send-keys -t two p
    wait_for campaign_has c '.state == "running"'
}

# The file is what a varscope on lab9 leaves while it has the store open over NFS.
test_a_store_that_another_machine_has_open_is_refused() {
    varscope run --runs 2 true >/dev/null
    [ ! -e store.db-host ]
    echo lab9 >store.db-host
    cp store.db before
    expect_status 3 varscope run --runs 2 true
    expect_text err 'ssh -t lab9 varscope'
    cmp store.db before
    expect_equal "$(cat store.db-host)" lab9
    rm store.db-host
}

test_a_store_names_its_machine_for_as_long_as_it_is_open() {
    varscope run --detach --name c --runs 1 'sleep 99' >/dev/null
    expect_equal "$(head -1 store.db-host)" "$(uname -n)"
    kill -9 "$(varscope status --json | jq '.campaigns[0].pid')"
    wait_for campaign_has c '.state == "interrupted"'
    [ ! -e store.db-host ]
}

run_tests
