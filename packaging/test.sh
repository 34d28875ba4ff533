#!/usr/bin/env bash
# Sets up whatever is missing, then checks style, types, layers and behaviour.
# Any arguments go to pytest.
set -euo pipefail
# shellcheck source=packaging/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

install_system_packages "$window_packages" xauth xvfb
make_environment test
fetch_assets

cd "$root"
# Otherwise every worker that a test starts compiles the source again.
unset PYTHONDONTWRITEBYTECODE
"$venv/bin/ruff" check
"$venv/bin/ruff" format --check
"$venv/bin/mypy"
"$venv/bin/lint-imports"

tests=("$python" -m pytest --numprocesses 2 --dist loadgroup "$@")
if has xvfb-run; then
  # Qt's offscreen platform cannot draw the 3D scatter, and a desktop's Wayland must not be used.
  QT_QPA_PLATFORM=xcb xvfb-run --auto-servernum --server-args "-screen 0 1920x1200x24" "${tests[@]}"
else
  "${tests[@]}"
fi
