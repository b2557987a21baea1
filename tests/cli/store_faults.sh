#!/usr/bin/env bash
# A full disk; a read-only, locked, damaged or newer store; and what others may learn from a store.
# shellcheck disable=SC2016 # the benchmarks' own shells expand these
# shellcheck source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

# Mounts are made in a namespace of this script's own, where that is allowed.
private=(unshare --mount)
[ "$EUID" = 0 ] || private+=(--map-root-user)
if [ -z "$OWN_MOUNTS" ] && "${private[@]}" mount -t tmpfs none /tmp 2>/dev/null; then
    OWN_MOUNTS=1 exec "${private[@]}" bash "$0"
fi

# Moves the store to a disk of its own.
use_small_disk() {
    [ -n "$OWN_MOUNTS" ] || skip "mounting is not allowed"
    mkdir disk
    mount -t tmpfs -o size=8m none disk
    trap 'umount -l "$SCRATCH/disk"' EXIT
    VARSCOPE_STORE=$SCRATCH/disk/store.db
}

fill_disk() {
    cat /dev/zero >>disk/ballast 2>/dev/null || true
}

# Root gives up its right to ignore permissions.
as_user() {
    if [ "$EUID" = 0 ]; then setpriv --bounding-set=-all --inh-caps=-all "$@"; else "$@"; fi
}

# A campaign "c" that has 3 of its 40 runs, and waits in the next for the file "go".
start_campaign() {
    varscope run --detach --name c --runs 40 --warmup 0 --counters none --shell \
        'echo >>count; [ "$(wc -l <count)" -le 3 ] || until [ -e go ]; do sleep 0.02; done' >/dev/null
    wait_for campaign_has c '.runs == 3'
    SUPERVISOR=$(varscope status --json | jq '.campaigns[0].pid')
}

has_ended() {
    ! ps -o stat= -p "$SUPERVISOR" | grep -qv Z
}

stopped_campaign() {
    start_campaign
    varscope stop c >/dev/null
    wait_for has_ended
}

expect_readable() {
    expect_status 0 "$@" varscope report c --json
    expect_json out '.series[0].n >= 3'
}

expect_resumes() {
    touch go
    expect_status 0 "$@" varscope resume c --batch --json
    expect_json out '.series[0] | .n == 40 and .failed == 0'
    expect_equal "$(query 'SELECT count(*), count(DISTINCT round) FROM runs; PRAGMA integrity_check')" $'40|40\nok'
}

test_the_disk_fills_during_a_campaign() {
    use_small_disk
    start_campaign
    fill_disk
    touch go
    wait_for has_ended
    expect_readable
    expect_json out '.campaigns[0].state == "interrupted"'
    expect_status 0 varscope status
    expect_text out 'is full'
    expect_status 3 varscope resume c
    expect_text err 'disk is full'
    rm disk/ballast
    expect_resumes
}

test_a_batch_says_that_the_disk_filled() {
    use_small_disk
    expect_status 3 varscope run --name c --runs 40 --warmup 0 --counters none --shell \
        'echo >>count; [ "$(wc -l <count)" != 4 ] || cat /dev/zero >disk/ballast || true'
    expect_text err 'store.db is full'
    rm disk/ballast
    expect_resumes
}

test_the_disk_is_full_already() {
    use_small_disk
    stopped_campaign
    fill_disk
    expect_readable
    seq 1000 >numbers
    for command in 'run true' 'resume c' 'import numbers' 'import numbers --store disk/new.db'; do
        # shellcheck disable=SC2086
        expect_status 3 varscope $command
        expect_text err 'disk is full'
    done
    rm disk/ballast
    expect_resumes
    expect_status 0 varscope import numbers --store disk/new.db
}

test_an_import_that_fills_the_disk_leaves_nothing() {
    use_small_disk
    stopped_campaign
    head -c 7200000 /dev/zero >disk/ballast
    seq 100000 >numbers
    expect_status 3 varscope import numbers
    expect_text err 'disk is full'
    expect_equal "$(query 'SELECT count(*) FROM campaigns')" 1
    expect_resumes
}

test_a_read_only_disk() {
    use_small_disk
    stopped_campaign
    mount -o remount,ro disk
    expect_readable
    expect_status 3 varscope resume c
    grep -qi read-only err
    mount -o remount,rw disk
    expect_resumes
}

test_a_read_only_store_or_folder() {
    VARSCOPE_STORE=$SCRATCH/kept/store.db
    stopped_campaign
    for paths in kept kept/store.db 'kept kept/store.db'; do
        # shellcheck disable=SC2086
        chmod u-w $paths
        expect_readable as_user
        expect_status 3 as_user varscope resume c
        expect_text err read-only
        # shellcheck disable=SC2086
        chmod u+w $paths
    done
    expect_resumes as_user
}

test_a_read_only_store_of_an_older_format() {
    VARSCOPE_STORE=$SCRATCH/kept/store.db
    mkdir kept
    for paths in kept kept/store.db 'kept kept/store.db'; do
        rm -f kept/*
        xz -dc "$VARSCOPE_SOURCE/tests/fixtures/v1/store.db.xz" | tee before >kept/store.db
        # shellcheck disable=SC2086
        chmod u-w $paths
        expect_status 0 as_user varscope report imported --json
        expect_json out '.series[0] | .n == 6 and .max == 0.019'
        expect_status 3 as_user varscope rename imported other
        expect_text err read-only
        cmp before kept/store.db
        # shellcheck disable=SC2086
        chmod u+w $paths
    done
}

# The campaign waits for as long as it must; tests/unit/store.c has a command that gives up.
test_a_locked_store() {
    start_campaign
    mkfifo orders
    sqlite3 -cmd '.timeout 10000' store.db <orders &
    exec 3>orders
    printf 'BEGIN IMMEDIATE;\n.shell touch locked\n' >&3
    wait_for test -e locked
    touch go
    expect_readable
    expect_json out '.campaigns[0].state == "running"'
    exec 3>&-
    wait
    expect_resumes
}

# As Lustre without its flock option answers, and NFS without its lock daemon.
test_a_file_system_without_locks() {
    cc -shared -fPIC -o no-locks.so -x c - <<'C' || skip "there is no compiler"
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>
int fcntl(int fd, int command, ...) {
    va_list rest;
    va_start(rest, command);
    if (command == F_SETLK || command == F_SETLKW || command == F_OFD_SETLK || command == F_OFD_SETLKW)
        return errno = ENOLCK, -1;
    return syscall(SYS_fcntl, fd, command, va_arg(rest, void *));
}
int fcntl64(int fd, int command, ...) __attribute__((alias("fcntl")));
C
    expect_status 3 env ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD="$PWD/no-locks.so" varscope run --runs 2 true
    expect_text err 'store.db is on a file system without locks'
}

test_a_damaged_store() {
    stopped_campaign
    cp store.db whole
    local page size
    size=$(query 'PRAGMA page_size')
    page=$(query "SELECT rootpage - 1 FROM sqlite_schema WHERE name = 'runs'")
    for damage in 'truncate -s 9000 store.db' "dd if=/dev/zero of=store.db bs=$size seek=$page count=1 conv=notrunc"; do
        $damage
        for command in report resume; do
            expect_status 3 varscope "$command" c
            expect_text err 'the store is damaged; restore a copy'
        done
        rm -f store.db*
        cp whole store.db
    done
    expect_resumes
}

test_a_newer_store_is_left_alone() {
    stopped_campaign
    local version
    version=$(query 'PRAGMA user_version')
    query 'PRAGMA user_version = 999'
    cp store.db before
    expect_status 3 varscope resume c
    expect_text err 'a newer varscope wrote this store'
    cmp before store.db
    query "PRAGMA user_version = $version"
    expect_resumes
}

test_the_store_is_private_and_has_no_secrets() {
    unset VARSCOPE_STORE
    umask 000
    export API_TOKEN=canary-4f9a
    start_campaign
    local folder=.local/share/varscope
    expect_equal "$(stat -c %a "$folder" "$folder"/store.db{,-wal,-shm,-lock} | xargs)" '700 600 600 600 600'
    touch go
    wait_for has_ended
    varscope report c --details >report.txt
    varscope status --json >status.json
    ! grep -rl -e canary-4f9a -e API_TOKEN "$folder" report.txt status.json || fail "the environment was recorded"
}

run_tests
