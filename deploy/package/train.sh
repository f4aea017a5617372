#!/usr/bin/env bash
# train.sh SERVER TTT_LOAD: puts a server through a few seconds of each usual load, so that it can
# count which of its code runs.
set -euo pipefail
folder=$(mktemp -d)
exec {from_server}< <(exec "$1" --listen 127.0.0.1:0 --http 127.0.0.1:0 --threads 1 \
  --store "$folder/server.db" --admin "$folder/admin" 2>"$folder/log")
server=$!
trap 'kill "$server" && wait "$server"; rm -rf "$folder"' EXIT # It writes its counts as it ends.

if ! { read -r _ _ tcp && read -r _ _ http; } <&"$from_server"; then
  cat "$folder/log" >&2
  exit 1
fi
load=("$2" --matches 200 --duration 3)
"${load[@]}" --server "$tcp"
"${load[@]}" --server "http://$http/"
"${load[@]}" --server "$tcp" --scenario people --think 20ms --warm-up 0 --computer 0.05 --level easy
