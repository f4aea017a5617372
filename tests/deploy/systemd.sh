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

sed "s|/usr/share/ttt|$PWD/deploy|; /^Documentation/d" deploy/ssh/ttt-door.service >"$work/ttt-door.service"
complaints=$(systemd-analyze verify "$work/ttt-door.service" 2>&1) || { echo "$complaints" && exit 1; }
[[ $complaints != *ttt-door* ]] || { echo "$complaints" && exit 1; }

start server ttt-server --config deploy/ttt-server.toml --listen "$net.1:7306" --http off
await grep listening "$work/server.log"
play_a_game ttt --server "$net.1"

# The manual's steps to restore a backup, in a folder that belongs to the service's own user.
((EUID == 0)) || skip "restoring as the service's user needs root"
chmod 755 "$work"
mkdir -p "$work/lib/private" && install -d -m 700 -o 61234 -g 61234 "$work/lib/private/ttt"
ln -s private/ttt "$work/lib/ttt"
cp build/bin/ttt-server "$work"
serve() {
  start "$1" env XDG_STATE_HOME="$work/lib" setpriv --reuid 61234 --regid 61234 --clear-groups \
    "$work/ttt-server" --listen "$net.2:7306" --http off
  await grep listening "$work/$1.log"
}
manual=$PWD/docs/storage.md
steps() { sed -n "/^$1/,/^\`\`\`/ { /^\`/d; /systemctl/d; s|^sudo ||; s|/var/lib|$work/lib|g; p }" "$manual"; }
serve before
play_a_game ttt --server "$net.2"
(cd "$work" && bash -ec "$(steps 'sudo ttt-server .*--backup')")
play_a_game ttt --server "$net.2"
kill -KILL "${started[-1]}"
(cd "$work" && bash -ec "$(steps 'sudo systemctl stop')")
serve after
[[ $(ttt list --server "$net.2" | grep -c played) == 1 ]]
