#!/usr/bin/env bash
# On Debian, under Wine: tests the app, builds the Windows installer in dist/, and tries it.
# Arguments choose among the steps: test, build and try. It needs micromamba and uv.
set -euo pipefail
# shellcheck source=packaging/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
work=${BLANKET_WINE_DIR:-$root/build/wine}
# shellcheck source=packaging/windows/wine.sh
. "$root/packaging/windows/wine.sh"

step_test() {
  win_python -m pytest --numprocesses 2 --dist loadgroup --tb=short --no-qt-log \
    -p no:cacheprovider --timeout 900
}

step_build() {
  rm -rf dist/*-windows-amd64{,.zip,-setup.exe}
  win_python packaging/build_bundle.py --without-foamtree
  python3 packaging/windows/build_installer.py dist/*-windows-amd64
}

# Wine's server opens every socket, so it is started again where there is only a loopback device.
step_try() {
  stop_wine
  export -f win win_python stop_wine
  export work wine_root wine_libraries windows_python
  # shellcheck disable=SC2016
  unshare --net --map-current-user --keep-caps bash -euo pipefail -c \
    'trap stop_wine EXIT; ip link set lo up; win_python packaging/windows/try_installer.py "$1"' \
    try dist/*-windows-amd64-setup.exe
}

[ $# != 0 ] || set -- test build try
for step in "$@"; do
  has "step_$step" || { say "The steps are test, build and try." && exit 2; }
done
for tool in micromamba uv; do
  has $tool || { say "Install $tool, and start again." && exit 2; }
done
if [ -z "${BLANKET_ON_XVFB:-}" ]; then
  install_system_packages binutils-mingw-w64-x86-64 iproute2 nsis patchelf xauth xvfb
  BLANKET_ON_XVFB=1 exec xvfb-run --auto-servernum --server-args "-screen 0 1920x1200x24" "$0" "$@"
fi

mkdir -p "$work"
cd "$root"
trap stop_wine EXIT
set_up_wine
export PYTHONPATH=Z:$root BLANKET_DATA_DIR=Z:$work/data
win_python main.py setup --embedding minilm multilingual

# A failed test is no reason to learn nothing about the installer.
failed=
for step in "$@"; do
  say "== $step"
  if [ "$step" = test ]; then step_test || failed=1; else "step_$step"; fi
done
[ -z "$failed" ] || { say "Some tests failed." && exit 1; }
