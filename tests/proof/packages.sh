#!/usr/bin/env bash
# Makes both packages from the committed source in a minimal Debian 12, and leaves them in this folder. Then checks
# the Debian package with lintian, and uses the tarball as an ordinary user in a bare Debian 11 and 13.
set -euo pipefail
# shellcheck source=tests/proof/roots.sh
. "$(dirname "$0")/roots.sh"

need jq lintian
MOST_BYTES=25000000

step "./bootstrap arm && make dist-binary deb"
use_builder bookworm
build=$root/home/newcomer/varscope/build
rm -f "$build"/varscope-*.tar.xz "$build"/varscope_*.deb
in_source './bootstrap arm && make dist-binary deb' >"$root/build.log" 2>&1 || fail "$(tail -n 30 "$root/build.log")"
tarball=$(echo "$build"/varscope-*.tar.xz)
cp "$tarball" "$build"/varscope_*.deb .
echo "The tarball has $(stat -c %s "$tarball") bytes"
[ "$(stat -c %s "$tarball")" -lt "$MOST_BYTES" ] || fail "that is too large"

step "lintian"
lintian --allow-root --fail-on error "$build"/varscope_*.deb

for release in ${RELEASES:-bullseye trixie}; do
    step "The tarball in a bare $release"
    use_bare "$release"
    unpack_tarball "$tarball"
    use_tarball

    terminal_start bash -c "in_root ./varscope run '$UNPACKED/share/varscope/examples/tour.yaml' --runs 10"
    terminal_wait ' done '
    terminal_wait 'predicted from the first'
    terminal_text
    terminal_stop
    expect '[.series[] | select(.metric == "time")] | length >= 7 and all(.n == 10 and .failed == 0)' report tour

    # Nothing may differ but what varscope sets for every benchmark.
    mine=(env LD_LIBRARY_PATH=/nowhere LD_PRELOAD=libm.so.6 'BASH_FUNC_module%%=() { :; }')
    in_root "${mine[@]}" ./varscope run --batch --runs 1 --output /home/newcomer/environment env >/dev/null
    diff <(in_root "${mine[@]}" env | grep -v ^PATH= | sort) \
        <(grep -vE '^(PATH|PWD|VARSCOPE_SCRATCH)=' "$root/home/newcomer/environment" | sort) || fail "the environment differs"
    echo "ok: a benchmark's environment is the user's"
done

step "calibrate on the last of those, through a stand-in for ssh"
mkdir "$WORK/bin" "$WORK/here"
printf '#!/bin/bash\nin_root /bin/sh\n' >"$WORK/bin/ssh"
chmod +x "$WORK/bin/ssh"
tar -C "$WORK/here" --strip-components=1 -xf "$tarball"
export PATH=$WORK/bin:$WORK/here/bin:$PATH VARSCOPE_STORE=$WORK/store.db
varscope calibrate --ssh far --runs "${CALIBRATION_RUNS:-20}" --json >/dev/null || fail "varscope calibrate"
# Such a system has no xz.
failed=$(varscope report calibration --json | jq -c '[.series[] | select(.metric == "time" and .n == 0) | .benchmark]') || true
[ "$failed" = '["xz","unxz"]' ] || fail "these have no runs: $failed"
step "Done"
