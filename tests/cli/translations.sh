# Every catalogue in po/: complete, in use, without effect on files, and short enough for 80x24.
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

export TEXTDOMAIN=varscope TEXTDOMAINDIR=$VARSCOPE_BUILD/po
LANGUAGES=$(basename -s .po "$VARSCOPE_SOURCE"/po/*.po)

# From version 2.39 glibc ignores LANGUAGE in C.UTF-8, so the tests use that locale under another name.
export LOCPATH=$VARSCOPE_BUILD/tests/locales
mkdir -p "$LOCPATH"
ln -sfT "$(find /usr/lib/locale -maxdepth 1 -iname 'C.UTF*8' -print -quit)" "$LOCPATH/en_US.UTF-8"
{ export LC_ALL=en_US.UTF-8; } 2>/dev/null # this shell itself does not look there

import_runs() {
    {
        echo benchmark,time_ms
        for run in $(seq 40); do
            printf 'steady,100.%d\nsplit,%d.5\nrising,%d\n' $((run * 7 % 10)) $((200 + run % 2 * 50 + run % 7)) $((50 + run))
        done
    } >runs.csv
    varscope import runs.csv >/dev/null
}

test_catalogues_are_complete() {
    MAKEFLAGS='' make -s -C "$VARSCOPE_BUILD" pot POT="$SCRATCH/all.pot"
    [ "$(grep -c '^msgid' all.pot)" -gt 1000 ] || fail "too few messages were found"
    for language in $LANGUAGES; do
        msgcmp "$VARSCOPE_SOURCE/po/$language.po" all.pot
    done
}

test_commands_speak_the_language_with_its_plurals() {
    local one='%zu row has no time.' many='%zu rows have no time.' form forms
    for language in $LANGUAGES; do
        export LANGUAGE=$language
        expect_status 0 varscope --help
        expect_text out "$(gettext 'Say whether B is slower than A')"
        expect_no_text out 'Say whether B is slower than A'
        forms=()
        printf 'benchmark,time_ms\n%s,1\n' "$language" >gaps.csv
        for count in 1 2; do
            echo "$language," >>gaps.csv
            form=$(ngettext "$one" "$many" "$count")
            varscope import gaps.csv --name "$language$count" >out 2>&1
            varscope report "$language$count" 2>&1 | tr -s '\n ' ' ' >>out
            expect_text out "${form/\%zu/$count}"
            expect_no_text out 'no time'
            forms+=("$form")
        done
        [ "${forms[0]}" != "${forms[1]}" ] || fail "$language has one form for 1 and for 2"
    done
}

write_files() {
    mkdir "$1"
    for command in status report 'compare steady split' predict; do
        # shellcheck disable=SC2086 # the command has arguments
        varscope $command --json >"$1/${command%% *}.json"
    done
    for format in csv json go markdown html; do
        varscope export --format "$format" --output "$1/export.$format" >/dev/null
    done
}

test_json_and_files_are_the_same_in_every_language() {
    export ASAN_OPTIONS=detect_leaks=0 # glibc leaks its copy of LOCPATH
    import_runs
    write_files english
    for language in $LANGUAGES; do
        LANGUAGE=$language write_files "$language"
        diff -r english "$language"
    done
}

# Tables show their titles in capitals.
shows_title() {
    in_tmux capture-pane -p >screen && grep -qiF -- " $1" screen
}

# expect_screen KEY MESSAGE [COLUMN]...: the message tells that the key's screen has been drawn.
expect_screen() {
    local tabs=(Campaign Benchmark Compare Predict Source Models System History) title
    in_tmux send-keys "$1"
    (wait_for shows "$(gettext "$2")") || fail "$(cat screen)"
    shift 2
    wait_for shows "q $(gettext quit)"
    sed -n 2p screen >tab_row
    for title in "${tabs[@]}"; do
        expect_text tab_row " $(gettext "$title")"
    done
    tail -n 1 screen >keys
    expect_text keys "? $(gettext help)"
    expect_text keys "q $(gettext quit)"
    for title; do
        (wait_for shows_title "$(gettext "$title")") || fail "'$title' is not on:"$'\n'"$(cat screen)"
    done
}

test_every_screen_fits_80_by_24() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    import_runs
    in_tmux start-server \; set-option -g exit-empty off
    for language in $LANGUAGES; do
        export LANGUAGE=$language
        in_tmux new-session -d -x 80 -y 24 "exec env TERM=screen-256color LANGUAGE=$language varscope"
        wait_for shows steady
        expect_screen 1 'none found' Benchmark Runs Median RCIW Shape Verdict
        expect_screen c Campaign State Runs Started
        expect_screen 2 'Run order' Histogram ECDF
        expect_screen 3 'There is nothing to compare'
        in_tmux send-keys b
        wait_for shows "$(gettext 'Its own benchmarks')"
        expect_screen Enter 'Shift at each quantile' Benchmark Change '99% interval' Verdict
        expect_screen 4 '90% ranges' Density Error Similar
        expect_screen 5 'Which Go benchmarks are broken, or will be unstable?'
        expect_screen 6 'What would many runs look like, judging by a few?' Question Data Candidates Result
        expect_screen 7 'check again'
        expect_screen 8 Level Newest Campaigns
        in_tmux kill-session
    done
}

run_tests
