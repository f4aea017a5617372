#!/usr/bin/env bash
# The unit is valid and hardened, and its settings are ones that the server takes.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need systemd-analyze

sed "s|^ExecStart=|&$PWD/build/bin/|; /^Documentation/d" deploy/ttt-server.service >"$work/ttt-server.service"
complaints=$(systemd-analyze verify "$work/ttt-server.service" 2>&1) ||
  { echo "$complaints" && exit 1; }
[[ $complaints != *ttt-server* ]] || { echo "$complaints" && exit 1; }
systemd-analyze security --offline=true --threshold=20 "$work/ttt-server.service" | tail -n 1

start server ttt-server --config deploy/ttt-server.toml --listen "$net.1:7306" --http off
await grep listening "$work/server.log"
play_a_game ttt --server "$net.1"
