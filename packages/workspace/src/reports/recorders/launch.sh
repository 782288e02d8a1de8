#!/bin/bash
# Stands in for a program on PATH, because a script such as `PYTHONPATH=src pytest` drops the recorders.
here=${0%/bin/*}
program=${0##*/}
. "$here/environment.sh"
PATH=${PATH//"$here/bin:"/}
[ "$program" = node ] && program=${CAPSTAN_NODE:-node}

case "$program $1" in
'go test') failure=$'^FAIL\t' ;;
'cargo test') failure='^test .* FAILED$' ;;
*) exec "$program" "$@" ;;
esac
# The two streams are read as one, so that they stay in order. A command that parts them is left alone.
[[ -e $here/go-on && -z $CAPSTAN_INSIDE_TEST && /dev/stdout -ef /dev/stderr ]] || exec "$program" "$@"

[[ $program != cargo || " $* " == *" --no-fail-fast "* ]] || set -- test --no-fail-fast "${@:2}"
[[ $program != go ]] || set -- "${@/%-failfast/-failfast=false}"
# Through a file, since a pipe would stay open for as long as a server that a test left running.
log=$here/$$.log
: >"$log"
CAPSTAN_INSIDE_TEST=1 "$program" "$@" >>"$log" 2>&1 &
tail --lines=+1 --follow --sleep-interval=0.05 --pid=$! "$log"
wait $!
status=$?
[ "$status" != 0 ] && grep -aq "$failure" "$log" && exec touch "$here/went-on"
exit "$status"
