#!/usr/bin/env bash
# released.sh COMMIT FOLDER: puts that commit's source there, configured to build its programs.
set -euo pipefail
top=$(readlink -f "$(dirname "$0")/../..")

mkdir -p "$2"
git -C "$top" archive "$1" | tar -x -C "$2"
cd "$2"
cmake --preset release --no-warn-unused-cli -DTTT_BUILD_TESTS=OFF -DCCACHE=OFF \
  -DBoost_ROOT="$top/build/boost" >/dev/null
