# What the checks of deploy/ share. Each runs from the top of the checkout, and exits 77 to skip.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
PATH=$PWD/build/bin:$PATH:$PWD/build/tools/bin:/usr/sbin
work=$(mktemp -d)
export XDG_STATE_HOME=$work/state
started=()

# The last first, so that nothing loses what it depends on.
finish() {
  local at
  for ((at = ${#started[@]} - 1; at >= 0; --at)); do
    if kill "${started[at]}" 2>/dev/null; then wait "${started[at]}" 2>/dev/null || true; fi
  done
  rm -rf --one-file-system "$work"
}
trap finish EXIT

skip() {
  echo "$*"
  exit 77
}

need() {
  local program
  for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# start LOG COMMAND...: runs it until the check ends.
start() {
  "${@:2}" >"$work/$1.log" 2>&1 </dev/null &
  started+=($!)
}

await() {
  local deadline=$((SECONDS + ${patience:-90}))
  until "$@" >/dev/null 2>&1; do
    if ((SECONDS > deadline)); then
      echo "waited in vain for: $*" >&2
      tail -n 20 "$work"/*.log >&2
      return 1
    fi
    sleep 0.1
  done
}

# Plays one game with the client that the arguments run.
play_a_game() {
  rm -f "$work/host.log"
  echo 1 2 7 | timeout 60 "$@" host >/dev/null 2>"$work/host.log" &
  await grep '^invite: ' "$work/host.log"
  echo 4 5 6 | timeout 60 "$@" join "$(sed -n 's/^invite: //p' "$work/host.log")" >/dev/null 2>&1
  wait $!
  grep -x 'result: O (played)' "$work/host.log"
}

# A loopback network that is this check's own, so that the usual ports are free.
net=127.$((1 + RANDOM % 250)).$((RANDOM % 250))
export net
