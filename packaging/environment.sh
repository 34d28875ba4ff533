# shellcheck shell=bash
# The set-up that run.sh, test.sh and bundle.sh share. It must also run in macOS's bash 3.2.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${BLANKET_VENV:-$root/.venv}
python=$venv/bin/python

# What Qt and its web view need of a Linux system, as Debian and Ubuntu name it.
# shellcheck disable=SC2034
window_packages="fontconfig libasound2 libbrotli1 libdbus-1-3 libegl1 libgbm1 libgl1 libgl1-mesa-dri
  libglib2.0-0 libgssapi-krb5-2 libnss3 libudev1 libx11-xcb1 libxcb-cursor0 libxcb-dri3-0
  libxcb-glx0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0
  libxcb-shape0 libxcb-shm0 libxcb-sync1 libxcb-xfixes0 libxcb-xkb1 libxcomposite1 libxdamage1
  libxext6 libxfixes3 libxkbcommon-x11-0 libxkbfile1 libxrandr2 libxtst6"

say() { printf '%s\n' "$*" >&2; }

has() { command -v "$1" >/dev/null 2>&1; }

find_python() {
  local candidate
  for candidate in python3 python3.13 python3.12 python3.11; do
    if "$candidate" -c 'import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' \
      2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  return 1
}

# Prints those of the named packages that are not installed, under the names that apt knows.
missing_packages() {
  local installed package
  installed=$'\n'$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')$'\n'
  for package in "$@"; do
    # Debian 13 and Ubuntu 24.04 added "t64" to some names.
    case $installed in
      *$'\n'"installed $package"$'\n'* | *$'\n'"installed ${package}t64"$'\n'*) ;;
      *$'\n'"installed libssl3t64"$'\n'*)
        case $package in
          libasound2 | libglib2.0-0) printf '%s ' "${package}t64" ;;
          *) printf '%s ' "$package" ;;
        esac
        ;;
      *) printf '%s ' "$package" ;;
    esac
  done
}

as_root() {
  if [ "$(id -u)" = 0 ]; then
    "$@"
  elif has sudo && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
    sudo "$@"
  else
    return 1
  fi
}

# Installs the named system packages, with Python and npm if those are missing. Without the rights
# it prints the line to run, and stops unless only npm, which just fetches FoamTree, is missing.
install_system_packages() {
  has apt-get && has dpkg-query || return 0
  local wanted="$*" missing
  if [ ! -x "$python" ] && ! find_python >/dev/null; then
    wanted="$wanted python3 python3-venv"
  fi
  if [ ! -e "$venv/assets-fetched" ] && [ -z "${BLANKET_OFFLINE:-}" ] && ! has npm; then
    wanted="$wanted ca-certificates npm"
  fi
  # shellcheck disable=SC2086
  missing=$(missing_packages $wanted)
  [ -n "$missing" ] || return 0

  say "Installing system packages: $missing"
  # One unreachable package source is no reason to stop: the others may have all that is needed.
  if as_root sh -c "apt-get update -qq; DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends $missing" >&2; then
    return 0
  fi
  say "They could not be installed. Run this line, or ask your administrator to, and start again:"
  say
  say "  sudo apt-get update && sudo apt-get install -y --no-install-recommends ${missing% }"
  say
  [ "$missing" = "npm " ] || exit 2
}

# Makes the Python environment with the named extra, and redoes it when the requirements change.
make_environment() {
  local extra=${1:-} found
  local stamp=$venv/installed-${extra:-app} requirements
  requirements=$(echo "$root" | cat - "$root/pyproject.toml" "$root/packaging/constraints.txt" | cksum)
  if [ -x "$python" ] && [ "$(cat "$stamp" 2>/dev/null)" = "$requirements" ]; then
    return 0
  fi
  if [ ! -x "$python" ]; then
    if ! found=$(find_python); then
      say "Blanket Desktop needs Python 3.11, 3.12 or 3.13, with its venv module."
      say "Install one from python.org or with your system's package manager, and start again."
      exit 2
    fi
    "$found" -m venv "$venv"
  fi
  say "Installing the Python libraries into $venv. This takes a few minutes, once."
  (cd "$root" && PIP_USE_PEP517=1 "$python" -m pip install --quiet --disable-pip-version-check \
    --constraint packaging/constraints.txt --editable ".${extra:+[$extra]}" >&2)
  echo "$requirements" >"$stamp"
}

# The app works without its add-ons, and `setup` has then said what is missing.
fetch_assets() {
  if [ ! -e "$venv/assets-fetched" ] && "$python" "$root/main.py" setup >&2; then
    touch "$venv/assets-fetched"
  fi
}
