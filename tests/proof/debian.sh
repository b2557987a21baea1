#!/usr/bin/env bash
# Proves the README's two commands on the committed source, as an ordinary user with sudo, in a minimal Debian 12.
# Needs root, debootstrap and tmux, and the Debian mirror that this machine's apt uses.
# With DEBIAN_ROOT=FOLDER the system is kept there, and used again the next time.
set -euo pipefail
# shellcheck source=tests/proof/terminal.sh
. "$(dirname "$0")/terminal.sh"

[ "$(id -u)" = 0 ] || fail "debootstrap needs root"
need debootstrap tmux git unshare
export root=${DEBIAN_ROOT:-$WORK/debian}

# as_newcomer SHELL_LINE. The mounts and the processes end with their namespaces.
as_newcomer() {
    # shellcheck disable=SC2016 # for the inner shell
    unshare --mount --pid --fork --kill-child sh -ec '
        mount --rbind /dev "$0/dev"
        mount --rbind /sys "$0/sys"
        mount -t proc proc "$0/proc"
        exec chroot "$0" setpriv --reuid=newcomer --regid=newcomer --init-groups --reset-env \
            env LANG=C.UTF-8 sh -c "cd && $1"' "$root" "$1"
}
export -f as_newcomer

make_system() {
    local mirror
    # shellcheck disable=SC2016 # apt's own syntax
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    [ -n "$mirror" ] || fail "apt knows no Debian mirror here; run apt-get update"
    unshare --mount debootstrap --variant=minbase --include=sudo bookworm "$root" "$mirror" >"$WORK/log" 2>&1 ||
        fail "$(tail "$WORK/log")"
    chroot "$root" useradd --create-home newcomer
    printf 'Defaults !fqdn\nnewcomer ALL=(ALL) NOPASSWD: ALL\n' >"$root/etc/sudoers.d/newcomer"
}

step "A minimal Debian 12"
[ -e "$root/etc/sudoers.d/newcomer" ] || make_system
echo "$(chroot "$root" dpkg-query -W | wc -l) packages"
as_newcomer 'rm -rf varscope .local'
git -C "$VARSCOPE_SOURCE" archive --prefix=varscope/ HEAD | as_newcomer 'tar -x'

step "./bootstrap run"
terminal_start bash -c 'as_newcomer "cd varscope && ./bootstrap run"'
PATIENCE=1800 terminal_wait 'gzip-1 .* ms'
terminal_text
terminal_stop

step "./bootstrap check"
as_newcomer 'cd varscope && ./bootstrap check'

step "Done"
