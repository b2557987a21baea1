# STEPS random keys, clicks and resizes on the dashboard, shared between its three test stores.
# Run it in a build with --enable-sanitizers, and in one with --enable-sanitizers=thread.
# shellcheck shell=bash
VARSCOPE_MONKEY_STEPS=$(((${STEPS:-100000} + 2) / 3)) exec "$VARSCOPE_BUILD/tests/screens/screens" -p /monkey
