# shellcheck shell=bash disable=SC2154
# Sets up Wine and a Windows Python in $work, for windows.sh. Each part is made once.

wine_root=$work/wine
wine_libraries=$wine_root/usr/lib/x86_64-linux-gnu
windows_python=$work/python/python.exe
export WINEPREFIX=$work/prefix

# Runs a Windows program. Without winedbg a crash ends instead of hanging, and a pipe stands in for
# the console that Wine would otherwise make.
win() {
  # Wine's own Visual C++ runtime is switched off, since Windows does not come with one.
  local runtime=concrt140,msvcp140,msvcp140_1,msvcp140_2,vcomp140,vcruntime140,vcruntime140_1
  # A socket on Windows cannot hold every time limit that one on Linux can.
  env -u PYTHONDONTWRITEBYTECODE -u QT_QPA_PLATFORM HF_HUB_ETAG_TIMEOUT=300 LANG=C.UTF-8 \
    WINEDEBUG=-all \
    WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase,mscms=n,b'";$runtime=n" \
    WINELOADER="$wine_root/usr/lib/wine/wine64" WINESERVER="$wine_root/usr/lib/wine/wineserver64" \
    WINEDLLPATH="$wine_libraries/wine" \
    LD_LIBRARY_PATH="$wine_libraries:$wine_libraries/wine/x86_64-unix" \
    "$wine_root/usr/lib/wine/wine64" "$@" </dev/null 2>&1 | cat
}

# Only Python sees its own folders, so the installed app cannot lean on them.
win_python() {
  WINEPATH="Z:$work/python;Z:$work/python/Library/bin" win "$windows_python" "$@"
}

stop_wine() {
  "$wine_root/usr/lib/wine/wineserver64" --kill || true
  "$wine_root/usr/lib/wine/wineserver64" --wait || true
}

once() {
  [ -e "$work/done-$1" ] && return
  say "Setting up: $1"
  "$1"
  touch "$work/done-$1"
}

# Debian 12's Wine 8 is too old for Qt, so Debian 13's Wine 10 is unpacked, and not installed.
unpack_wine() {
  local apt=$work/apt mirror program
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mkdir -p "$apt/lists/partial" "$apt/archives/partial" "$wine_root"
  touch "$apt/status"
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" \
    >"$apt/sources.list"
  local own=(-qq -o Dir::Etc::sourcelist="$apt/sources.list" -o Dir::Etc::sourceparts=-
    -o Dir::State::lists="$apt/lists" -o Dir::State::status="$apt/status" -o Dir::Cache="$apt")
  apt-get "${own[@]}" update
  apt-get "${own[@]}" --yes --download-only --no-install-recommends install wine wine64 fonts-wine \
    fonts-liberation libgl1 libgl1-mesa-dri libglx-mesa0 libxcomposite1 libxcursor1 libxfixes3 \
    libxi6 libxinerama1 libxrandr2 libxrender1
  printf '%s\n' "$apt"/archives/*.deb | xargs -P2 -I{} dpkg-deb --extract {} "$wine_root"
  for program in wine64 wineserver64; do
    patchelf --set-interpreter "$wine_libraries/ld-linux-x86-64.so.2" --force-rpath \
      --set-rpath "$wine_libraries:$wine_libraries/pulseaudio" "$wine_root/usr/lib/wine/$program"
  done
  ln -sf wineserver64 "$wine_root/usr/lib/wine/wineserver"
  ln -sfn . "$wine_root/usr/share/wine/wine" # Where the server looks for its character tables.
  cp "$wine_root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$wine_libraries/wine/x86_64-windows/"
  rm -r "$apt"
}

fetch_python() {
  local create=(micromamba create --quiet --yes --platform win-64 --channel conda-forge)
  "${create[@]}" --prefix "$work/python" python=3.12
  "${create[@]}" --prefix "$work/icu" --no-deps icu=78
  rm -rf "$work/python/lib" # Packages for any system land here, and clash with Lib.
}

install_libraries() {
  (cd "$root" && uv pip install --quiet --python-platform x86_64-pc-windows-msvc \
    --python-version 3.12 --target "$work/python/Lib/site-packages" \
    --constraints packaging/constraints.txt --requirements pyproject.toml --extra test --extra bundle)
}

# Windows has ICU, four colour-profile calls and crealf, which Qt and NumPy need and Wine 10 lacks.
# Their stand-ins go in Wine's system folder, from which a bundle takes nothing.
make_prefix() {
  local system=$WINEPREFIX/drive_c/windows/system32 tools=x86_64-w64-mingw32 name
  # It makes the system folder, and then fails for want of zlib there.
  win wineboot --init >"$work/wineboot.log" || true
  cp "$wine_root/usr/x86_64-w64-mingw32/lib/zlib1.dll" "$system"
  win wineboot --init >"$work/wineboot.log"
  {
    printf 'LIBRARY icuuc.dll\nEXPORTS\n'
    $tools-objdump -p "$work/python/Lib/site-packages/PySide6/Qt6Core.dll" |
      grep -oiE '\bucnv_\w+' | sed 's/.*/& = icuuc78.&_78/'
  } >"$work/icuuc.def"
  $tools-ld --shared -e 0 -o "$system/icuuc.dll" "$work/icuuc.def"
  {
    for name in GetColorProfileFromHandle CloseColorProfile WcsCreateIccProfile OpenColorProfileW; do
      echo ".globl $name; $name:"
    done
    echo 'xor %eax,%eax; ret'
  } | $tools-as -o "$work/mscms.o"
  $tools-ld --shared -e 0 --export-all-symbols -o "$system/mscms.dll" "$work/mscms.o"
  rm "$system"/{concrt,msvcp,vcomp,vcruntime}140*.dll
  cp --remove-destination "$work"/icu/Library/bin/icu{uc,dt}78.dll "$work/python/ucrtbase.dll" \
    "$system"
  cp "$wine_root"/usr/share/fonts/truetype/liberation/*.ttf "$WINEPREFIX/drive_c/windows/Fonts/"
}

set_up_wine() {
  once unpack_wine
  once fetch_python
  install_libraries
  once make_prefix
}
