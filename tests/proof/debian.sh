#!/usr/bin/env bash
# Proves the README's two commands on the committed source, as an ordinary user with sudo, in each minimal Debian of
# RELEASES: by default 11 and 13. CFLAGS is passed on.
set -euo pipefail
# shellcheck source=tests/proof/roots.sh
. "$(dirname "$0")/roots.sh"

for release in ${RELEASES:-bullseye trixie}; do
    step "A minimal $release"
    use_builder "$release"
    in_root rm -rf .local

    step "./bootstrap run"
    in_source ./bootstrap >"$root/build.log" 2>&1 || fail "$(tail -n 30 "$root/build.log")"
    ! grep -E '\.[ch]:[0-9:]+ warning' "$root/build.log" || fail "the build gave warnings"
    terminal_start bash -c 'in_source "./bootstrap run"'
    terminal_wait 'gzip.* ms'
    terminal_text
    terminal_stop

    step "./bootstrap check"
    in_source './bootstrap check'
done
step "Done"
