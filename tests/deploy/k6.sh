#!/usr/bin/env bash
# An outside witness: k6 and ttt-load each play over the WebSocket, and count what the server does.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need k6 curl jq

start server ttt-server --listen "$net.1:7306" --http "$net.1:7380"
await grep 'listening http' "$work/server.log"
served() { curl -fsS "$net.1:7380/metrics" | sed -n 's/^ttt_moves_total //p'; }

k6 run --quiet --no-usage-report --address '' --vus 10 --iterations 20 --summary-export "$work/k6.json" \
  --env "URL=ws://$net.1:7380/ws" deploy/k6/play.js
theirs=$(jq .metrics.ttt_moves.count "$work/k6.json")
echo "k6 counted $theirs moves, and the server $(served)"
((theirs >= 20 * 10 * 5 && theirs == $(served)))

ours=$(ttt-load --server "http://$net.1:7380/" --matches 200 --hold 0 --json | jq '.moves + .invalid_keys')
echo "ttt-load counted $ours more, and the server now $(served)"
((theirs + ours == $(served)))
