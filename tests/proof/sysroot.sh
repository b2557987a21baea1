#!/usr/bin/env bash
# Checks varscope against the glibc 2.28 and Linux 4.18 of SYSROOT: builds the source with those headers and that
# library, and runs the tarball of `make proof-packages` where there is nothing else, without the later system calls.
set -euo pipefail
# shellcheck source=tests/proof/roots.sh
. "$(dirname "$0")/roots.sh"

need gcc jq strace
[ -e "${SYSROOT:-}/lib64/libc-2.28.so" ] || fail "set SYSROOT to a glibc 2.28; doc/contributing.md says how to get one"

step "The source"
# The other libraries are this machine's, and only their own headers are in view.
others=$ROOTS/sysroot-build/others
rm -rf "$others"
mkdir -p "$others"
ln -s /usr/include/{archive.h,csv.h,curses.h,gsl,ncurses_dll.h,perfmon,sqlite3.h,unctrl.h,yaml.h} "$others"
for library in archive.so csv.so glib-2.0.so gsl.so gslcblas.so json-c.so ncursesw.so pfm.a sqlite3.so tinfo.so yaml.so; do
    ln -s "$(realpath "$(gcc -print-file-name="lib$library")")" "$others/lib$library"
done
(
    cd "$others/.."
    # This gcc's own unwinder, which static programs take in, wants a function of a later glibc.
    linker="-L$others -L$SYSROOT/usr/lib64 -Wl,--allow-shlib-undefined,--defsym=_dl_find_object=0"
    [ -e Makefile ] || "$VARSCOPE_SOURCE/configure" --quiet --enable-werror CFLAGS=-O0 CPPFLAGS="-isystem $others" \
        CC="gcc --sysroot=$SYSROOT -B$SYSROOT/usr/lib64" LDFLAGS="$linker"
    make -s -j "$(nproc)" varscope varscope-runner varscope-workload varscope-launcher
    newest=$(objdump -T varscope | grep -o 'GLIBC_[0-9.]*' | sort -V | tail -n 1)
    [ "$(printf '%s\n' "$newest" GLIBC_2.28 | sort -V | tail -n 1)" = GLIBC_2.28 ] || fail "it needs $newest"
    echo "ok: it needs $newest"
)

step "The tarball, with no shell, no terminal descriptions and only the sysroot's locale"
tarball=$(echo "$PWD"/varscope-*-linux-x86_64.tar.xz)
[ -e "$tarball" ] || fail "run make proof-packages first"
root=$WORK/root
mkdir -p "$root"/{dev,proc,sys,tmp,usr/lib/locale}
chmod 1777 "$root/tmp"
cp -aL "$SYSROOT/lib64" "$root"
cp -a "$SYSROOT/usr/lib/locale/C.utf8" "$root/usr/lib/locale"
unpack_tarball "$tarball"

later=$(comm -13 <(grep -o '__NR_\w*' "$SYSROOT/usr/include/asm/unistd_64.h" | sort -u) \
    <({ echo '#include <asm/unistd.h>' | gcc -E -dM - | awk '$2 ~ /^__NR_/ && $3 > 334 { print $2 }'; } | sort -u))
# shellcheck disable=SC2086 # a list of words
later=$(printf '?%s,' ${later//__NR_/})
export -f expect use_tarball fail
export WORK UNPACKED
strace --follow-forks --seccomp-bpf --quiet=all --signal=none --output="$WORK/refused" --trace="${later%,}" \
    --inject="${later%,}:error=ENOSYS" bash -ec use_tarball
echo "ok: without $(grep -oE '[a-z_0-9]+\(' "$WORK/refused" | sort -u | tr -d '(' | paste -sd ' ')"

terminal_start bash -c 'in_root ./varscope run --runs 20 "varscope-workload euclid"'
terminal_wait ' done '
terminal_wait '[⣀⡀⢀⡇⢸]'
terminal_text
step "Done"
