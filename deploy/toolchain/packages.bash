# How ./dev gets packages on Debian and its kin. It says what it will install, removes nothing, and
# leaves no service enabled.

readonly OLDEST_BOOST=1.81
readonly OWN_BOOST=build/boost # The presets look here first.

say() { echo "dev: $*" >&2; }

fail() {
  say "$*"
  exit 1
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi </dev/null >&2
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]; }

is_offered() { [[ $(LC_ALL=C apt-cache policy "$1") == *'Candidate: '[0-9]* ]]; }

# The arguments say what is missing.
update_lists() {
  [[ -z ${has_updated_lists:-} ]] || return 0
  say "missing: $*"
  ((EUID == 0)) || command -v sudo >/dev/null || fail "there is no sudo; install those as root"
  as_root apt-get update -qq || say "going on with the package lists as they were"
  has_updated_lists=yes
}

enabled_services() {
  find /etc/systemd /etc/rc[2-5].d -type l \( -path '*.wants/*' -o -name 'S[0-9]*' \) 2>/dev/null |
    sort || true
}

# Takes what `enabled_services` gave before. An upgrade respects this as it would `systemctl disable`.
disable_new_services() {
  local link
  comm -13 <(echo "$1") <(enabled_services) | while read -r link; do
    if [[ $link == /etc/systemd/* ]]; then
      as_root rm -f "$link"
    elif [[ -L $link ]]; then
      as_root env SYSTEMD_OFFLINE=1 update-rc.d "${link##*/S??}" disable 2>/dev/null
    fi
  done
}

install() {
  command -v dpkg-query >/dev/null || return 0 # Elsewhere, CMake names what is missing.
  local package missing=() plan enabled
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  update_lists "${missing[@]}"
  local apt=(apt-get install --no-remove --no-install-recommends)
  plan=$("${apt[@]}" --simulate "${missing[@]}" 2>&1) ||
    fail "$plan"$'\n'"apt cannot install those, or not without removing something; nothing was changed"
  say "installing ${missing[*]}; with what they need, $(grep -c '^Inst ' <<<"$plan") packages"
  enabled=$(enabled_services)
  (
    trap 'disable_new_services "$enabled"' EXIT
    # The tests start servers of their own, so none that is installed is started.
    as_root env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 "${apt[@]}" -y -qq "${missing[@]}"
  )
}

# Reads names of packages, and prints the version of the first Boost that is new enough.
first_usable_boost() {
  local version
  sed -n 's/.*libboost\([0-9.]\+\)-dev$/\1/p' | while read -r version; do
    if dpkg --compare-versions "$version" ge $OLDEST_BOOST; then echo "$version"; fi
  done | sed -n 1p
}

# Only one Boost can be installed. If the user's is too old, ours is unpacked in the checkout.
install_boost() {
  command -v dpkg-query >/dev/null && [[ ! -d $OWN_BOOST ]] || return 0
  local version downloads
  version=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' | grep '^installed' | first_usable_boost)
  if [[ -z $version ]]; then
    update_lists "Boost $OLDEST_BOOST or later"
    version=$({ apt-cache depends libboost-dev && apt-cache pkgnames libboost1 | sort -V; } | first_usable_boost)
    [[ -n $version ]] || fail "this system offers no Boost $OLDEST_BOOST or later"
  fi
  local packages=("libboost$version-dev" "libboost-url$version-dev")
  if is_installed "${packages[0]}" || apt-get install --simulate --no-remove "${packages[@]}" &>/dev/null; then
    install "${packages[@]}"
    return
  fi
  say "unpacking ${packages[*]} into $OWN_BOOST, since installing them would remove your Boost"
  mkdir -p build
  downloads=$(mktemp -d build/downloads.XXXXXX)
  (cd "$downloads" && apt-get download -qq -o APT::Sandbox::User=root "${packages[@]}" >&2)
  find "$downloads" -maxdepth 1 -name '*.deb' -exec dpkg-deb -x {} "$downloads/unpacked" \;
  mv "$downloads/unpacked/usr" $OWN_BOOST
  rm -r "$downloads"
}

# Whether a program is here, or can be installed from the package of the same name.
is_available() {
  command -v "$1" >/dev/null && return
  command -v dpkg-query >/dev/null && { ((EUID == 0)) || command -v sudo >/dev/null; } || return 1
  update_lists "$1"
  is_offered "$1"
}

# Sets `llvm` to the ending of LLVM's packages and programs. Formatting differs between its
# releases, so the one that CI has is preferred wherever it is offered.
choose_llvm() {
  llvm=-19
  is_available clang-format$llvm || llvm=
}

# Sets `tidy` to a clang-tidy, after choose_llvm. Version 22 no longer runs its checks over the
# libraries' headers, which makes it several times as quick.
choose_tidy() {
  tidy=clang-tidy-22
  is_available $tidy || tidy=clang-tidy$llvm
}
