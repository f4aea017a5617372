#!/usr/bin/env bash
# newcomer.sh [RELEASE]: the README's two commands, on a clone of the last commit, as an ordinary
# user of a clean Debian, by default 13. That user already has the system's own Boost.
# shellcheck source=tests/deploy/root.bash
source "$(dirname "$0")/root.bash"
root=$work/root
make_root "${1:-13}" "$root"
enter "$root"
"${inside[@]}" sh -c 'apt-get update -qq && apt-get install -y -qq --no-install-recommends sudo libboost-dev &&
  useradd --create-home --uid 1000 ada && echo "ada ALL=NOPASSWD: ALL" >/etc/sudoers.d/ada' >/dev/null
# The tests that run npm need whatever certificates this machine trusts.
mkdir -p "$root/usr/local/share/ca-certificates"
cp -r /usr/local/share/ca-certificates "$root/usr/local/share"
clone_to "$root/home/ada/ttt"
chown -R 1000:1000 "$root/home/ada"
enter "$root" 1000:1000 /home/ada/ttt HOME=/home/ada PATH=/usr/bin NODE_EXTRA_CA_CERTS=/etc/ssl/certs/ca-certificates.crt

# shellcheck disable=SC2016
packages() { "${inside[@]}" dpkg-query -W -f '${db:Status-Status} ${Package}\n' | sort; }
services() { find "$root"/etc/systemd "$root"/etc/rc[2-5].d -path '*.wants/*' -o -name 'S[0-9]*' | sort; }
packages >"$work/packages"
services >"$work/services"

began=$SECONDS
echo 5 3 7 | "${inside[@]}" ./dev play >"$work/board" 2>"$work/play.log" &
host=$!
started+=("$host")
is_seated_or_gone() { grep '^To watch: ' "$work/play.log" || ! kill -0 "$host"; }
patience=1800 await is_seated_or_gone
grep -q '^To watch: ' "$work/play.log" || { tail -n 40 "$work/play.log" && exit 1; }
echo "the first board came after $((SECONDS - began)) s"
start spectator "${inside[@]}" sh -c "$(sed -n 's/^To watch: //p' "$work/play.log")"
await grep '^match: ' "$work/spectator.log"
echo 4 1 | "${inside[@]}" sh -c "$(sed -n 's/^To join: *//p' "$work/play.log")" >/dev/null 2>&1
wait "$host"
grep 'X wins!' "$work/board"
await grep 'result: X (played)' "$work/spectator.log"

"${inside[@]}" ./dev test
if packages | comm -13 - "$work/packages" | grep .; then echo "those were removed" && exit 1; fi
if services | comm -23 - "$work/services" | grep .; then echo "those were enabled" && exit 1; fi
