#!/usr/bin/env bash
# released.sh FOLDER: puts the source of the last release there, configured to build its programs.
set -euo pipefail
readonly RELEASED=3432f30
top=$(readlink -f "$(dirname "$0")/../..")

mkdir -p "$1"
git -C "$top" archive $RELEASED | tar -x -C "$1"
cd "$1"
cmake --preset release -DTTT_BUILD_TESTS=OFF -DCCACHE=OFF -DBoost_ROOT="$top/build/boost" >/dev/null
