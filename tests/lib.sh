# Shared by the shell tests and benchmarks. A test file defines functions named test_*, then calls run_tests.
# Each runs under `set -e` in an empty folder of its own, with its own home folder, store and queue of campaigns.
# shellcheck shell=bash

export PATH="$VARSCOPE_BUILD:$PATH"
export SHELL=/bin/sh # for tmux: a build account may have no login shell

fail() {
    echo "failed: $*" >&2
    exit 1
}

skip() {
    echo "$*" >"$SCRATCH/.skipped"
    exit 0
}

need_go() {
    [[ $(go version 2>/dev/null) =~ go1\.([0-9]+) && ${BASH_REMATCH[1]} -ge 18 ]] || skip "Go 1.18 or later is not installed"
}

# Moves into a new folder, $SCRATCH, that holds the home folder and the store.
enter_scratch() {
    SCRATCH=$(mktemp -d)
    export HOME=$SCRATCH VARSCOPE_STORE=$SCRATCH/store.db VARSCOPE_TURNS=$SCRATCH
    unset XDG_DATA_HOME XDG_CACHE_HOME XDG_CONFIG_HOME
    cd "$SCRATCH" || exit 1
}

# Stops the campaigns that were started in $SCRATCH, and removes it.
leave_scratch() {
    if [ -s "$SCRATCH/store.db" ]; then
        varscope status --store "$SCRATCH/store.db" --json 2>/dev/null |
            jq -r '.campaigns[] | select(.pid) | .name' | while read -r name; do
            varscope stop --store "$SCRATCH/store.db" "campaign:$name" >/dev/null 2>&1
        done
    fi
    cd / && rm -rf "$SCRATCH"
}

# expect_status N COMMAND...: leaves the command's output in the files out and err.
expect_status() {
    local expected=$1 status=0
    shift
    "$@" >out 2>err </dev/null || status=$?
    [ "$status" = "$expected" ] || fail "status $status, not $expected, from: $*"$'\n'"$(cat out err)"
}

expect_equal() {
    [ "$1" = "$2" ] || fail "got '$1', expected '$2'"
}

# expect_text FILE TEXT
expect_text() {
    grep -qF -- "$2" "$1" || fail "'$2' is not in $1:"$'\n'"$(cat "$1")"
}

expect_no_text() {
    ! grep -qF -- "$2" "$1" || fail "'$2' is in $1:"$'\n'"$(cat "$1")"
}

# expect_json FILE JQ_CONDITION
expect_json() {
    [ "$(jq "$2" "$1")" = true ] || fail "$2 does not hold for:"$'\n'"$(head -c 4000 "$1")"
}

# wait_for COMMAND...: polls until it succeeds. The limit only guards against a hang.
wait_for() {
    local deadline=$((SECONDS + 60))
    until "$@" >/dev/null 2>&1; do
        [ "$SECONDS" -lt "$deadline" ] || fail "never came true: $*"
        sleep 0.05
    done
}

# is_gone PID: ended, though perhaps not yet reaped.
is_gone() {
    ! ps -o stat= -p "$1" | grep -qv Z
}

# tmux, with a server of the test's own.
in_tmux() {
    tmux -u -f /dev/null -S "$SCRATCH/tmux" "$@"
}

# shows TEXT: on the screen of that tmux, which is left in the file screen.
shows() {
    in_tmux capture-pane -p >screen && grep -qF -- "$1" screen
}

# query SQL: on the test's store.
query() {
    sqlite3 -cmd '.timeout 10000' "$VARSCOPE_STORE" "$1"
}

# campaign_has NAME JQ_CONDITION: on that campaign's entry in `status`.
campaign_has() {
    [ "$(varscope status --json "$1" | jq ".campaigns[0] | $2")" = true ]
}

# Runs the functions named test_*; ONLY=test_name picks one.
run_tests() {
    local number=0 name status
    for name in $(compgen -A function "${ONLY:-test_}"); do
        number=$((number + 1))
        enter_scratch
        (
            set -e -o pipefail
            "$name"
        ) >.log 2>&1
        status=$?
        if [ "$status" != 0 ]; then
            echo "not ok $number - ${name#test_}"
            sed 's/^/# /' .log
        elif [ -e .skipped ]; then
            echo "ok $number - ${name#test_} # SKIP skipped: $(cat .skipped)"
        else
            echo "ok $number - ${name#test_}"
        fi
        leave_scratch
    done
    echo "1..$number"
}

# target LABEL VALUE '<='|'>=' LIMIT: prints a benchmark's figure, and sets MISSED=1 if it falls short.
export MISSED=0
target() {
    local outcome=ok
    if [ -z "$2" ] || ! awk "BEGIN { exit !($2 $3 $4) }"; then
        outcome=MISSED
        MISSED=1
    fi
    printf '%-64s %10.4g  target %s %-8g %s\n' "$1" "$2" "$3" "$4" "$outcome"
}
