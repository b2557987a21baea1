#!/usr/bin/env bash
# Installs the committed source twice, from its release tarball with gcc and from a clone with clang, deletes the source,
# and uses each installation as an ordinary user. CFLAGS is passed on; -O0 is quicker.
set -euo pipefail
# shellcheck source=tests/proof/terminal.sh
. "$(dirname "$0")/terminal.sh"

need gcc clang git go jq tmux
chmod 755 "$WORK"
cd "$WORK"

# build_and_install SOURCE PREFIX COMPILER
build_and_install() {
    (cd "$1" && ./configure --quiet --enable-werror --prefix="$2" CC="$3" && make -s -j "$(nproc)" && make -s install) >log 2>&1 ||
        fail "$(tail -n 30 log)"
    ! grep -i 'warning' log || fail "the build with $3 gave warnings"
    rm -rf "$1"
}

# Runs varscope from $prefix, with nothing of this environment. Root's place is taken by nobody.
become_user() {
    local home=$prefix-home
    user=(env -i --chdir="$home" HOME="$home" PATH="$prefix/bin:$(dirname "$(command -v go)"):/usr/bin:/bin"
        LANG=C.UTF-8 TERM=screen-256color)
    mkdir -p "$home/project"
    printf 'module example.org/project\ngo 1.18\n' >"$home/project/go.mod"
    printf 'package project\nimport "testing"\nfunc BenchmarkIdle(b *testing.B) {}\n' >"$home/project/idle_test.go"
    [ "$(id -u)" = 0 ] || return 0
    chown -R nobody "$home"
    user=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups "${user[@]}")
}

# expect JQ_CONDITION ARGUMENT...
expect() {
    "${user[@]}" varscope "${@:2}" --json >out || fail "varscope ${*:2}"
    [ "$(jq "$1" out)" = true ] || fail "$1 does not hold after varscope ${*:2}"
    echo "ok: varscope ${*:2}"
}

use_installation() {
    local prefix=$1 file
    become_user
    for file in man/man1/varscope.1 man/man5/varscope-campaign.5 bash-completion/completions/varscope \
        zsh/site-functions/_varscope varscope/campaign.schema.json doc/varscope/guide/tour.md; do
        "${user[@]}" test -r "$prefix/share/$file" || fail "$file is not installed"
    done

    terminal_start "${user[@]}" varscope run "$prefix/share/varscope/examples/tour.yaml" --runs 10
    terminal_wait ' done '
    terminal_wait 'predicted from the first'
    terminal_stop
    echo "ok: the dashboard, with a prediction"
    expect '[.series[] | select(.metric == "time" and .n == 10 and .failed == 0)] | length == 7' report tour
    expect '.predictions | length == 7 and all(.quantiles | length == 199)' predict tour
    expect '. != null' calibrate --runs "${CALIBRATION_RUNS:-20}"
    expect '[.series[] | select(.metric == "time")] | length > 50 and all(.n > 0 and .failed == 0)' report calibration
    expect '.benchmarks | length == 1 and .[0].p_unstable > 0' scan project

    mv "$prefix" "$prefix-moved"
    user+=(env PATH="$prefix-moved/bin:/usr/bin:/bin")
    expect '.series[0].n == 2' run --runs 2 'varscope-workload euclid'
}

step "A clone, and its release tarball"
git clone -q "file://$VARSCOPE_SOURCE" clone
(cd clone && autoreconf --install && mkdir release && cd release && ../configure && make dist) >log 2>&1 || fail "$(tail log)"
mkdir tarball
tar -xf clone/release/varscope-*.tar.gz -C tarball --strip-components=1
rm -r clone/release

step "Building the tarball with gcc"
build_and_install tarball "$WORK/from-tarball" gcc
step "Building the clone with clang"
build_and_install clone "$WORK/from-clone" clang
for installed in from-tarball from-clone; do
    step "Using the one $installed"
    use_installation "$WORK/$installed"
done
step "Done"
