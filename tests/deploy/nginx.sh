#!/usr/bin/env bash
# The nginx example, in the real nginx: TLS, a path prefix, and limits for each visitor.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need nginx curl openssl

readonly page=https://$net.1:7443/ttt/
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=ttt \
  -addext "subjectAltName=IP:$net.1" -out "$work/chain.pem" -keyout "$work/key.pem" 2>/dev/null
{
  echo "daemon off; pid $work/nginx.pid; error_log stderr; events {} http { access_log off;"
  for kind in client_body proxy fastcgi uwsgi scgi; do echo "${kind}_temp_path $work/$kind;"; done
  sed "s|listen 443|listen $net.1:7443|; s|/etc/ttt/|$work/|; s|127.0.0.1:7380|$net.2:7380|" deploy/nginx.conf
  echo "}"
} >"$work/nginx.conf"
start server ttt-server --listen "$net.2:7306" --http "$net.2:7380" --store none --admin "$work/admin" \
  --trusted-proxy 127.0.0.1 --public-url "$page" --max-connections-per-address 2
start nginx nginx -e stderr -c "$work/nginx.conf"

# ask FROM URL [HEADER...]: sets status. It holds a WebSocket until the check ends.
ask() {
  local header headers=() reply
  for header in "${@:3}"; do headers+=(-H "$header"); done
  reply=$(mktemp -p "$work")
  start curl curl -s --http1.1 --cacert "$work/chain.pem" --interface "$1" -D "$reply" "${headers[@]}" "$2"
  await grep HTTP "$reply"
  status=$(awk 'NR == 1 { print $2 }' "$reply")
}
expect() {
  ask "${@:2}"
  [[ $status == "$1" ]] || { echo "expected $1 and got $status, for: ${*:2}" && exit 1; }
}
upgrade=('Connection: Upgrade' 'Upgrade: websocket' 'Sec-WebSocket-Version: 13'
  'Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==' "Origin: https://$net.1:7443")

await curl -f --cacert "$work/chain.pem" "${page}main.js"
play_a_game ttt --server "$page" --ca "$work/chain.pem"
grep -F "link: $page#/join/" "$work/host.log"
expect 301 "$net.7" "${page%/}"
expect 403 "$net.7" "${page}metrics" 'X-Forwarded-For: 127.0.0.1'
expect 403 127.0.0.1 "${page}metrics"

# Two, and the reserve of four. The made-up header changes nothing, through nginx or round it.
for made_up in 1 2 3 4 5 6; do
  expect 101 "$net.7" "${page}ws" "${upgrade[@]}" "X-Forwarded-For: 192.0.2.$made_up"
done
expect 503 "$net.7" "${page}ws" "${upgrade[@]}" 'X-Forwarded-For: 192.0.2.7'
expect 503 "$net.7" "http://$net.2:7380/ws" "${upgrade[@]}" 'X-Forwarded-For: 192.0.2.8'
expect 101 "$net.8" "${page}ws" "${upgrade[@]}" "X-Forwarded-For: $net.7"
ttt admin --socket "$work/admin" status | grep -E "^  $net.7 +6 connected"
