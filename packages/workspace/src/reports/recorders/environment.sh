case $NODE_OPTIONS in
*"$here"*) ;;
*) export NODE_OPTIONS="--require \"$here/node.cjs\"${NODE_OPTIONS:+ $NODE_OPTIONS}" ;;
esac
case $PYTHONPATH in
*"$here"*) ;;
*) export PYTHONPATH="${PYTHONPATH:+$PYTHONPATH:}$here/python" ;;
esac
case " $GOFLAGS " in
*" -v "*) ;;
*) export GOFLAGS="${GOFLAGS:+$GOFLAGS }-v" ;;
esac
