#!/usr/bin/env bash
# What `./dev package` makes here, on bare systems: the tarball on Debian 12 and 13, `ttt` by itself,
# and the .deb from installing to purging.
# shellcheck source=tests/deploy/root.bash
source "$(dirname "$0")/root.bash"
./dev package >"$work/made"

for release in 12 13; do
  root=$work/$release folder='/opt/any folder'
  make_root $release "$root"
  mkdir "$root$folder"
  tar -xzf "$(grep 'tar.gz$' "$work/made")" -C "$root$folder" --strip-components 1
  cp "$root$folder/bin/ttt" "$root/ttt"
  ln -s "$folder/bin/lc2" "$root/usr/bin/lc2"
  echo "$net.$release games.test" >>"$root/etc/hosts"
  enter "$root" 65534:65534 / HOME=/tmp
  start "server$release" "${inside[@]}" "$folder/bin/ttt-server" --listen "$net.$release" --http off
  await grep listening "$work/server$release.log"
  "${inside[@]}" lc2 grade classic
  "${inside[@]}" "$folder/bin/ttt-load" --server games.test --matches 5 --hold 0 >/dev/null
  rm -r "${root:?}$folder"
  play_a_game "${inside[@]}" /ttt --server games.test
done

# The .deb is for the release that made it. systemd cannot run here, so a script notes its orders.
root=$work/$(sed 's/\..*//' /etc/debian_version)
[[ -d $root ]] || skip "the tarball passed, but the .deb is tried only on Debian 12 and 13"
cp "$(grep '\.deb$' "$work/made")" "$root/ttt.deb"
mkdir -p "$root/run/systemd/system" "$root/var/lib/ttt"
printf '#!/bin/sh\necho "$*" >>/orders\n' >"$root/usr/bin/systemctl"
chmod +x "$root/usr/bin/systemctl"
enter "$root"
"${inside[@]}" apt-get update -qq

# expect_orders ORDERS COMMAND...
expect_orders() {
  : >"$root/orders"
  "${inside[@]}" "${@:2}" >/dev/null
  diff <(echo "$1") <(grep -oE '[a-z-]+ ttt-server' "$root/orders" | xargs)
}
expect_orders '' apt-get install -y -qq --no-install-recommends /ttt.deb
[[ -z $(find "$root/etc/systemd" -name 'ttt-server*') ]]
expect_orders 'try-restart ttt-server' dpkg -i /ttt.deb
touch "$root/etc/ttt/environment" "$root/var/lib/ttt/server.db"
expect_orders 'stop ttt-server' dpkg --remove ttt
[[ -f $root/etc/ttt/ttt-server.toml ]]
mkdir -p "$root/etc/systemd/system/multi-user.target.wants"
ln -s /lib/systemd/system/ttt-{server,door}.service "$root/etc/systemd/system/multi-user.target.wants"
expect_orders '' dpkg --purge ttt
[[ -z $(find "$root/etc/systemd" -name 'ttt-*') ]]
[[ ! -e $root/etc/ttt && -f $root/var/lib/ttt/server.db ]]
