# The dashboard in a real tmux.
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

import_runs() {
    {
        echo benchmark,time_ms
        for run in $(seq 40); do
            printf 'plain,%d\n圧縮テスト,%d\n\033]2;hijacked\a,%d\n' $((100 + run * 7 % 10)) $((200 + run * 3 % 7)) "$run"
        done
    } >runs.csv
    varscope import runs.csv >/dev/null
}

# Starts an interactive shell in tmux.
open_shell() {
    command -v tmux >/dev/null || skip "tmux is not installed"
    trap 'in_tmux kill-server 2>/dev/null || true' EXIT
    unset NO_COLOR
    in_tmux new-session -d -x 80 -y 24 'ulimit -c 0; exec env TERM=screen-256color PS1=ready: sh -i'
    wait_for shows ready:
}

# open_dashboard [NAME=VALUE]...: leaves its process id in the file pid.
open_dashboard() {
    in_tmux send-keys "stty -g >before; env $* sh -c 'echo \$\$ >pid; exec varscope'" Enter
    wait_for shows "q quit"
}

terminal_is() {
    [ "$(in_tmux display -p '#{alternate_on}#{mouse_any_flag}#{cursor_flag}')" = "$1" ]
}

expect_restored() {
    wait_for terminal_is 001
    rm -f after
    in_tmux send-keys 'stty -g >after' Enter
    wait_for test -s after
    cmp before after
}

has_ended() {
    ! grep -qs '^State:.[^Z]' "/proc/$(cat pid)/status"
}

test_from_a_typed_command_to_a_prediction() {
    open_shell
    open_dashboard
    in_tmux send-keys n 'sleep 0.01' Enter
    wait_for shows "predicted from the first 10"
    in_tmux send-keys q
    expect_restored
    wait_for shows "sleep 0.01" # the summary
}

test_two_files_open_as_a_comparison() {
    printf '%s\n' 1 1 1 1 1 >old.txt
    printf '%s\n' 3 3 3 3 3 >new.txt
    open_shell
    in_tmux send-keys 'varscope old.txt new.txt' Enter
    wait_for shows "q quit"
    in_tmux send-keys 3
    wait_for shows "new is 3.00 times slower than old"
}

test_resizing() {
    import_runs
    open_shell
    open_dashboard
    in_tmux resize-window -x 160 -y 48
    wait_for shows "Run order"
    in_tmux resize-window -x 30 -y 8
    wait_for shows "Window too small"
    in_tmux resize-window -x 80 -y 24
    wait_for shows "q quit"
}

test_the_summary_has_no_remains_of_the_dashboard() {
    import_runs
    open_shell
    in_tmux set-option -g -w alternate-screen off # the worst case: it is drawn over the shell
    open_dashboard
    in_tmux resize-window -x 160 -y 48
    wait_for shows "Run order"
    in_tmux send-keys q
    wait_for shows "Plots and figures"
    expect_no_text screen '│'
    grep -q '^runs ' screen || fail "the summary does not start a line"
}

test_hostile_and_wide_names_and_the_mouse() {
    import_runs
    open_shell
    open_dashboard
    wait_for shows "~ drifting"
    expect_text screen '\x1b]2;'
    [ "$(in_tmux display -p '#{pane_title}')" != hijacked ] || fail "a name set the title"
    expect_equal "$(grep -m1 圧縮 screen | sed 's/ 40 .*//' | wc -L)" "$(grep -m1 plain screen | sed 's/ 40 .*//' | wc -L)"
    in_tmux send-keys -l $'\033[M %&\033[M#%&' # a click at column 5, row 6
    wait_for shows "─ 圧縮テスト ─"
    in_tmux send-keys -l $'\033[M`%&' # the wheel, up
    wait_for shows "─ plain ─"
}

test_the_c_locale_and_no_color() {
    import_runs
    open_shell
    open_dashboard LC_ALL=C NO_COLOR=1
    wait_for shows "*** measured"
    ! LC_ALL=C grep -n '[^ -~]' screen || fail "the screen is not ASCII"
    in_tmux capture-pane -pe >styled
    expect_text styled '7m'
    ! grep -E $'\033\\[([0-9]+;)*[34][0-8][;m]' styled || fail "the screen has colours"
}

test_every_way_out_restores_the_terminal() {
    open_shell
    for way in q C-c TERM HUP ABRT; do
        open_dashboard
        terminal_is 110 || fail "the dashboard did not take the terminal"
        case $way in
        q | C-c) in_tmux send-keys "$way" ;;
        *) kill -"$way" "$(cat pid)" ;;
        esac
        wait_for has_ended
        expect_restored
    done
}

test_suspending_and_coming_back() {
    open_shell
    open_dashboard
    in_tmux send-keys C-z
    expect_restored
    in_tmux send-keys fg Enter
    wait_for terminal_is 110
    in_tmux send-keys '?'
    wait_for shows "On this screen"
}

test_a_vanished_terminal_ends_it() {
    open_shell
    # In a session of its own it gets no SIGHUP.
    open_dashboard setsid -w
    in_tmux kill-server
    wait_for has_ended
}

test_an_unknown_terminal_gets_a_dashboard() {
    open_shell
    # A failed newterm leaks inside ncurses.
    in_tmux send-keys 'ASAN_OPTIONS=detect_leaks=0 TERM=no-such-type varscope; echo status=$?' Enter
    wait_for shows 'Nothing has been measured yet'
    in_tmux send-keys q
    wait_for shows status=0
}

test_advice_is_not_cut_off() {
    { echo time_ms; seq 60 | awk '{ print ($1 <= 30 ? 28 : 14) + $1 * 7 % 10 / 10 }'; } | varscope import - >/dev/null
    open_shell
    open_dashboard
    local screen
    for screen in 1 2; do
        in_tmux send-keys $screen
        wait_for shows "$([ $screen = 1 ] && echo BENCHMARK || echo Histogram)"
        wait_for shows 'at run 31'
        ! grep -A 3 'at run 31' screen | grep -q '…$' || fail "$(cat screen)"
    done
}

test_a_pager_gets_the_width_of_the_terminal() {
    import_runs
    open_shell
    in_tmux send-keys 'varscope predict | cat >paged; varscope predict >filed; touch ended' Enter
    wait_for test -e ended
    [[ $(wc -L <paged) -le 80 && $(wc -L <filed) -gt 80 ]] || fail "$(cat paged filed)"
}

test_a_campaign_starts_with_flags_and_gives_its_comment() {
    open_shell
    open_dashboard
    in_tmux send-keys n
    wait_for shows 'New campaign'
    in_tmux send-keys -l -- '-r 5'
    in_tmux send-keys Enter
    in_tmux send-keys -l -- "--param 'n=1,2'"
    in_tmux send-keys Enter
    wait_for shows '--runs 5   --parameter n=1,2'
    in_tmux send-keys 'true {n}' Enter
    wait_for campaign_has true '.state == "done" and .runs == 10'
    wait_for shows '10 runs'
    in_tmux send-keys E
    wait_for shows 'a comment for a pull request'
    in_tmux send-keys Down Enter
    wait_for grep -q Machine true.comment.md
}

run_tests
