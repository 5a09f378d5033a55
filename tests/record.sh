#!/usr/bin/env bash
# record.sh RECORD +TARGET -c COMMAND: make's shell while a suite runs. It runs the command, and adds a
# line to RECORD with the target, the exit status, and the seconds of elapsed, user and system time.
# The plus sign keeps the argument there when make runs a command for no target.

# Cargo would otherwise look for make's job server, which only a recursive make is given.
unset MAKEFLAGS MFLAGS

TIMEFORMAT=$'%2R\t%2U\t%2S'
exec 8>&1 9>&2
times=$({ time /bin/sh "${@:3}" >&8 2>&9 8>&- 9>&-; } 2>&1)
status=$?
printf 'ran\t%s\t%s\t%s\n' "${2#+}" $status "${times//,/.}" >> "$1"
exit $status
