#!/bin/bash
# Completion, with Tab in real shells; and a moved installation.
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

COMPLETIONS=$VARSCOPE_SOURCE/data/completions

shows_line() {
    in_tmux capture-pane -p | grep -xF -- "$1"
}

# expect_completed TYPED WORDS: after TYPED and Tab, the shell has these words, each followed by a comma.
expect_completed() {
    in_tmux send-keys -l "varscope $1" \; send-keys Tab C-a \; send-keys -l 'printf %s, ' \; send-keys C-e '; echo' Enter
    (wait_for shows_line "varscope,$2") || fail "$(in_tmux capture-pane -p)"
}

# try_shell COMMAND SETUP
try_shell() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    printf 'time_s\n1\n' >results.csv
    varscope import results.csv --name nightly
    # shellcheck disable=SC2016 # it must stay text
    varscope import results.csv --store other.db --name 'my: $(echo run)'
    in_tmux new-session -d -x 120 -y 50 "exec $1"
    in_tmux send-keys "PS1=; $2; echo ready" Enter
    wait_for shows_line ready

    expect_completed cali calibrate,
    expect_completed 'train stab' train,stability,
    expect_completed 'study distribution --per-b' study,distribution,--per-benchmark,
    expect_completed 'run --counters intel' run,--counters,intel-icelake,
    expect_completed 'report --measure=rm' report,--measure=rmad,
    expect_completed 'stop ni' stop,nightly,
    expect_completed 'compare campaign:ni' compare,campaign:nightly,
    # shellcheck disable=SC2016
    expect_completed '--store ~/other.db report m' "--store,$HOME/other.db,report,"'my: $(echo run),'
    expect_completed 'import res' import,results.csv,
    expect_completed 'status --store=oth' status,--store=other.db,
    expect_completed 'run --runs res' run,--runs,res,
}

test_bash() {
    try_shell 'bash --norc' ". '$COMPLETIONS/varscope'"
}

test_zsh() {
    command -v zsh >/dev/null || skip "zsh is not installed"
    try_shell 'zsh -f' "bindkey -e; fpath+=('$COMPLETIONS'); autoload compinit; compinit -u -D"
}

test_completing_makes_no_store() {
    expect_status 0 varscope --complete report ''
    expect_equal "$(cat out err)" nothing
    [ ! -e "$VARSCOPE_STORE" ] || fail "the store was made"
}

test_a_program_moved_alone_names_what_it_misses() {
    mkdir -p moved/bin
    cp "$VARSCOPE_BUILD/varscope" moved/bin
    expect_status 0 varscope status
    expect_no_text err "cannot find"
    env -u VARSCOPE_BUILD moved/bin/varscope --complete run --counters soft >out
    ! grep -q software out || skip "varscope is installed under this prefix"
    expect_status 0 env -u VARSCOPE_BUILD moved/bin/varscope status
    grep -q 'cannot find its own files in /.*/varscope; .*the whole' err || fail "$(cat err)"
    env -u VARSCOPE_BUILD moved/bin/varscope run --runs 2 true >out 2>err || true
    expect_equal "$(grep -c 'cannot find its own files' err)" 1
}

run_tests
