# How ./dev times the stages of a long command, and overlaps them.

# stage NAME COMMAND...: runs the command, and says how long it took.
stage() {
  local -r began=$SECONDS
  say "started: $1"
  "${@:2}"
  local -r status=$? # Without `set -e`, as on the left of `||`, a failure gets this far.
  say "ended after $((SECONDS - began)) s: $1"
  return "$status"
}

# run_logged FILE COMMAND...
run_logged() { "${@:2}" >"$1" 2>&1 </dev/null; }

# Runs a command on whatever processor time the stages after it leave idle. It gets a process group
# of its own, so that all of it can be stopped if one of those stages fails.
start_in_background() {
  mkdir -p build
  set -m
  {
    renice -n 19 -p "$BASHPID" >/dev/null
    run_logged build/background.log "$@"
  } &
  background=$!
  set +m
  trap 'kill -- "-$background" 2>/dev/null' EXIT
}

# Waits for that command, prints its output, and fails if it did.
finish_background() {
  local status=0
  wait "$background" || status=$?
  trap - EXIT
  cat build/background.log >&2
  ((status == 0)) || fail "the last stage above failed"
}
