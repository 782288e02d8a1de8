# Usage: bash run.sh COMMAND REPORT_GLOB MODE
# Runs a test command and gathers the reports it writes. MODE is `plain`, `record` or `go-on`. With `go-on`, a runner
# that has recorded a failure exits with 0, so that the rest of the command runs, and leaves the file `went-on`.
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
  if [ "$3" = go-on ]; then
    touch "$here/go-on"
    # Maven would leave out every module that depends on one with a failure.
    [ -z "$2" ] || export MAVEN_OPTS="$MAVEN_OPTS -Dmaven.test.failure.ignore=true"
  fi
  if [ "$3" != plain ]; then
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
