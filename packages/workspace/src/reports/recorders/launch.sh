#!/bin/bash
# Stands in for a program on PATH, because a script such as `PYTHONPATH=src pytest` drops the recorders.
here=${0%/bin/*}
program=${0##*/}
. "$here/environment.sh"
PATH=${PATH//"$here/bin:"/}
[ "$program" = node ] && program=${CAPSTAN_NODE:-node}
exec "$program" "$@"
