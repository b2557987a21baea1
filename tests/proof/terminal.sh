# Shared by the proofs of installing: a folder, $WORK, that goes when the script ends, and a terminal.
# shellcheck shell=bash

VARSCOPE_SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
export VARSCOPE_SOURCE
WORK=$(mktemp -d)
trap 'terminal_stop; rm -rf --one-file-system "$WORK"' EXIT

step() {
    printf '\n== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
    echo "failed: $*" >&2
    exit 1
}

need() {
    local program
    for program; do
        command -v "$program" >/dev/null || fail "$program is missing"
    done
}

terminal() {
    LC_ALL=C.UTF-8 tmux -S "$WORK/tmux" -f /dev/null "$@"
}

# terminal_start COMMAND...: in a terminal of SIZE, by default 80x24, which keeps its text when the command ends.
terminal_start() {
    local size=${SIZE:-80x24}
    terminal set -g status off \; set -g remain-on-exit on \; set -g default-terminal screen-256color \; \
        new-session -d -x "${size%x*}" -y "${size#*x}" "$@"
}

terminal_text() {
    terminal capture-pane -p "$@"
}

# terminal_wait PATTERN: until the screen shows it, for at most PATIENCE seconds.
terminal_wait() {
    local deadline=$((SECONDS + ${PATIENCE:-120}))
    until grep -qE -- "$1" <<<"$(terminal_text)"; do
        [[ $SECONDS -lt $deadline && $(terminal display -p '#{pane_dead}') = 0 ]] ||
            fail "the screen never showed '$1':"$'\n'"$(terminal_text -S -60)"
        sleep 0.2
    done
}

terminal_stop() {
    terminal kill-server 2>/dev/null || true
    rm -f "$WORK/tmux"
}
