#!/usr/bin/env bash
# Measures on an emulated ARM machine that has Debian's kernel and BusyBox and nothing else, from the tarball of
# `make proof-packages`. A stand-in for ssh boots it. qemu-user would not do: it lacks the runner's kind of clone(2).
set -euo pipefail
# shellcheck source=tests/proof/roots.sh
. "$(dirname "$0")/roots.sh"

need cpio jq qemu-system-aarch64
tarball=$(echo "$PWD"/varscope-*-linux-x86_64.tar.xz)
[ -e "$tarball" ] || fail "run make proof-packages first"
machine=$ROOTS/arm

make_machine() {
    use_builder bookworm
    # shellcheck disable=SC2016 # for the inner shell
    in_root sh -ec 'rm -f ./*.deb; apt-get download -qq busybox-static:arm64 \
        $(apt-cache depends linux-image-cloud-arm64:arm64 | sed -n "s/.*Depends: //p")'
    mkdir -p "$machine"/files/{bin,dev,modules,proc,root,sys,tmp}
    for package in "$root"/home/newcomer/*.deb; do dpkg-deb --extract "$package" "$WORK/unpacked"; done
    cp "$WORK/unpacked/bin/busybox" "$machine/files/bin"
    find "$WORK/unpacked" -name 'virtio*.ko' -exec cp -t "$machine/files/modules" {} +
    cat >"$machine/files/init" <<'INIT'
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc proc /proc && mount -t sysfs sys /sys && mount -t devtmpfs dev /dev
for module in virtio virtio_ring virtio_mmio virtio_console; do insmod /modules/$module.ko; done
until [ -e /dev/vport0p1 ] && command exec 3<>/dev/vport0p1; do sleep 0.1; done
HOME=/root PATH=/bin sh <&3 >&3
poweroff -f
INIT
    chmod +x "$machine/files/init"
    (cd "$machine/files" && find . | cpio --quiet --create --format=newc) >"$machine/initrd"
    cp "$WORK"/unpacked/boot/vmlinuz-* "$machine/kernel"
}

step "An ARM machine"
[ -e "$machine/kernel" ] || make_machine
cd "$WORK"
mkdir bin varscope
tar -C varscope --strip-components=1 -xf "$tarball"
cat >bin/ssh <<SCRIPT
#!/bin/sh
exec qemu-system-aarch64 -machine virt -cpu cortex-a53 -m 256 -nodefaults -display none -no-reboot \\
    -kernel '$machine/kernel' -initrd '$machine/initrd' -append 'quiet panic=-1 cryptomgr.notests' \\
    -serial 'file:$machine/console' -device virtio-serial-device -chardev stdio,id=link,signal=off \\
    -device virtserialport,chardev=link
SCRIPT
chmod +x bin/ssh
cat >arm.yaml <<'YAML'
runs: 10
lockstep: true
cwd: "scratch:"
setup: test "$(uname -m)" = aarch64
systems: [{name: arm, ssh: arm, patience: 5m, retries: 0}]
benchmarks:
  - command: varscope-workload euclid
  - command: varscope-workload sieve
YAML

step "A campaign on it"
PATH=$WORK/bin:$PATH VARSCOPE_STORE=$WORK/store.db varscope/bin/varscope run --json arm.yaml >out || fail "$(cat "$machine/console")"
[ "$(jq '[.series[] | select(.metric == "time") | [.n, .failed]] == [[10, 0], [10, 0]]' out)" = true ] || fail "$(cat out)"
VARSCOPE_STORE=$WORK/store.db varscope/bin/varscope report
step "Done"
