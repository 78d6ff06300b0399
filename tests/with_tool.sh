#!/bin/sh
# Runs a test whose program may not be installed. CTest lists it as skipped then, except in CI, where it fails.
# with_tool.sh PROGRAM ARGUMENT..., or for a command that starts the program itself: with_tool.sh PROGRAM -- COMMAND...
if command -v "$1" >/dev/null; then
  [ "${2:-}" = -- ] && shift 2
  exec "$@"
fi
echo "$1 is not installed; ./dev test installs it when micromamba is on PATH"
[ "${CI:-}" = true ] && exit 1
exit 77
