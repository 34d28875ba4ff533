#!/usr/bin/env bash
# Adds Blanket Desktop to this user's application menu, and lets it open .blanket files.
# It works from a bundle and from a checkout. --remove undoes it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
share=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$share/applications/blanket-desktop.desktop
file_type=$share/mime/packages/blanket-desktop.xml
icon=$share/icons/hicolor/scalable/apps/blanket-desktop.svg

if [ -x "$here/blanket-desktop" ]; then
  program=$here/blanket-desktop
  sources=$here/_internal/linux
  resources=$here/_internal/blanket_desktop/resources
else
  program=$(dirname "$here")/run.sh
  sources=$here
  resources=$here/../../resources
fi

if [ "${1:-}" = --remove ]; then
  rm -f "$entry" "$file_type" "$icon"
  echo "Removed Blanket Desktop from the menu."
else
  install -D -m 644 "$sources/blanket-desktop.xml" "$file_type"
  install -D -m 644 "$resources/icons/blanket.svg" "$icon"
  mkdir -p "$(dirname "$entry")"
  # An Exec line is unescaped twice: once as a string, and once as a quoted argument.
  quoted=$(printf '%s' "$program" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
  {
    grep -v '^Exec=' "$sources/blanket-desktop.desktop"
    printf 'Exec="%s" %%f\n' "$quoted"
  } >"$entry"
  echo "Added Blanket Desktop to the menu. Run this again if you move its folder."
fi
# A desktop without these two tools reads the files directly.
update-mime-database "$share/mime" >/dev/null 2>&1 || true
update-desktop-database "$share/applications" >/dev/null 2>&1 || true
