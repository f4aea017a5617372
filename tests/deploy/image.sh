#!/usr/bin/env bash
# Carries out the Dockerfile's steps, each stage in a clean Debian root, on a clone of the last
# commit. So it also checks that `./dev package` works from nothing, and that the .deb installs
# with its declared dependencies alone.
# shellcheck source=tests/deploy/root.bash
source "$(dirname "$0")/root.bash"
make_root 12 "$work/base"
clone_to "$work/context"

stage='' folder=/ user=0:0 variables=()
enter_stage() { enter "$stage" "$user" "$folder" "${variables[@]}"; }

# Without -r, `read` joins continued lines as Docker does.
# shellcheck disable=SC2162
while read -u 3 instruction rest; do
  read -ra words <<<"$rest"
  case $instruction in
    FROM)
      stage=$work/${words[2]:-image} folder=/
      cp -a "$work/base" "$stage"
      ;;
    WORKDIR) folder=$rest && mkdir -p "$stage$folder" ;;
    COPY)
      from=$work/context/
      [[ ${words[0]} == --from=* ]] && from=$work/${words[0]#*=}
      # shellcheck disable=SC2086
      cp -a $from${words[-2]} "$stage${words[-1]}"
      ;;
    RUN) enter_stage && "${inside[@]}" sh -c "$rest" ;;
    USER) user=$rest ;;
    ENV) variables+=("${words[@]}") ;;
    ENTRYPOINT) entry=${rest//[\[\]\"]/} ;;
    VOLUME | EXPOSE | '#'* | '') ;;
    *) echo "this check does not know $instruction" && exit 1 ;;
  esac
done 3<deploy/Dockerfile

[[ $user != 0:* ]]
enter_stage
start server "${inside[@]}" "$entry" --listen "$net.1:7306" --http "$net.1:7380"
await grep 'listening http' "$work/server.log"
play_a_game "${inside[@]}" ttt --server "$net.1"
"${inside[@]}" lc2 grade classic
"${inside[@]}" ttt-load --server "$net.1" --matches 5 --hold 0 >/dev/null
test -f "$stage/lib/systemd/system/ttt-server.service" -a -f "$stage/etc/ttt/ttt-server.toml"
echo "the image is $(($(du -sm "$stage" | cut -f 1) - $(du -sm "$work/base" | cut -f 1))) MiB more than its base"
