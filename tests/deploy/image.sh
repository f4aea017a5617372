#!/usr/bin/env bash
# Carries out the Dockerfile's steps, each stage in a clean Debian root, on a clone of the last
# commit. So it also checks that `./dev package` works from nothing, and that the .deb installs
# with its declared dependencies alone.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "$0")/common.bash"
((EUID == 0)) || skip "it needs root; run it with sudo"
need debootstrap unshare git
unshare --mount true 2>/dev/null || skip "it cannot make a mount namespace"

# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
debootstrap --variant=minbase bookworm "$work/base" ${mirror:+"$mirror"} >"$work/debootstrap.log"
cp /etc/hosts /etc/resolv.conf "$work/base/etc"
git -c safe.directory="$PWD/.git" clone -q "file://$PWD" "$work/context"

stage='' folder=/ user=0:0 variables=()
set_in_stage() {
  # shellcheck disable=SC2016
  in_stage=(unshare --mount sh -c 'mount --rbind /dev "$0/dev" && mount -t proc proc "$0/proc" && exec "$@"'
    "$stage" chroot --userspec "$user" "$stage"
    env -i -C "$folder" HOME=/root PATH=/usr/sbin:/usr/bin "${variables[@]}")
}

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
    RUN) set_in_stage && "${in_stage[@]}" sh -c "$rest" ;;
    USER) user=$rest ;;
    ENV) variables+=("${words[@]}") ;;
    ENTRYPOINT) entry=${rest//[\[\]\"]/} ;;
    VOLUME | EXPOSE | '#'* | '') ;;
    *) echo "this check does not know $instruction" && exit 1 ;;
  esac
done 3<deploy/Dockerfile

[[ $user != 0:* ]]
set_in_stage
start server "${in_stage[@]}" "$entry" --listen "$net.1:7306" --http "$net.1:7380"
await grep 'listening http' "$work/server.log"
play_a_game "${in_stage[@]}" ttt --server "$net.1"
"${in_stage[@]}" lc2 grade classic
"${in_stage[@]}" ttt-load --server "$net.1" --matches 5 --hold 0 >/dev/null
test -f "$stage/lib/systemd/system/ttt-server.service" -a -f "$stage/etc/ttt/ttt-server.toml"
echo "the image is $(($(du -sm "$stage" | cut -f 1) - $(du -sm "$work/base" | cut -f 1))) MiB more than its base"

tar -xzf "$work"/build/src/build/packages/*.tar.gz -C "$stage/opt" --strip-components 1
play_a_game "${in_stage[@]}" /opt/bin/ttt --server "$net.1"
