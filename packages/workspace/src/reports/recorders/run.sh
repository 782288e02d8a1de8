# Usage: bash run.sh COMMAND REPORT_GLOB RECORD
# Runs a test command, with the recorders beside this file if RECORD is not empty, and gathers the reports it writes.
here=${0%/*}
pwd -P >"$here/root"
shopt -s nullglob globstar 2>/dev/null
IFS=

# A report that is already there is made to look old, so that it cannot pass for this run's.
touch -t 200101020000 "$here/long-ago"
for report in $2; do touch -c -t 200001020000 "./$report"; done

(
  # A build cache would replay an earlier run's output and run no test.
  export TURBO_FORCE=true NX_SKIP_NX_CACHE=true
  if [ -n "$3" ]; then
    . "$here/environment.sh"
    export PATH="$here/bin:$PATH"
  fi
  exec bash -c "$1"
)
status=$?

count=0
for report in $2; do
  if [ -f "$report" ] && [ "$report" -nt "$here/long-ago" ]; then
    count=$((count + 1))
    cp "./$report" "$here/results/$count.report"
  fi
done
exit $status
