#!/usr/bin/env bash
# Sets up whatever is missing, then builds the double-click bundle and its archive in dist/.
set -euo pipefail
# shellcheck source=packaging/environment.sh
. "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

install_system_packages "$window_packages" binutils
make_environment bundle
exec "$python" "$root/packaging/build_bundle.py" "$@"
