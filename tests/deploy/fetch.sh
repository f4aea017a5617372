#!/usr/bin/env bash
# Another project gets the libraries with FetchContent, from the last commit.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"

cmake -GNinja -S docs/examples/bot -B "$work/bot" -DBoost_ROOT="$PWD/build/boost" \
  -DTTT_REPOSITORY="file://$PWD" >/dev/null
cmake --build "$work/bot" --parallel "$(nproc)" >/dev/null
start server ttt-server --listen "$net.1:7306" --http off --store none
await grep listening "$work/server.log"
start first "$work/bot/bot" "$net.1"
"$work/bot/bot" "$net.1" | grep -x 'result: draw'
