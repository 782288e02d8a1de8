#!/bin/bash
# Stands in for node, python and pytest on PATH, because a script such as `PYTHONPATH=src pytest` drops the recorders.
here=${0%/bin/*}
. "$here/environment.sh"
PATH=${PATH//"$here/bin:"/}
exec "${0##*/}" "$@"
