# Shared by the proofs that run in minimal Debians. They need root, debootstrap and the mirror that this machine's apt
# uses. With ROOTS=FOLDER the systems and their builds are kept there, and used again the next time.
# shellcheck shell=bash
# shellcheck source=tests/proof/terminal.sh
. "$(dirname "${BASH_SOURCE[0]}")/terminal.sh"

[ "$(id -u)" = 0 ] || fail "debootstrap needs root"
need debootstrap tmux git unshare
ROOTS=${ROOTS:-$WORK}
mkdir -p "$ROOTS"
NEWCOMER=1500

# in_root COMMAND...: in $root, as an ordinary user with next to no environment. The mounts and the processes end with
# their namespaces.
in_root() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        mount -t proc proc "$0/proc"
        "$@" || exit # no exec: only a process that stays root is killed with its parent' "$root" env -i HOME=/home/newcomer PATH=/usr/bin:/bin LANG=C.UTF-8 TERM="${TERM:-dumb}" \
        ${CFLAGS:+"CFLAGS=$CFLAGS"} unshare --root "$root" --wd /home/newcomer --setuid "$NEWCOMER" --setgid "$NEWCOMER" "$@"
}
export -f in_root
export root NEWCOMER

# use_bare RELEASE: sets $root to a system that holds nothing but Debian's essential packages and apt.
use_bare() {
    local mirror
    root=$ROOTS/$1-bare
    [ ! -d "$root/home/newcomer" ] || return 0
    # shellcheck disable=SC2016 # apt's own syntax
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [ -n "$mirror" ] || fail "apt knows no Debian mirror here; run apt-get update"
    rm -rf --one-file-system "$root"
    unshare --mount debootstrap --variant=minbase "$1" "$root" "$mirror" >"$WORK/log" 2>&1 || fail "$(tail "$WORK/log")"
    rm -f "$root"/var/cache/apt/archives/*.deb
    chroot "$root" useradd --create-home --uid "$NEWCOMER" newcomer
}

# use_builder RELEASE: a copy of that with sudo, and the committed source in ~/varscope. Unchanged files keep their times.
use_builder() {
    local builder=$ROOTS/$1
    if [ ! -e "$builder/etc/sudoers.d/newcomer" ]; then
        use_bare "$1"
        rm -rf --one-file-system "$builder"
        cp -a "$root" "$builder"
        echo force-unsafe-io >"$builder/etc/dpkg/dpkg.cfg.d/quick"
        chroot "$builder" sh -c 'apt-get update && apt-get install -y sudo' >"$WORK/log" 2>&1 || fail "$(tail "$WORK/log")"
        printf 'Defaults !fqdn\nnewcomer ALL=(ALL) NOPASSWD: ALL\n' >"$builder/etc/sudoers.d/newcomer"
    fi
    root=$builder
    mkdir -p "$root/home/newcomer/varscope"
    GIT_INDEX_FILE=$root/source-index git -C "$VARSCOPE_SOURCE" -c core.checkStat=minimal -c core.trustCtime=false \
        --work-tree "$root/home/newcomer/varscope" read-tree --reset -u HEAD
    chown -R "$NEWCOMER:$NEWCOMER" "$root/home/newcomer"
}

# in_source SHELL_LINE
in_source() {
    in_root sh -ec "cd varscope; $1"
}
export -f in_source

UNPACKED='any folder/tools'

# unpack_tarball FILE: into the emptied home folder in $root, with a link ./varscope.
unpack_tarball() {
    local home=$root/home/newcomer
    rm -rf --one-file-system "$home"
    mkdir -p "$home/$UNPACKED"
    tar -C "$home/$UNPACKED" --strip-components=1 -xf "$1"
    ln -s "$UNPACKED/bin/varscope" "$home"
    chown "$NEWCOMER" "$home"
}

# expect JQ_CONDITION ARGUMENT...
expect() {
    in_root ./varscope "${@:2}" --json >"$WORK/out" || fail "varscope ${*:2}"
    [ "$(jq "$1" "$WORK/out")" = true ] || fail "$1 does not hold after varscope ${*:2}"
    echo "ok: varscope ${*:2}"
}

# What needs each bundled part, and no other program.
use_tarball() {
    local runs=$UNPACKED/share/varscope/calibration/runs.csv.xz
    expect '[.series[] | select(.metric == "time") | .n] == [10, 10] and .comparisons[0].lockstep.rounds > 0' \
        run --name two --runs 10 --lockstep 'varscope-workload euclid' 'varscope-workload sieve'
    expect '.predictions | length == 2 and all(.quantiles | length == 199)' predict two
    expect 'any(.results[]; .model == "xgboost" and .ks < 1)' \
        study distribution "$runs" --models xgboost+pearson --folds 2 --repeats 1
}
