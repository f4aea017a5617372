#!/usr/bin/env bash
# The Compose file is valid, and every TTT_ setting in deploy/ is one that the server has.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
need docker-compose

TTT_DB_PASSWORD=example docker-compose -f deploy/compose.yaml config >"$work/resolved.yaml"
help=$(ttt-server --help)
grep -oh 'TTT_[A-Z_]*[A-Z]' "$work/resolved.yaml" deploy/Dockerfile deploy/kubernetes/*.yaml |
  while read -r variable; do
    [[ $help == *"Env:$variable)"* ]] || { echo "the server has no setting $variable" && exit 1; }
  done
