# Random keys, clicks and resizes on the dashboard: for each seed from FIRST to LAST, 1,000 on each of three stores.
# Run it in a build with --enable-sanitizers, and in one with --enable-sanitizers=thread.
# shellcheck shell=bash source=tests/lib.sh
. "$VARSCOPE_SOURCE/tests/lib.sh"

enter_scratch
trap leave_scratch EXIT
# GLib's reference counts are atomic in code that ThreadSanitizer cannot see, so each last release would pass for a race.
echo 'called_from_lib:libglib-2.0.so' >suppressions
export TMPDIR=$SCRATCH TSAN_OPTIONS="suppressions=$SCRATCH/suppressions halt_on_error=1"

steps=0 faults=0
for seed in $(seq "${FIRST:-1}" "${LAST:-34}"); do
    if VARSCOPE_MONKEY_SEED=$seed "$VARSCOPE_BUILD/tests/screens/screens" -p /monkey >log 2>&1; then
        steps=$((steps + 3000))
    else
        faults=$((faults + 1))
        sed "s/^/# seed $seed: /" log
    fi
done
target "Seeds that found a fault, beside $steps sound steps" "$faults" '<=' 0
exit "$MISSED"
