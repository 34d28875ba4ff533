#!/usr/bin/env bash
# Sets up whatever is missing, then opens the window; with a subcommand, runs the command line.
set -euo pipefail
# shellcheck source=packaging/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

if [ $# = 0 ] || [ -f "$1" ] || [ "$1" = --self-check ]; then
  install_system_packages "$window_packages"
  make_environment
  # Without a terminal nobody could read FoamTree's terms, so the window offers it instead.
  [ ! -t 0 ] || fetch_assets
else
  # The command line needs no Qt and no FoamTree, and fetches the text model when it needs it.
  [ -x "$python" ] || install_system_packages
  make_environment
fi
exec "$python" "$root/main.py" "$@"
