#!/bin/sh
# Runs a program under heaptrack: heaptrack.sh LIBRARY INTERPRETER OUTPUT PROGRAM [ARGUMENT...]
library=$1 interpreter=$2 output=$3
shift 3
pipe=$(dirname "$0")/heaptrack-$$
mkfifo "$pipe" || exit
# Ctrl+C is for the program. A command in the background ignores it anyway.
trap : INT TERM
(trap '' TERM && exec "$interpreter") <"$pipe" >"$output" 2>/dev/null &
# With this end open, the interpreter finishes even if the program never loads the library.
exec 9>"$pipe"
LD_PRELOAD=$library${LD_PRELOAD:+:$LD_PRELOAD} DUMP_HEAPTRACK_OUTPUT=$pipe "$@" 9>&-
status=$?
exec 9>&-
wait
exit $status
