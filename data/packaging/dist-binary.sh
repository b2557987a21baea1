#!/usr/bin/env bash
# dist-binary.sh TREE PREFIX VERSION, in the build folder: makes the binary tarball from an installed tree and this
# Debian's libraries. src/base/bundle.h names its parts.
set -euo pipefail
umask 022
tree=$1 prefix=$2
name=varscope-$3-linux-$(uname -m)
lib=$tree/lib/varscope licences=$tree/share/doc/varscope/licences

fail() {
    echo "make dist-binary: $*" >&2
    exit 1
}

# find_library NAME: its path on this machine.
find_library() {
    /sbin/ldconfig -p | awk -v name="$1" -v kind="$(gcc -print-multiarch)" \
        '$1 == name && index($NF, kind) && !found { print $NF; found = 1 } END { exit !found }' ||
        fail "$1 is missing; ./bootstrap installs it"
}

# package_of FILE. dpkg may know it under /lib or under /usr/lib.
package_of() {
    local path
    path=$(realpath "$1")
    { dpkg-query --search "$path" 2>/dev/null || dpkg-query --search "${path#/usr}"; } | sed 's/: .*//' ||
        fail "$1 is in no package, so its licence is unknown"
}

command -v dpkg-query >/dev/null || fail "it takes the libraries and their licences from Debian or Ubuntu"
[[ -x $tree/bin/varscope && -d $tree/share/doc/varscope ]] || fail "configure with no folder but --prefix"

mkdir -p "$lib" "$licences" "$tree/share/varscope/terminfo/x"
mv "$tree/bin/varscope" "$lib/program"
install -s varscope-launcher "$tree/bin/varscope"
sed -i "s|$prefix/\(share\|libexec\)/|PREFIX/\1/|g" "$tree"/share/man/man?/*

# The first two are loaded on demand. The others are for the machine's own modules that look up users, which must not
# mix parts of two C libraries.
wanted=()
for library in libxgboost.so.0 libsvm.so.3 libdl.so.2 libpthread.so.0 libresolv.so.2 librt.so.1 libutil.so.1; do
    wanted+=("$(find_library "$library")")
done
mapfile -t libraries < <({
    printf '%s\n' "${wanted[@]}"
    env -u LD_LIBRARY_PATH -u LD_PRELOAD ldd "$lib/program" "${wanted[@]}" | awk '$2 == "=>" { print $3 }'
} | sort -u)
install -m 644 "${libraries[@]}" "$lib"
install "$(ldd "$lib/program" | awk '$1 ~ /^\// { print $1 }')" "$lib/varscope"
terminfo=$(infocmp -1 xterm-256color | sed -n '1s/.*from file: //p')
install -m 644 "$terminfo" "$tree/share/varscope/terminfo/x"

# The helpers hold the static C library and libpfm4, of the same sources as the shared ones.
{
    echo "varscope is under the GNU GPL, version 3. It is bundled with unchanged files of these packages. Each one's terms"
    echo "are in the file of its name, and \`apt-get source SOURCE=VERSION\` fetches its source."
    echo
    grep PRETTY_NAME /etc/os-release | cut -d '"' -f 2
    for file in "${libraries[@]}" "$terminfo"; do package_of "$file"; done | sort -u | while read -r package; do
        install -m 644 "/usr/share/doc/${package%:*}/copyright" "$licences/${package%:*}"
        dpkg-query --show --showformat '  ${Package}: ${source:Package}=${source:Version}\n' "$package"
    done
} >"$licences/README"
cp -rL /usr/share/common-licenses "$licences"
install -m 644 "$(dirname "$0")/../../COPYING" "$tree"

"$tree/bin/varscope" --version >/dev/null
tar -C "$tree" --transform "s|^\.|$name|S" --owner=0 --group=0 --numeric-owner --sort=name -cJf "$name.tar.xz" .
echo "$PWD/$name.tar.xz: $(($(stat -c %s "$name.tar.xz") / 1000000)) MB"
