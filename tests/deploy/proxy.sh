#!/usr/bin/env bash
# Two nodes with Compose's settings, behind the real HAProxy and watched by a real Prometheus.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
PATH=$PATH:$(find /usr/lib/postgresql -name bin 2>/dev/null | sort -V | tail -n 1)
need initdb postgres haproxy prometheus promtool curl jq

as_user=()
mkdir "$work/database"
if ((EUID == 0)); then
  as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
  chmod 711 "$work" && chown 65534 "$work/database"
fi
(cd / && "${as_user[@]}" initdb --no-sync -U ttt -A trust -D "$work/database" >/dev/null)
start_database() {
  start database "${as_user[@]}" postgres -D "$work/database" -h '' -k "$work/database"
  database=${started[-1]}
  # It is stopped last, because it waits for its clients to go.
  started=("$database" "${started[@]:0:${#started[@]}-1}")
  await pg_isready -h "$work/database"
}
start_database

start_node() {
  start "node$1" ttt-server --listen "$net.1$1:7306" --http "$net.1$1:7380" --proxy-protocol \
    --drain-delay 2s --store "postgresql:///postgres?user=ttt&host=$work/database"
  await curl -f "$net.1$1:7380/readyz"
}
start_node 1
first_node=${started[-1]}
start_node 2
TTT_BIND=$net.1 TTT_NODE1=$net.11 TTT_NODE2=$net.12 start haproxy haproxy -db -f deploy/haproxy.cfg
await ttt list --server "$net.1"
play_a_game ttt --server "$net.1"
curl -fsS "$net.1:7380/" | grep -q '<title>'

# A node is restarted under load, and the load tool must see nothing wrong.
ttt-load --server "$net.1" --matches 20 --think 20 --duration 6 &
load=$!
await sh -c "curl -s $net.11:7380/metrics | grep -E '^ttt_moves_total [0-9]{2}'"
kill "$first_node" && wait "$first_node"
start_node 1
wait "$load"

promtool test rules tests/deploy/alerts_test.yml
cp deploy/monitoring/alerts.yml "$work"
sed "s/node\([12]\):/$net.1\1:/g" deploy/monitoring/prometheus.yml >"$work/prometheus.yml"
start prometheus prometheus --config.file "$work/prometheus.yml" \
  --storage.tsdb.path "$work/series" --web.listen-address "$net.1:9090"
query() { curl -fsS "$net.1:9090/api/v1/query" --data-urlencode "query=$1"; }
has_result() { query "$1" | jq -e '.data.result | length > 0'; }
await has_result 'sum(ttt_ready) == 2'
grep -oh 'ttt_[a-z_]*' deploy/monitoring/{alerts.yml,dashboard.json} | sort -u |
  while read -r metric; do
    has_result "$metric" >/dev/null || { echo "no node has the metric $metric" && exit 1; }
  done
jq -r '.panels[].targets[].expr' deploy/monitoring/dashboard.json |
  while read -r expression; do query "${expression//\$__rate_interval/1m}" >/dev/null; done

# With the database away, a client waits for longer than it would for a server that had gone.
{ await test -e "$work/back" && echo q; } | ttt solo --server "$net.1" --retry-for 3s >"$work/solo.log" 2>&1 &
player=$!
await grep '^match: ' "$work/solo.log"
kill -QUIT "$database" && wait "$database"
await has_result 'max_over_time(sum(ttt_ready)[8s:1s]) == 0'
start_database
touch "$work/back"
wait "$player"
