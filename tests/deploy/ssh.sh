#!/usr/bin/env bash
# The SSH door, on a real sshd: playing, coming back, limits, and all that it must refuse.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need sshd ssh sftp tmux

as_user=()
mkdir "$work/door" "$work/bin"
cp -r deploy/ssh build/bin/ttt "$work/bin"
if ((EUID == 0)); then
  as_user=(setpriv --reuid 61235 --regid 61235 --clear-groups)
  chmod 755 "$work" && chown 61235 "$work/door"
fi
start server ttt-server --listen "$net.1:7306" --http "$net.1:7380" --store none --admin "$work/admin" \
  --trusted-proxy 127.0.0.1
start sshd env PATH="$work/bin:$PATH" "${as_user[@]}" "$work/bin/ssh/ttt-door" "$work/door" "$net.1:2222" \
  --server "http://$net.1:7380/"
cat >"$work/config" <<END
Host door
  HostName $net.1
  Port 2222
  User play
  BindAddress $net.7
  BatchMode yes
  StrictHostKeyChecking accept-new
  UserKnownHostsFile $work/known_hosts
END
visit() { timeout 60 ssh -F "$work/config" "$@"; }
await visit -n door games
play_a_game ssh -F "$work/config" door

# A seat is given back for its code, however it is typed, and for nothing else.
echo h | visit door solo >/dev/null 2>"$work/solo.log" || [[ $? == 3 ]]
code=$(sed -n "s/^resume: ssh -t -p 2222 play@$net.1 resume //p" "$work/solo.log")
echo q | visit door resume "$(tr 'A-Z-' 'a-z ' <<<"$code")" | grep -c 'Level: hard'

# A visitor plays a round robin to its end, and is remembered by the code that they were given.
organise() { ttt event "$@" --server "$net.1:7306"; }
event=$(organise create --round-robin | sed -n 's/^event: //p')
organise enter "$event" easy
printf '123456789%.0s' {1..12} | visit door event join "$event" >/dev/null 2>"$work/event.log" &
visitor=$!
await grep -q "^joined: $event" "$work/event.log"
organise start "$event"
wait "$visitor"
visit -n door use "$(sed -n 's/.* use \([0-9A-Z-]*\) event join.*/\1/p' "$work/event.log")" me | grep '^record: '

# refused TEXT COMMAND...
refused() {
  if "${@:2}" >"$work/refusal" 2>&1 </dev/null || ! grep -qi "$1" "$work/refusal"; then
    echo "expected '$1' from: ${*:2}" && cat "$work/refusal" && exit 1
  fi
}
for command in '' id resume 'list --json' "play --server $net.1" 'watch --help' admin "event end $event"; do
  refused 'one of: play' visit door "$command"
done
refused 'no such match' visit door "replay x --cast $work/door/cast; touch $work/door/made"
refused 'unknown or has expired' visit door "join http://$net.9:1/#/join/AAAAAA"
refused 'holds no seat' visit door resume 0000-0000-0000-0000
refused 'prohibited' visit -W "$net.1:7380" door
refused 'forwarding failed' visit -o ExitOnForwardFailure=yes -R "0:$net.1:7380" door list
refused 'subsystem request failed' timeout 60 sftp -F "$work/config" door
refused 'permission denied' visit -l root door list

# People who forget the user name are told it, and do not get their address shut out.
for name in ann bob cy di ed; do refused 'ssh play@' visit -l $name door list; done
[[ $(visit -n door games 2>&1) != *'ssh play@'* ]]
visit -n door games

# The lobby, on a terminal.
tmux=(tmux -S "$work/tmux" -f /dev/null)
"${tmux[@]}" new-session -d -x 80 -y 30 ssh -F "$work/config" door
started+=("$("${tmux[@]}" display-message -p '#{pid}')")
shows() { "${tmux[@]}" capture-pane -pJ | grep -q "$1"; }
await shows 'Go back to a match'
"${tmux[@]}" send-keys C-z i
await shows "To join:  ssh -t -p 2222 play@$net.1 join "
await shows 'To come back'
code=$("${tmux[@]}" capture-pane -pJ | grep -o 'resume [0-9A-Z-]*')
"${tmux[@]}" set-option remain-on-exit on \; send-keys C-c
await shows "to go on, run: .* $code"
# shellcheck disable=SC2086 # The command and its code are two words.
"${tmux[@]}" respawn-pane -k ssh -t -F "$work/config" door $code
await shows 'To join'

# It is the visitor who is counted and banned, not the door.
ttt admin --socket "$work/admin" status | grep -E "^  $net.7 +1 connected"
ttt admin --socket "$work/admin" ban "$net.7"
await shows 'banned your address'
refused 'banned' visit door list
visit -n -b "$net.8" door list
[[ $(cd "$work/door" && echo *) == 'group host_key host_key.pub passwd' ]]
