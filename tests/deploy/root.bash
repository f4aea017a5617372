# Clean Debian roots, for the checks that need a machine with nothing on it.
# shellcheck source=tests/deploy/common.bash
source "$(dirname "${BASH_SOURCE[0]}")/common.bash"
((EUID == 0)) || skip "it needs root; run it with sudo"
need debootstrap unshare git
unshare --mount true 2>/dev/null || skip "it cannot make a mount namespace"

# make_root RELEASE FOLDER. A file that APT_CONFIG names, say for a proxy, applies inside it too.
make_root() {
  local release=$1 mirror
  case $release in 12) release=bookworm ;; 13) release=trixie ;; esac
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  debootstrap --variant=minbase "$release" "$2" ${mirror:+"$mirror"} >"$work/debootstrap.log" ||
    { tail "$work/debootstrap.log" && return 1; }
  cp /etc/hosts /etc/resolv.conf "$2/etc"
  [[ -z ${APT_CONFIG:-} ]] || cp "$APT_CONFIG" "$2/etc/apt/apt.conf.d/90outside"
}

# enter FOLDER [USER:GROUP [DIRECTORY [NAME=VALUE...]]]: sets `inside` to the words that run a
# command there.
enter() {
  # shellcheck disable=SC2016,SC2034
  inside=(unshare --mount sh -c 'mount --bind "$0" "$0" && mount --rbind /dev "$0/dev" &&
      mount -t proc proc "$0/proc" && exec "$@"'
    "$1" chroot --userspec "${2:-0:0}" "$1"
    env -i -C "${3:-/}" HOME=/root PATH=/usr/sbin:/usr/bin "${@:4}")
}

clone_to() { git -c safe.directory="$PWD/.git" clone -q "file://$PWD" "$1"; }
