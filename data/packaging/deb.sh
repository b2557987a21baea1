#!/usr/bin/env bash
# deb.sh TREE PREFIX VERSION, in the build folder: makes a package for this Debian from an installed tree.
# DEBFULLNAME and DEBEMAIL name its maintainer.
set -euo pipefail
umask 022
tree=$1 prefix=$2 version=$3
maintainer="${DEBFULLNAME:-The varscope project} <${DEBEMAIL:-varscope@example.org}>"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
root=$work/debian/varscope doc=$work/debian/varscope/usr/share/doc/varscope

mkdir -p "$root/DEBIAN"
cp -a "$tree" "$root/usr"
mv "$root"/usr/share/zsh/{site-functions,vendor-completions}
sed -i "s|$prefix/\(share\|libexec\)/|/usr/\1/|g" "$root"/usr/share/man/man?/*
install -m 644 "$(dirname "$0")/copyright" "$doc"
printf 'varscope (%s) unstable; urgency=medium\n\n  * See changelog.md.\n\n -- %s  %s\n' "$version" "$maintainer" \
    "$(date -R -d "@${SOURCE_DATE_EPOCH:-$(date +%s)}")" >"$doc/changelog"
gzip -9n "$doc/changelog" "$root"/usr/share/man/man?/*
mkdir -p "$root/usr/share/lintian/overrides"
cat >"$root/usr/share/lintian/overrides/varscope" <<TEXT
# The runner and the workloads are copied to other machines, which may have another C library.
varscope: statically-linked-binary *usr/libexec/varscope/varscope-*
TEXT

touch "$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O "$root/usr/bin/varscope" | sed 's/^shlibs:Depends=//')
architecture=$(dpkg --print-architecture)
# shellcheck disable=SC2016 # dpkg's own syntax
sources=$(dpkg-query --show --showformat '${source:Package} (= ${source:Version}), ' {libc6-dev,libpfm4-dev}:"$architecture")
cat >"$root/DEBIAN/control" <<TEXT
Package: varscope
Version: $version
Architecture: $architecture
Maintainer: $maintainer
Installed-Size: $(du -sk --apparent-size "$root/usr" | cut -f 1)
Depends: $depends
Recommends: libxgboost0, libsvm3
Suggests: git, golang-go, openssh-client
Built-Using: ${sources%, }
Section: devel
Priority: optional
Description: measure, compare and predict the run times of benchmarks
 varscope measures commands and Go benchmarks, draws each one's distribution
 live in the terminal, says whether the result can be trusted, and predicts
 what has not been measured.
TEXT
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)
dpkg-deb --root-owner-group --build "$root" "$PWD/varscope_${version}_$architecture.deb"
