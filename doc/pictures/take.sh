#!/usr/bin/env bash
# Measures the tour campaign in a real terminal, and captures its screens for the manual and the README.
# `make pictures` runs this.
# With PICTURES_STORE=FILE the runs are kept there, and used again the next time.
set -euo pipefail
# shellcheck source=tests/proof/terminal.sh
. "$(dirname "$0")/../../tests/proof/terminal.sh"

PATIENCE=10
need varscope tmux python3
export VARSCOPE_STORE=${PICTURES_STORE:-$WORK/store.db} LC_ALL=C.UTF-8
unset NO_COLOR VARSCOPE_GLYPHS
pictures=$VARSCOPE_SOURCE/doc/pictures

# take NAME PATTERN KEY...: once the keys have brought that onto the screen, and its analysis has had time.
take() {
    terminal send-keys "${@:3}"
    terminal_wait "$2"
    sleep 1.5
    terminal_text -e -N | python3 "$pictures/draw.py" >"$pictures/$1.svg"
}

[ -e "$VARSCOPE_STORE" ] || varscope run --batch --budget 35s "$VARSCOPE_SOURCE/data/examples/tour.yaml" >/dev/null
terminal_start varscope
terminal_wait gzip-old
take campaign 'gzip-new ─' Home Down
terminal_text | sed 's/^./    &/' >"$WORK/screen"
sed -i -e "/^     varscope  tour/,/q quit/{/q quit/r $WORK/screen" -e 'd}' "$VARSCOPE_SOURCE/README"

terminal resize-window -x 120 -y 40
take benchmark 'ECDF' Down Down 2
take predict 'typically' Down Down 4
terminal resize-window -x 100 -y 30
take compare 'in lockstep' 1 Home 3
